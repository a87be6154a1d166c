// Fills the page. The address holds the open match or agent, so that it can be shared.

import { agentPanel } from "./agent.js";
import { crosstable } from "./crosstable.js";
import { agents, matches } from "./data.js";
import { matchPanel } from "./match.js";

function fillSection(id, content) {
  const section = document.getElementById(id);
  section.replaceChildren(...content);
  section.hidden = false;
  return section;
}

function openMatch(match) {
  for (const link of document.querySelectorAll(".crosstable [aria-current]")) {
    link.ariaCurrent = null;
  }
  for (const link of document.querySelectorAll(`.crosstable [href="#match-${match.id}"]`)) {
    link.ariaCurrent = true;
  }
  return fillSection("match", matchPanel(match));
}

function openAgent(agent) {
  const section = fillSection("agent", agentPanel(agent));
  section.querySelector("select").addEventListener("change", ({ target }) => {
    history.replaceState(null, "", `#agent-${target.value}`);
    openAgent(agents[target.value - 1]).querySelector("select").focus();
  });
  return section;
}

function followAddress() {
  const [, kind, id] = location.hash.match(/^#(match|agent)-(\d+)$/) ?? [];
  const subject = kind === "match" ? matches.get(Number(id)) : agents[id - 1];
  if (!subject) return;
  const section = kind === "match" ? openMatch(subject) : openAgent(subject);
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

fillSection("crosstable", crosstable());
openMatch(agents.flatMap((agent) => agent.matches)[0]);
openAgent(agents[0]);
followAddress();
addEventListener("hashchange", followAddress);
// A link to where the address points already fires no hashchange.
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) followAddress();
});
