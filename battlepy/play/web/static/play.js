// The page keeps no game of its own: it sends orders, and draws the state that comes back.

import { Battle } from "./battle.js";
import { clearProblem, moveProblemTo, showProblem, showReach } from "./notice.js";
import { byId, element } from "./parts.js";
import { Placing } from "./placing.js";
import { Server } from "./server.js";

const DOUBLE_CLICK_MS = 500;

const server = new Server({ onState, onReach: showReach });
const choice = byId("opponent");
let views;
let phase;
let settling;
let shownChoice;

function order(action, details) {
  document.body.ariaBusy = "true";
  server.order(action, details);
}

function onState(state, isNew) {
  if (isNew) show(state);
  if (state.problem) showProblem(state.problem);
  document.body.ariaBusy = String(server.isBusy || state.thinking);
  // While arrow keys run through the list, it is ahead of the server.
  if (!server.isBusy && shownChoice !== state.opponent.spec) choice.value = shownChoice = state.opponent.spec;
}

function show(state) {
  views ??= { placing: new Placing(state, order), battle: new Battle(state, order) };
  const current = state.phase === "placing" ? "placing" : "battle";
  const isChoosing = document.activeElement === choice && state.phase !== "firing";
  for (const name in views) byId(name).hidden = name !== current;
  document.body.dataset.phase = state.phase;
  clearProblem();
  showHeader(state);
  views[current].show(state);
  if (phase === state.phase) return;
  if (phase) settle();
  if (state.phase !== "ended") scrollTo(0, 0);
  if (!isChoosing) views[current].focus();
  moveProblemTo(byId(current));
  phase = state.phase;
}

function showHeader({ phase, opponents, opponent, wins }) {
  if (!choice.length) choice.append(...opponents.map(({ spec, title }) => new Option(title, spec)));
  choice.disabled = phase === "firing";
  const name = element("span", "name", opponent.name);
  byId("wins").replaceChildren("You", element("strong", "", wins.join(" : ")), name);
  byId("waiting").textContent = `${opponent.name} is thinking…`;
}

/** The second half of a double click or tap was aimed at what the page showed before. */
function settle() {
  clearTimeout(settling);
  document.body.classList.add("settling");
  settling = setTimeout(() => document.body.classList.remove("settling"), DOUBLE_CLICK_MS);
}

choice.addEventListener("change", () => order("choose", { opponent: (shownChoice = choice.value) }));
// A key that is held down must not press whatever gets the focus next.
document.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
