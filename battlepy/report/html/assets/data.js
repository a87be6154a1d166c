// The figures that figures.py and replays.py put in the page, with their names back on.

const figures = JSON.parse(document.getElementById("figures").textContent);
const CHOSEN_AS = ["first", "last", "shortest", "forfeited"];

export const { width, height, fleet, early } = figures;
export const agents = figures.agents.map((agent, at) => ({ ...agent, place: at + 1, matches: [] }));
export const matches = new Map(figures.matches.map(readMatch).map((match) => [match.id, match]));
for (const match of matches.values()) {
  for (const side of match.sides) side.agent.matches.push(match);
}
for (const agent of agents) {
  const rivalPlace = (match) => sidesFrom(agent, match)[1].agent.place;
  agent.matches.sort((one, two) => rivalPlace(one) - rivalPlace(two));
}

/** A match's two sides, this agent's first. */
export function sidesFrom(agent, { sides }) {
  return sides[0].agent === agent ? sides : sides.toReversed();
}

export const cellNumbered = (index) => [index % width, Math.floor(index / width)];

function readMatch([id, games, finished, block, [leastShots, binSpan], sides, replays]) {
  return { id, games, finished, block, leastShots, binSpan, sides: sides.map(readSide), replays };
}

function readSide([agent, wins, low, high, meanShots, forfeits, causes, blockWins, binWins]) {
  const named = { wins, low, high, meanShots, forfeits, blockWins, binWins };
  return { ...named, agent: agents[agent], causes: causes.map(readCause) };
}

function readCause([reason, message, games, firstGame, late]) {
  return { reason, message: figures.messages[message], games, firstGame, late };
}

export function readReplay(fields) {
  const [id, why, first, winner, fleet1, fleet2, shots, results, length, fault, strays] = fields;
  const fleets = [fleet1, fleet2].map(readFleet);
  const chosenAs = CHOSEN_AS.filter((_, bit) => why & (1 << bit));
  const moves = readMoves(fleets, shots, results, strays.values());
  return { id, chosenAs, first, winner, fleets, moves, length, fault };
}

function readFleet(ends) {
  return (ends ? fleet : []).map(([name, size], ship) => {
    const [stern, bow] = [0, 1].map((end) => figures.alphabet.indexOf(ends[2 * ship + end]));
    const stride = (bow - stern) / Math.max(size - 1, 1);
    const indices = Array.from({ length: size }, (_, step) => stern + step * stride);
    return { name, cells: indices.map(cellNumbered) };
  });
}

function readMoves(fleets, shots, results, strays) {
  const fired = [new Set(), new Set()];
  return Array.from(shots, (letter, turn) => {
    const [side, struck, sunk] = figures.outcomes[figures.alphabet.indexOf(results[turn])];
    const index = figures.alphabet.indexOf(letter);
    if (index < 0) return { side, cell: strays.next().value, result: "miss, off the board" };
    const cell = cellNumbered(index);
    if (fired[side].has(index)) return { side, cell, result: "miss, a repeat" };
    fired[side].add(index);
    const ship = fleets[1 - side][struck];
    if (!ship) return { side, cell, result: "miss" };
    return { side, cell, ship, sunk, result: `${sunk ? "sunk" : "hit"} ${ship.name}` };
  });
}
