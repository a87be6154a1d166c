// What went wrong. It takes the headline's place, so it covers no control and moves none.

import { byId } from "./parts.js";

const UNREACHABLE = "The game's server does not answer. Is battlepy play --web still running?";
const LEAST_MS = 5000;
const MS_A_LETTER = 60;

const notice = byId("problem");
let timer;

export function showProblem(text) {
  show(text);
  timer = setTimeout(clearProblem, Math.max(LEAST_MS, MS_A_LETTER * text.length));
}

export function clearProblem() {
  if (notice.textContent !== UNREACHABLE) show("");
}

export function showReach(reached) {
  if (reached === (notice.textContent === UNREACHABLE)) show(reached ? "" : UNREACHABLE);
}

export function moveProblemTo(view) {
  view.querySelector(".headline").append(notice);
}

function show(text) {
  clearTimeout(timer);
  notice.textContent = text;
  if (text) notice.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => notice.contains(target) || clearProblem());
