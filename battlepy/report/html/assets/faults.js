// Lists of forfeits by cause, each with a link to the end of a game that shows it.

import { gamesOf, sidesFrom } from "./data.js";
import { counted, figure, html, number } from "./dom.js";
import { matchLink } from "./links.js";

export function matchFaults(match) {
  const items = match.sides.flatMap(({ agent, causes }) => {
    return causes.map((cause) => {
      const where = replayLink(match, cause, `game ${number(cause.firstGame)}`);
      return faultItem(agent, cause, cause.games, ["first in ", where]);
    });
  });
  return faultFigure(items, "By cause, each with the message of its first game.");
}

export function agentFaults(agent) {
  const all = agent.matches.flatMap((match) => {
    return sidesFrom(agent, match)[0].causes.map((cause) => ({ ...cause, match }));
  });
  const kinds = [...Map.groupBy(all, ({ kind }) => kind).values()].map((causes) => ({
    games: causes.reduce((sum, { games }) => sum + games, 0),
    example: causes.find((cause) => gameOf(cause.match, cause)),
  }));
  kinds.sort((one, two) => one.example.late - two.example.late || two.games - one.games);
  const items = kinds.map(({ games, example }) => {
    const rival = html("bdi", {}, sidesFrom(agent, example.match)[1].agent.name);
    const where = replayLink(example.match, example, `game ${number(example.firstGame)} against `, rival);
    return faultItem(agent, example, games, [games > 1 ? "as in " : "in ", where]);
  });
  return faultFigure(items, "By cause, over all its matches.");
}

export const lateWords = "failed, at no cost, after the end";

const gameOf = (match, { firstGame }) => gamesOf(match).find(({ id }) => id === firstGame);

function replayLink(match, cause, ...label) {
  const game = gameOf(match, cause);
  return game ? html("a", { href: matchLink(match, game, game.moves.length) }, label) : label;
}

function faultItem(agent, { reason, message, late }, games, where) {
  const words = ` ${late ? `${lateWords} of` : "forfeited"} ${counted(games, "game")} (${reason}), `;
  const name = html("strong", {}, html("bdi", {}, agent.name));
  return html("li", {}, name, words, where, html("samp", {}, message));
}

function faultFigure(items, explanation) {
  return items.length ? figure("Forfeits", explanation, html("ul", { class: "faults" }, items)) : "";
}
