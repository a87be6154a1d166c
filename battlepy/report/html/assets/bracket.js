// The knockout's bracket. A pairing is one of its boxes, and has a match once that is played.

import { agents, knockout, matches, sidesFrom } from "./data.js";
import { counted, html, number } from "./dom.js";
import { matchLink } from "./links.js";

const MOST_ROUNDS_DRAWN = 4;

export const rounds = (knockout?.rounds ?? []).map(([name, pairings], round) => ({
  name,
  pairings: pairings.map(([places, winner, id], index) => {
    const [winners, matchPoints, deciding] = knockout.progress[id] ?? [];
    const pair = places.map((place) => agents[place]);
    const isBye = round === 0 && !pair[1];
    const progress = { match: matches.get(id), winners, matchPoints, deciding };
    return { round, index, pair, isBye, winner: agents[winner], ...progress };
  }),
}));

export const seedOf = (agent) => knockout.seeding.indexOf(agent.place - 1) + 1;

/** "Semi-final 2". */
export function pairingName({ round, index }) {
  const { name, pairings } = rounds[round];
  if (pairings.length === 1) return name;
  const nth = pairings.slice(0, index + 1).filter(({ isBye }) => !isBye).length;
  return name.endsWith("s") ? `${name.slice(0, -1)} ${nth}` : `${name}, match ${nth}`;
}

/** The style sheets set a long name in smaller letters. */
export const fittedName = ({ name }) => html("bdi", { title: name, style: `--letters: ${name.length}` }, name);

const stages = new Map(rounds.flatMap(({ pairings }) => pairings.map((p) => [p.match, pairingName(p)])));

/** The same for a match. One that is not in the knockout has none. */
export const stageOf = (match) => stages.get(match);

/** How a match that was level was settled; empty for any other. */
export function tieBreakWords({ match, deciding }) {
  const extra = match.games - knockout.games;
  return extra ? `${deciding ? "" : "by lot, "}after ${counted(extra, "extra game")}` : "";
}

export function bracketSection(section) {
  const explanation = "The small number is the seeding. Choose a match to open it.";
  const drawn = (shown) => bracketTree(shown, () => true, { isLinked: true });
  const tree = html("div", { class: "scroller" }, drawn(rounds.slice(-MOST_ROUNDS_DRAWN)));
  const earlier = rounds.slice(0, -MOST_ROUNDS_DRAWN).map(({ name, pairings }) => {
    return html("div", { class: "early" }, drawn([{ name, pairings: pairings.filter(({ isBye }) => !isBye) }]));
  });
  section.append(html("p", { class: "muted" }, explanation), tree, ...earlier.reverse());
}

/** Only the results in `told`, and of a large bracket only the part around `next`. */
export function bracketSoFar(told, next) {
  const first = Math.min(next.round, Math.max(rounds.length - MOST_ROUNDS_DRAWN, 0));
  const shown = rounds.slice(first, first + MOST_ROUNDS_DRAWN);
  const last = first + shown.length - 1;
  const root = next.index >> (last - next.round);
  const part = shown.map(({ name, pairings }) => {
    return { name, pairings: pairings.filter(({ round, index }) => index >> (last - round) === root) };
  });
  return bracketTree(part, (pairing) => told.includes(pairing), { next, latest: told.at(-1) });
}

function bracketTree(shown, isTold, { next, latest, isLinked = false }) {
  const hasResult = (pairing) => pairing.isBye || Boolean(pairing.match && isTold(pairing));
  const box = (pairing) => {
    const lines = [0, 1].map((slot) => {
      const before = rounds[pairing.round - 1]?.pairings[2 * pairing.index + slot];
      const agent = !before || hasResult(before) ? pairing.pair[slot] : undefined;
      const line = bracketLine(pairing, agent, hasResult(pairing));
      line.classList.toggle("arrived", Boolean(latest) && before === latest);
      return line;
    });
    const { match, isBye } = pairing;
    const kind = `pairing${pairing === next ? " next" : ""}${isBye ? " bye" : ""}`;
    const note = match && hasResult(pairing) && html("small", {}, tieBreakWords(pairing));
    const [tag, link] = isLinked && match ? ["a", { href: matchLink(match) }] : ["div", {}];
    return html("li", {}, html(tag, { class: kind, ...link }, lines, note));
  };
  const columns = shown.map(({ name, pairings }) => {
    return html("div", { class: "round" }, html("h3", {}, name), html("ol", {}, pairings.map(box)));
  });
  const size = `--rounds: ${shown.length}; --pairings: ${shown[0].pairings.length}`;
  return html("div", { class: "bracket", style: size }, columns);
}

function bracketLine({ match, winner, isBye }, agent, hasResult) {
  if (!agent) return html("p", { class: "open" }, html("i", {}), html("span", {}, isBye && "bye"));
  const isScored = hasResult && match;
  return html(
    "p",
    { class: isScored ? (agent === winner ? "through" : "out") : "" },
    html("i", {}, String(seedOf(agent))),
    fittedName(agent),
    isScored && html("b", {}, number(sidesFrom(agent, match)[0].wins)),
  );
}
