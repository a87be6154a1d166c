// The page keeps no game of its own: it sends orders, and draws the state that comes back.

import { Battle } from "./battle.js";
import { byId, element } from "./parts.js";
import { Placing } from "./placing.js";

const UNREACHABLE = "The game's server does not answer. Is battlepy play --web still running?";

let views;
let phase;
let requests = Promise.resolve();

/** Requests go one at a time, so that quick clicks take effect in the order they were made. */
function request(url, method) {
  requests = requests.then(async () => {
    document.body.ariaBusy = "true";
    const state = await fetch(url, { method }).then((reply) => reply.json()).catch(() => null);
    document.body.ariaBusy = "false";
    byId("problem").textContent = state ? state.problem : UNREACHABLE;
    if (state) show(state);
  });
}

function order(action, details = {}) {
  request(`/game/${action}?${new URLSearchParams(details)}`, "POST");
}

function look() {
  request("/game", "GET");
}

function show(state) {
  views ??= { placing: new Placing(state, order), battle: new Battle(state, order) };
  const current = state.phase === "placing" ? "placing" : "battle";
  for (const name in views) byId(name).hidden = name !== current;
  showHeader(state);
  views[current].show(state);
  if (phase !== state.phase) {
    views[current].focus();
    scrollTo(0, 0);
  }
  phase = document.body.dataset.phase = state.phase;
}

function showHeader({ phase, opponents, opponent, wins }) {
  const choice = byId("opponent");
  if (!choice.length) choice.append(...opponents.map(({ spec, title }) => new Option(title, spec)));
  choice.value = opponent.spec;
  choice.disabled = phase === "firing";
  const name = element("span", "name", opponent.name);
  byId("wins").replaceChildren("You", element("strong", "", wins.join(" : ")), name);
}

byId("opponent").addEventListener("change", ({ target }) => order("choose", { opponent: target.value }));
// Another tab may have played on.
document.addEventListener("visibilitychange", () => document.hidden || look());
look();
