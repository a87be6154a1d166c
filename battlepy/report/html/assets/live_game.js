// One game on two large boards, shown as if it were being played now.

import { Board } from "../../../web/static/board.js";
import { fleet, gamesOf, height, width } from "./data.js";
import { html } from "./dom.js";
import { sidesOf } from "./scoreboard.js";
import { fleetUnderFire } from "./viewer.js";

// In milliseconds, for a board of 100 cells.
const [MISS, HIT, SINKING, NEAR_THE_END] = [110, 220, 650, 380];
const FEW_CELLS = 2;

export class LiveGame {
  #game;
  #sides;
  #names;
  #boards;
  #fleets = [0, 1].map(() => html("ul", {}));

  constructor(pairing, number) {
    this.#game = gamesOf(pairing.match).find(({ id }) => id === number);
    this.#sides = sidesOf(pairing);
    this.#names = pairing.match.sides.map(({ agent }) => agent.name);
    this.#boards = pairing.pair.map(({ name }) => new Board({ width, height, label: `${name}'s fleet` }));
    const halves = this.#boards.map(({ element }, slot) => {
      return html("div", { class: `waters slot${slot}` }, element, this.#fleets[slot]);
    });
    this.element = html("div", { class: "live", style: `--shape: ${width / height}` }, halves);
    this.shots = this.#game.moves.length;
  }

  show(step) {
    this.#sides.forEach((side, slot) => {
      const view = fleetUnderFire(this.#game, side, step);
      this.#boards[slot].draw(view);
      const ships = fleet.map(([name, size], at) => {
        const hits = this.#hits(side, step).filter(({ ship }) => ship === this.#game.fleets[side][at]);
        const cells = Array.from({ length: size }, (_, cell) => {
          return html("i", { class: cell < hits.length ? "struck" : "" });
        });
        const kind = view.ships[at]?.sunk ? "sunk" : "";
        return html("li", { class: kind }, html("span", {}, name), html("div", {}, cells));
      });
      this.#fleets[slot].replaceChildren(...ships);
    });
  }

  /** How long to stay on a step. It goes by what is on the boards, so it foretells nothing. */
  pauseAfter(step) {
    const { sunk, ship } = this.#game.moves[step - 1] ?? { sunk: true };
    const cells = fleet.reduce((sum, [, size]) => sum + size, 0);
    const isNear = [0, 1].some((side) => cells - this.#hits(side, step).length <= FEW_CELLS);
    const usual = isNear ? NEAR_THE_END : ship ? HIT : MISS;
    return (sunk ? SINKING : usual) * Math.min(1, 100 / (width * height));
  }

  /** The latest sinking, or how the game ended. */
  news(step) {
    const { moves, winner, faults } = this.#game;
    const name = (side) => html("bdi", {}, this.#names[side]);
    if (step < moves.length) {
      const sinking = moves.slice(0, step).findLast(({ sunk }) => sunk);
      return sinking && [name(sinking.side), ` sinks the ${sinking.ship.name}`];
    }
    const forfeit = faults.find(({ late }) => !late);
    if (forfeit) return [name(forfeit.side), ` forfeits the game (${forfeit.reason})`];
    return winner === null ? "The game is drawn" : [name(winner), " sinks the last ship"];
  }

  #hits(side, step) {
    return this.#game.moves.slice(0, step).filter((move) => move.ship && move.side !== side);
  }
}
