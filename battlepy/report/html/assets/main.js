// Fills the page, and has each section follow the address.

import { addSection, followAddress } from "./address.js";
import { agentSection } from "./agent.js";
import { crosstable } from "./crosstable.js";
import { matchSection } from "./match.js";

document.getElementById("crosstable").append(...crosstable());
const followers = { match: matchSection, agent: agentSection };
for (const section of document.querySelectorAll("section")) {
  section.hidden = false;
  section.tabIndex = -1;
  addSection(section.id, followers[section.id]?.(section));
}
followAddress();
