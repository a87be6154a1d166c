// The replay viewer. A step is the number of shots fired so far, by both sides together.

import { Board } from "../../../web/static/board.js";
import { sideName } from "./charts.js";
import { height, width } from "./data.js";
import { counted, html, number } from "./dom.js";
import { lateWords } from "./faults.js";

const SPEEDS = [2, 8, 30];
const PHONE_COLUMNS = 13;
const KEY = "A ring is a miss, a cross is a hit, a hatched ship is sunk, and the frame is the last "
  + "shot. Keys: ← and → step, Space plays, Home and End jump.";
const HEAT_KEY = " The stronger a cell's violet, the higher the number that the shooter gave it.";
const isExplained = (game) => game.explanations?.length;
const LEFT_OUT = "The page has no room for this game's explanations. The results file has them.";

/** What a side's board shows at a step. */
export function fleetUnderFire({ moves, fleets }, side, step) {
  const incoming = moves.slice(0, step).filter((move) => move.side !== side);
  const wrecks = new Set(incoming.filter((move) => move.sunk).map((move) => move.ship));
  return {
    ships: fleets[side].map((ship) => ({ ...ship, sunk: wrecks.has(ship) })),
    shots: incoming.map(({ cell = [-1, -1], ship }) => ({ cell, hit: Boolean(ship) })),
  };
}

export class Viewer {
  #names;
  #boards;
  #thoughts = [0, 1].map(() => html("p", { class: "thought" }));
  #choices;
  #onStep;
  #game;
  #step = 0;
  #timer = null;
  #news = html("p", { class: "news", role: "status" });
  #count = html("span", { class: "count muted" });
  #play = html("button", { class: "primary", onclick: () => this.#toggle() });
  #scrub = html("input", {
    type: "range",
    "aria-label": "Shot",
    oninput: () => this.#jump(this.#scrub.valueAsNumber),
  });
  #speed = html(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((speed) => new Option(`${speed} shots/s`, speed, false, speed === SPEEDS[1])),
  );

  /**
   * It moves only when show() is called, so that its owner holds the state.
   * onChoose(game) and onStep(game, step) ask the owner for that, which answers at once.
   */
  constructor({ names, games, onChoose, onStep }) {
    [this.#names, this.#onStep] = [names, onStep];
    this.#boards = names.map((name) => new Board({ width, height, label: `${name}'s fleet` }));
    const fleets = this.#boards.map(({ element }, side) => {
      return html("div", {}, html("h4", {}, sideName(names[side], side)), element, this.#thoughts[side]);
    });
    this.#choices = new Map(games.map((game) => [game, this.#choice(game, onChoose)]));
    this.element = html(
      "div",
      { class: "viewer", tabindex: 0, role: "group", "aria-label": "Replay" },
      html("div", { class: "choices" }, [...this.#choices.values()]),
      html("div", { class: width > PHONE_COLUMNS ? "pair wide" : "pair" }, fleets),
      this.#news,
      this.#controls(),
      html("p", { class: "muted footnote" }, KEY, games.some(isExplained) ? HEAT_KEY : ""),
    );
    this.element.addEventListener("keydown", (event) => this.#press(event));
  }

  show(game, step) {
    this.pause();
    [this.#game, this.#step] = [game, step];
    this.#draw();
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#drawPlaying();
  }

  #choice(game, onChoose) {
    const label = [html("strong", {}, `Game ${number(game.id)}`), " ", this.#outcome(game)];
    return html("button", { onclick: () => onChoose(game) }, label);
  }

  #controls() {
    const button = (label, symbol, to) => {
      const attributes = { "aria-label": label, title: label, onclick: () => this.#jump(to()) };
      return html("button", attributes, symbol);
    };
    const buttons = [
      button("To the start", "«", () => 0),
      button("Step back", "‹", () => this.#step - 1),
      this.#play,
      button("Step forward", "›", () => this.#step + 1),
      button("To the end", "»", () => Infinity),
    ];
    const transport = html("div", { class: "transport" }, buttons);
    return html("div", { class: "controls" }, transport, this.#scrub, this.#count, this.#speed);
  }

  // Space plays wherever the focus is, and Enter presses a button.
  #press(event) {
    if (event.target === this.#speed || event.altKey || event.ctrlKey || event.metaKey) return;
    const jump = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (jump) this.#jump(this.#step + jump);
    else if (event.key === " ") this.#toggle();
    else return;
    event.preventDefault();
  }

  #toggle() {
    if (this.#timer) this.#jump(this.#step);
    else this.#playFrom(this.#step < this.#game.moves.length ? this.#step + 1 : 0);
  }

  #playFrom(step) {
    if (!this.element.isConnected) return;
    this.#jump(step);
    if (step === this.#game.moves.length) return;
    this.#timer = setTimeout(() => this.#playFrom(step + 1), 1000 / this.#speed.value);
    this.#drawPlaying();
  }

  #jump(step) {
    this.pause();
    this.#onStep(this.#game, Math.min(Math.max(step, 0), this.#game.moves.length));
  }

  #draw() {
    const [{ moves }, step] = [this.#game, this.#step];
    for (const [game, button] of this.#choices) button.ariaPressed = game === this.#game;
    Object.assign(this.#scrub, { max: moves.length, value: step });
    this.#boards.forEach((board, side) => {
      const view = fleetUnderFire(this.#game, side, step);
      board.draw({ ...view, heat: this.#explain(side, view.shots.length) });
    });
    this.#count.textContent = `${number(step)} / ${number(moves.length)}`;
    const endings = step === moves.length ? this.#endings() : [];
    const lines = endings.map((ending) => html("strong", {}, ending));
    this.#news.replaceChildren(html("span", {}, this.#lastShot()), ...lines);
  }

  /** Puts what the other side said of its last shot below this side's board. Returns its heat. */
  #explain(side, fired) {
    const { explanations, moves, faults, winner } = this.#game;
    const said = explanations?.[1 - side] ?? new Map();
    const hasFailed = this.#step === moves.length && winner === side && faults.some(({ late }) => !late);
    const { text, heat } = (hasFailed && said.get(fired + 1)) || (said.get(fired) ?? {});
    const words = text ? [this.#name(1 - side), ": ", html("bdi", {}, text)] : [];
    this.#thoughts[side].replaceChildren(...(explanations || side ? words : [LEFT_OUT]));
    this.#thoughts[side].hidden = explanations?.length === 0;
    return heat;
  }

  #drawPlaying() {
    this.#play.textContent = this.#timer ? "Pause" : "Play";
    // A screen reader cannot keep up with a game in play.
    this.#news.ariaLive = this.#timer ? "off" : "polite";
  }

  #name(side) {
    return html("bdi", {}, this.#names[side]);
  }

  #outcome({ winner, faults }) {
    if (winner === null) return "A draw";
    const forfeit = faults.find(({ late }) => !late);
    return forfeit ? [this.#name(forfeit.side), " forfeits"] : [this.#name(winner), " wins"];
  }

  #lastShot() {
    const { moves, first } = this.#game;
    if (!moves.length) return "No shot was fired.";
    if (!this.#step) return [this.#name(first), " fires first."];
    const { side, cell, result } = moves[this.#step - 1];
    return [this.#name(side), `${cell ? ` at (${cell.join(", ")})` : ""}: ${result}`];
  }

  #endings() {
    const { winner, faults, moves } = this.#game;
    const lines = faults.map(({ side, reason, message, late }) => {
      return [this.#name(side), ` ${late ? lateWords : "forfeits"} (${reason}): ${message}`];
    });
    if (faults.some(({ late }) => !late)) return lines;
    const shots = counted(moves.filter(({ side }) => side === (winner ?? 0)).length, "shot");
    const length = winner === null ? `, after ${shots} each.` : ` in ${shots}.`;
    return [[this.#outcome(this.#game), length], ...lines];
  }
}
