// One agent: how it fails, how predictable it is, and how its matches went.

import { choose } from "./address.js";
import { stageOf } from "./bracket.js";
import { resultLook } from "./crosstable.js";
import { agents, early, sidesFrom } from "./data.js";
import { counted, figure, html, note, number } from "./dom.js";
import { agentFaults } from "./faults.js";
import { heatMap } from "./heat.js";
import { agentNamed } from "./links.js";

const NO_AGENT = "This address names no agent in this report. It may have been withdrawn or "
  + "disqualified.";

export function agentSection(section) {
  const [heading, body] = [html("h2", {}), html("div", {})];
  const picker = html(
    "select",
    { "aria-label": "Agent", onchange: () => choose("agent", [picker.value]) },
    html("option", { value: "", hidden: "", disabled: "" }, "Choose an agent"),
    agents.map(({ name, alias, rank }) => new Option(`${rank}. ${name}`, alias)),
  );
  section.append(html("header", {}, heading, picker), body);
  const settle = (words) => (words.length ? words : [agents[0].alias]);
  const show = (words) => {
    const agent = agentNamed(settle(words));
    heading.textContent = agent?.name ?? "Agent";
    picker.value = agent?.alias ?? "";
    body.replaceChildren(...(agent ? agentPanel(agent) : [note(NO_AGENT)]));
  };
  return { settle, show };
}

function agentPanel(agent) {
  const opening = `with the cell in its first ${counted(early, "shot")}`;
  const maps = [
    heatMap("Where it places ships", "with a ship on the cell", agent.ships),
    heatMap("Where it fires early", opening, agent.opening),
  ];
  const rivals = agent.matches.map((match) => rivalLink(agent, match));
  const advice = "The more even a map is, the less an opponent can learn from it.";
  return [
    agentFaults(agent),
    html("div", { class: "pair maps" }, maps),
    html("p", { class: "muted footnote" }, advice),
    figure("Its matches", "Games won and lost.", html("ul", { class: "rivals" }, rivals)),
  ];
}

function rivalLink(agent, match) {
  const [own, rival] = sidesFrom(agent, match);
  const forfeits = own.forfeits && html("small", {}, ` ${number(own.forfeits)} forfeited`);
  const stage = stageOf(match) && html("small", {}, ` ${stageOf(match)}`);
  const name = html("span", {}, html("bdi", {}, rival.agent.name), stage, forfeits);
  const score = html("span", {}, `${number(own.wins)} : ${number(rival.wins)}`);
  return html("li", {}, html("a", resultLook(agent, match), name, score));
}
