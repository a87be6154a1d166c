// One match: its score, charts, forfeits and replays.

import { shotsChart, sideName, winRateChart } from "./charts.js";
import { counted, figure, html, number, percent } from "./dom.js";
import { Viewer } from "./viewer.js";

export function matchPanel(match) {
  const draws = match.games - match.sides[0].wins - match.sides[1].wins;
  const facts = [counted(match.games, "game"), draws && counted(draws, "draw")];
  if (!match.finished) facts.push("interrupted");
  return [
    html("h2", {}, `Match ${match.id}`),
    html("p", { class: "muted" }, facts.filter(Boolean).join(", ")),
    html("div", { class: "score" }, scoreOf(match, 0), scoreOf(match, 1)),
    shareBar(match, draws),
    html("div", { class: "pair" }, winRateChart(match), shotsChart(match)),
    faultList(match),
    new Viewer(match).element,
  ];
}

function scoreOf(match, side) {
  const { agent, wins, low, high, meanShots } = match.sides[side];
  const interval = `95% interval ${percent(low, 1)} to ${percent(high, 1)}`;
  return html(
    "div",
    {},
    html("a", { href: `#agent-${agent.place}` }, sideName(match, side)),
    html("p", {}, html("strong", {}, number(wins)), ` ${percent(wins / match.games, 1)}`),
    html("small", {}, interval),
    meanShots && html("small", {}, `${meanShots.toFixed(1)} shots to win, on average`),
  );
}

function shareBar({ sides }, draws) {
  const parts = [[sides[0].wins, "side0"], [draws, "draws"], [sides[1].wins, "side1"]];
  const bars = parts.map(([games, kind]) => {
    return games && html("i", { class: kind, style: `flex: ${games}` });
  });
  return html("div", { class: "share" }, bars);
}

function faultList({ sides }) {
  const items = sides.flatMap(faultItems);
  if (!items.length) return "";
  const explanation = "By cause, each with the message of its first game.";
  return figure("Forfeits", explanation, html("ul", { class: "faults" }, items));
}

function faultItems({ agent, causes, forfeits }) {
  const item = (words, message) => html("li", {}, html("strong", {}, agent.name), words, message);
  const items = causes.map(({ reason, message, games, firstGame, late }) => {
    const count = counted(games, "game");
    const did = late ? `failed, at no cost, after the end of ${count}` : `forfeited ${count}`;
    const words = ` ${did} (${reason}), first in game ${number(firstGame)}`;
    return item(words, html("samp", {}, message));
  });
  const rest = causes.reduce((left, cause) => left - (cause.late ? 0 : cause.games), forfeits);
  return rest ? [...items, item(` forfeited ${counted(rest, "more game")} by rarer causes`)] : items;
}
