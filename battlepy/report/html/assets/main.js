// Fills the page, and has each section follow the address.

import { addSection, followAddress } from "./address.js";
import { agentSection } from "./agent.js";
import { bracketSection } from "./bracket.js";
import { crosstable } from "./crosstable.js";
import { matchSection } from "./match.js";
import { presentSection } from "./present.js";

document.getElementById("crosstable")?.append(...crosstable());
const followers = { match: matchSection, agent: agentSection, bracket: bracketSection, present: presentSection };
for (const section of document.querySelectorAll("section")) {
  section.hidden = false;
  section.tabIndex = -1;
  addSection(section.id, followers[section.id]?.(section));
}
followAddress();
document.body.classList.remove("loading");
