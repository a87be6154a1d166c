// One agent: how predictable it is, and how its matches went.

import { Board } from "../../../web/static/board.js";
import { resultLook } from "./crosstable.js";
import { agents, cellNumbered, early, height, sidesFrom, width } from "./data.js";
import { counted, figure, html, number, percent } from "./dom.js";

// Full colour takes at least this many times an even spread, so that mere noise stays pale.
const HOT = 3;

export function agentPanel(agent) {
  const options = agents.map(({ name, place, rank }) => {
    return new Option(`${rank}. ${name}`, place, false, place === agent.place);
  });
  const picker = html("select", { "aria-label": "Agent" }, options);
  const opening = `with the cell in its first ${counted(early, "shot")}`;
  const maps = [
    heatMap("Where it places ships", "with a ship on the cell", agent.ships),
    heatMap("Where it fires early", opening, agent.opening),
  ];
  const rivals = agent.matches.map((match) => rivalLink(agent, match));
  return [
    html("header", {}, html("h2", {}, agent.name), picker),
    html("p", { class: "muted" }, "The more even a map is, the less an opponent can learn from it."),
    html("div", { class: "pair maps" }, maps),
    figure("Its matches", "Games won and lost.", html("ul", { class: "rivals" }, rivals)),
  ];
}

function heatMap(title, meaning, { cells, games }) {
  const most = Math.max(...cells);
  if (!most) return figure(title, "No game has anything to show here.");
  const even = cells.reduce((sum, count) => sum + count) / cells.length;
  const hottest = Math.min(Math.max(most, HOT * even), games);
  const board = new Board({ width, height, label: title });
  board.shade(([x, y]) => {
    const count = cells[y * width + x];
    return {
      heat: count / hottest,
      text: Math.round((100 * count) / games),
      title: `(${x}, ${y}): ${counted(count, "game")}`,
    };
  });
  const favourite = board.nameOf(cellNumbered(cells.indexOf(most)));
  const summary = `Its favourite is ${favourite}, at ${percent(most / games)}. `
    + `An even spread would be ${percent(even / games)}.`;
  const explanation = `Percent of ${counted(games, "game")} ${meaning}.`;
  return figure(title, explanation, board.element, html("p", { class: "footnote" }, summary));
}

function rivalLink(agent, match) {
  const [own, rival] = sidesFrom(agent, match);
  const score = html("span", {}, `${number(own.wins)} : ${number(rival.wins)}`);
  const name = html("span", {}, rival.agent.name);
  return html("li", {}, html("a", resultLook(agent, match), name, score));
}
