// A heat map of how often something happened on each cell.

import { Board } from "../../../web/static/board.js";
import { cellNumbered, height, width } from "./data.js";
import { counted, figure, html, percent } from "./dom.js";

// Full colour takes at least this many times an even spread, so that mere noise stays pale.
const HOT = 3;

export function heatMap(title, meaning, { cells, games }) {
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
      title: `(${x}, ${y}): ${percent(count / games)}, ${counted(count, "game")}`,
    };
  });
  const favourite = board.nameOf(cellNumbered(cells.indexOf(most)));
  const summary = `Its favourite is ${favourite}, at ${percent(most / games)}. `
    + `An even spread would be ${percent(even / games)}.`;
  const explanation = `Percent of ${counted(games, "game")} ${meaning}.`;
  const reading = html("span", { class: "muted", role: "status" }, "Choose a cell for its figure.");
  board.element.addEventListener("click", ({ target }) => (reading.textContent = target.title));
  const footnote = html("p", { class: "footnote" }, summary, " ", reading);
  return figure(title, explanation, board.element, footnote);
}
