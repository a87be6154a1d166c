// A feedback page's lost games: one viewer for each baseline, of which one is shown.

import { figures, gamesOf } from "./data.js";
import { html } from "./dom.js";
import { Viewer } from "./viewer.js";

function viewerOf(loss) {
  const viewer = new Viewer({
    names: ["Your agent", loss.rival],
    games: gamesOf(loss),
    onChoose: (game) => viewer.show(game, 0),
    onStep: (game, step) => viewer.show(game, step),
  });
  viewer.show(gamesOf(loss)[0], 0);
  return viewer;
}

const section = document.getElementById("losses");
const viewers = figures.losses.map(viewerOf);
const rivals = html(
  "select",
  { "aria-label": "Opponent", onchange: showChosen },
  figures.losses.map(({ rival }) => new Option(`Against ${rival}`)),
);

function showChosen() {
  viewers.forEach((viewer, at) => {
    viewer.pause();
    viewer.element.hidden = at !== rivals.selectedIndex;
  });
}

section.querySelector("header").append(rivals);
section.append(...viewers.map(({ element }) => element));
section.hidden = false;
showChosen();
