// The figures that figures.py and replays.py put in the page, with their names back on.

/** The `repeat` of a knockout match. */
export const KNOCKOUT = -1;

export const figures = JSON.parse(document.getElementById("figures").textContent);

export const { width, height, fleet, early, knockout } = figures;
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

/** The games that were kept of a match. They are read when they are first asked for. */
export const gamesOf = (match) => (match.kept ??= match.replays.map(readReplay));

function readMatch([id, repeat, games, finished, verdict, [leastShots, binSpan], sides, replays]) {
  const named = { id, repeat, games, finished, verdict, leastShots, binSpan, replays };
  return { ...named, blockEdges: figures.blockEdges[games], sides: sides.map(readSide) };
}

function readSide([agent, wins, low, high, meanShots, forfeits, causes, blockWins, binWins]) {
  const named = { wins, low, high, meanShots, forfeits, blockWins, binWins };
  return { ...named, agent: agents[agent], causes: causes.map(readCause) };
}

function readCause([kind, reason, message, games, firstGame, late]) {
  return { kind, reason, message: figures.messages[message], games, firstGame, late };
}

function readReplay([id, first, winner, fleet1, fleet2, shots, results, faults, strays, said]) {
  const fleets = [fleet1, fleet2].map(readFleet);
  const moves = readMoves(fleets, shots, results, strays.values());
  const checksum = checksumOf(fleet1 + fleet2 + shots);
  const explanations = said?.map(readExplanations);
  return { id, first, winner, fleets, moves, faults: faults.map(readFault), checksum, explanations };
}

function readExplanations(byShot) {
  const read = ([shot, [text, heat]]) => [Number(shot), { text: figures.messages[text], heat }];
  return new Map(Object.entries(byShot).map(read));
}

function readFault([side, reason, message, late]) {
  return { side, reason, message: figures.messages[message], late };
}

// It tells a game from the one that has its number after the match has been played again.
function checksumOf(text) {
  return [...text].reduce((sum, c) => (sum * 251 + c.charCodeAt()) % 1679609, 1).toString(36);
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
  const outcomes = [...results].flatMap((letter) => figures.runs[letter]);
  const fired = [new Set(), new Set()];
  return Array.from(shots, (letter, turn) => {
    const [side, struck, sunk] = outcomes[turn];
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
