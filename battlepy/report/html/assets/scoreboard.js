// A knockout match's score after so many games. Nothing in it depends on the games to come.

import { fittedName, seedOf, tieBreakWords } from "./bracket.js";
import { knockout } from "./data.js";
import { html, number, svg } from "./dom.js";

const [CHART_WIDTH, CHART_HEIGHT] = [1000, 200];
const LEAST_LEAD_SHOWN = 4;

export class Scoreboard {
  #pairing;
  /** The wins of the upper and the lower agent, before each game and after the last. */
  #scores = [[0, 0]];
  #numbers = [0, 1].map(() => html("strong", {}));
  #bars = [0, 1].map((slot) => html("i", { class: `slot${slot}` }));
  #areas = [0, 1].map((slot) => svg("path", { class: `slot${slot}` }));
  #count = html("p", { class: "game-count" });

  constructor(pairing) {
    this.#pairing = pairing;
    const sides = sidesOf(pairing);
    for (const winner of pairing.winners) {
      this.#scores.push(this.#scores.at(-1).map((wins, slot) => wins + (sides[slot] === +winner)));
    }
    const [upper, lower] = pairing.pair.map((agent, slot) => {
      const seed = html("small", {}, `Seed ${seedOf(agent)}`);
      const name = html("p", {}, seed, fittedName(agent));
      return html("div", { class: `contender slot${slot}` }, name, this.#numbers[slot]);
    });
    this.element = html("div", { class: "scoreboard" }, upper, this.#count, lower);
    const viewBox = `0 ${-CHART_HEIGHT / 2} ${CHART_WIDTH} ${CHART_HEIGHT}`;
    const level = svg("line", { x2: CHART_WIDTH });
    const frame = { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": "The lead" };
    this.charts = [
      html("div", { class: "race" }, this.#bars),
      html("div", { class: "lead" }, html("small", {}, "The lead"), svg("svg", frame, this.#areas, level)),
    ];
  }

  /** With `isUnderWay`, the game after those is the one that is named. */
  show(played, isUnderWay = false) {
    const [game, usual] = [played + isUnderWay, knockout.games];
    const length = game > usual ? game + ((game - usual) % 2) : usual;
    this.#scores[played].forEach((wins, slot) => {
      this.#numbers[slot].textContent = number(wins);
      this.#bars[slot].style.width = `${(100 * wins) / length}%`;
    });
    const count = game > usual ? `Extra game ${game - usual}` : `Game ${number(game)} of ${number(usual)}`;
    this.#count.textContent = game ? count : `Best of ${number(usual)}`;
    this.#drawLead(played, length);
  }

  matchPointWords(game) {
    const [upper, lower] = this.#scores[game - 1];
    if (upper === lower) return "Level, and this game can decide it";
    const { matchPoints, pair } = this.#pairing;
    const leader = html("bdi", {}, pair[+(lower > upper)].name);
    return [game === matchPoints[0] ? "Match point for " : "Another match point for ", leader];
  }

  /** Marks the winner, and returns the words for it. */
  declare(isFinal) {
    const { pair, winner } = this.#pairing;
    this.element.querySelector(`.slot${1 - pair.indexOf(winner)}`).classList.add("beaten");
    const words = [isFinal ? "wins" : "goes through", tieBreakWords(this.#pairing)];
    return [html("bdi", {}, winner.name), ` ${words.join(" ").trim()}`];
  }

  #drawLead(played, length) {
    const stride = Math.ceil(length / CHART_WIDTH);
    const games = Array.from({ length: Math.ceil(played / stride) }, (_, at) => at * stride);
    const leads = [...games, played].map((game) => {
      return [(CHART_WIDTH * game) / length, this.#scores[game][0] - this.#scores[game][1]];
    });
    const reach = Math.max(LEAST_LEAD_SHOWN, ...leads.map(([, lead]) => Math.abs(lead)));
    [Math.max, Math.min].forEach((own, slot) => {
      const points = leads.map(([x, lead]) => `${x},${(-own(lead, 0) * CHART_HEIGHT) / 2 / reach}`);
      this.#areas[slot].setAttribute("d", `M${points.join("L")}V0Z`);
    });
  }
}

/** The sides, in its match, of the upper and the lower agent. */
export const sidesOf = ({ pair, match }) => (match.sides[0].agent === pair[0] ? [0, 1] : [1, 0]);
