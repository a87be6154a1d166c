// The words by which the address names an agent, a match and a shot. None of them is a rank or a
// position in the file, so a link holds when the report is published again.

import { linkTo } from "./address.js";
import { agents, KNOCKOUT, matches } from "./data.js";

export const agentLink = (agent) => linkTo("agent", [agent.alias]);
export const matchLink = (...place) => linkTo("match", matchWords(...place));

export function matchWords({ sides, repeat }, game, shot) {
  return [
    ...sides.map(({ agent }) => agent.alias),
    repeat === KNOCKOUT ? "knockout" : repeat && `match-${repeat + 1}`,
    game && `game-${game.id}-${game.checksum}`,
    shot && `shot-${shot}`,
  ].filter(Boolean);
}

export const agentNamed = (words) => agents.find(({ alias }) => alias === words.join("/"));

/** Gives { match, gameId, checksum, shot }, of which all may be missing. */
export function placeNamed(words) {
  // Alone, it is the match's number in `battlepy replay`.
  if (words.length === 1) return { match: matches.get(Number(words[0])) };
  const pattern = /^(?:\/(knockout)|\/match-(\d+))?(?:\/game-(\d+)(?:-(\w+))?(?:\/shot-(\d+))?)?$/;
  const found = ["", ...words.slice(2)].join("/").match(pattern);
  if (!found) return {};
  const [, isKnockout, which = 1, gameId, checksum, shot = 0] = found;
  const wanted = isKnockout ? KNOCKOUT : which - 1;
  const [one, two] = words.slice(0, 2).map((alias) => agentNamed([alias]));
  const match = one?.matches.find(({ sides, repeat }) => {
    return two !== one && sides.some(({ agent }) => agent === two) && repeat === wanted;
  });
  return { match, gameId: gameId && Number(gameId), checksum, shot: Number(shot) };
}
