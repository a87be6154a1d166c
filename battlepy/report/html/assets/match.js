// One match: its score, charts, forfeits and replays.

import { amend, choose } from "./address.js";
import { stageOf } from "./bracket.js";
import { shotsChart, sideName, winRateChart } from "./charts.js";
import { markInCrosstable } from "./crosstable.js";
import { agents, gamesOf } from "./data.js";
import { counted, figure, html, note, number, percent } from "./dom.js";
import { matchFaults } from "./faults.js";
import { agentLink, matchWords, placeNamed } from "./links.js";
import { Viewer } from "./viewer.js";

const SELECTION = "Each side's quickest win and first forfeit. As room allows, also each cause of "
  + "a forfeit, the first game and the last.";
const NO_MATCH = "This address names no match in this report. Choose one from the crosstable.";
const NO_GAME = "The game that this address names is not among the replays that were kept.";
const OTHER_GAME = "This match has been played again since the link was made. Here is the new one.";
const NO_SHOT = "This game ends before the shot that the address names.";

export function matchSection(section) {
  const leaders = agents.flatMap((agent) => agent.matches)[0];
  const settle = (words) => {
    const { match } = words.length ? placeNamed(words) : { match: leaders };
    return match && words.length < 2 ? matchWords(match) : words;
  };
  const notice = html("div", {});
  let open = null;
  const show = (words) => {
    const { match, ...place } = placeNamed(settle(words));
    if (!open || open.match !== match) {
      open = { match, viewer: match?.replays.length ? viewerOf(match) : null };
      const panel = match ? [...matchPanel(match), replayFigure(open.viewer)] : [];
      section.replaceChildren(notice, ...panel);
      markInCrosstable(match);
    }
    const { game, shot = 0, problem } = match ? gameNamed(match, place) : { problem: NO_MATCH };
    notice.replaceChildren(problem ? note(problem) : "");
    open.viewer?.show(game ?? gamesOf(match)[0], shot);
    return game && open.viewer.element;
  };
  return { settle, show, halt: () => open?.viewer?.pause() };
}

function gameNamed(match, { gameId, checksum, shot }) {
  if (gameId === undefined) return {};
  const game = gamesOf(match).find(({ id }) => id === gameId);
  if (!game) return { problem: NO_GAME };
  if (checksum && checksum !== game.checksum) return { problem: OTHER_GAME };
  return shot > game.moves.length ? { problem: NO_SHOT } : { game, shot };
}

function viewerOf(match) {
  return new Viewer({
    names: match.sides.map(({ agent }) => agent.name),
    games: gamesOf(match),
    onChoose: (game) => choose("match", matchWords(match, game)),
    onStep: (game, step) => amend("match", matchWords(match, game, step)),
  });
}

function replayFigure(viewer) {
  if (viewer) return figure("Replays", SELECTION, viewer.element);
  return figure("Replays", "These drawn games are too long for the page to hold.");
}

function matchPanel(match) {
  const draws = match.games - match.sides[0].wins - match.sides[1].wins;
  const facts = [stageOf(match), counted(match.games, "game"), draws && counted(draws, "draw")];
  if (!match.finished) facts.push("interrupted");
  return [
    html("h2", {}, `Match ${match.id}`),
    html("p", { class: "muted" }, facts.filter(Boolean).join(", ")),
    match.verdict ? html("p", { class: "verdict" }, match.verdict) : "",
    html("div", { class: "score" }, scoreOf(match, 0), scoreOf(match, 1)),
    shareBar(match, draws),
    html("div", { class: "pair" }, winRateChart(match), shotsChart(match)),
    matchFaults(match),
  ];
}

function scoreOf(match, side) {
  const { agent, wins, low, high, meanShots } = match.sides[side];
  const interval = low !== null && `95% interval ${percent(low, 1)} to ${percent(high, 1)}`;
  return html(
    "div",
    {},
    html("a", { href: agentLink(agent) }, sideName(agent.name, side)),
    html("p", {}, html("strong", {}, number(wins)), ` ${percent(wins / match.games, 1)}`),
    interval && html("small", {}, interval),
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
