// Every agent against every other. A cell links to its match.

import { agents, KNOCKOUT, sidesFrom } from "./data.js";
import { html, number } from "./dom.js";
import { matchLink } from "./links.js";

const ROOMY_FIELD = 12;

export function crosstable() {
  const columns = agents.map(({ place, name }) => {
    return html("th", { scope: "col", title: name, "aria-label": name }, String(place));
  });
  const table = html(
    "table",
    { class: agents.length > ROOMY_FIELD ? "crosstable dense" : "crosstable" },
    html("thead", {}, html("tr", {}, html("td", {}), columns)),
    html("tbody", {}, agents.map(crosstableRow)),
  );
  table.addEventListener("keydown", moveFocus);
  table.addEventListener("focusin", ({ target }) => moveTabStop(table, target));
  moveTabStop(table, table.querySelector(".result"));
  const explanation = "Games won by the row against the column. Blue and bold is a match won, and "
    + "orange a match lost. Choose a cell to open its match.";
  return [
    html("h2", {}, "Crosstable"),
    html("p", { class: "muted" }, explanation),
    html("div", { class: "scroller" }, table),
  ];
}

export function markInCrosstable(match) {
  const links = (selector) => document.querySelectorAll(`.crosstable ${selector}`);
  for (const link of links("[aria-current]")) link.ariaCurrent = null;
  for (const link of match ? links(`[href="${matchLink(match)}"]`) : []) link.ariaCurrent = true;
}

function crosstableRow(agent) {
  const ranked = agent.matches.filter(({ repeat }) => repeat !== KNOCKOUT);
  const byRival = Map.groupBy(ranked, (match) => sidesFrom(agent, match)[1].agent);
  const cells = agents.map((rival) => {
    const links = (byRival.get(rival) ?? []).map((match) => resultLink(agent, match));
    return html("td", rival === agent ? { class: "self" } : {}, links);
  });
  const label = [html("span", { class: "muted" }, String(agent.place)), html("bdi", {}, agent.name)];
  const heading = html("th", { scope: "row" }, html("div", {}, label));
  return html("tr", {}, heading, cells);
}

function resultLink(agent, match) {
  const [own, rival] = sidesFrom(agent, match);
  const score = `${agent.name} ${number(own.wins)} : ${number(rival.wins)} ${rival.agent.name}`;
  const attributes = { ...resultLook(agent, match), title: score, "aria-label": score };
  return html("a", { ...attributes, tabindex: -1 }, number(own.wins));
}

/** The attributes of a link to a match, coloured by how it went for this agent. */
export function resultLook(agent, match) {
  const [own, rival] = sidesFrom(agent, match);
  const lead = (own.wins - rival.wins) / match.games;
  return {
    href: matchLink(match),
    class: `result ${["lost", "drawn", "won"][Math.sign(lead) + 1]}`,
    style: `--lead: ${Math.abs(lead).toFixed(2)}`,
  };
}

// Tab stops once in the table, which may have ten thousand links. The arrows do the rest.
function moveTabStop(table, link) {
  table.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  link.tabIndex = 0;
}

function moveFocus(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  const column = `td:nth-child(${event.target.parentNode.cellIndex + 1}) .result`;
  const isUpright = ["ArrowUp", "ArrowDown"].includes(event.key);
  const line = [...event.currentTarget.querySelectorAll(isUpright ? column : ".result")];
  line[line.indexOf(event.target) + step]?.focus();
}
