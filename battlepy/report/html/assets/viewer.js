// The replay viewer. A step is the number of shots fired so far, by both sides together.

import { Board } from "../../../web/static/board.js";
import { sideName } from "./charts.js";
import { height, readReplay, width } from "./data.js";
import { counted, figure, html, number } from "./dom.js";

const SPEEDS = [2, 8, 30];
const PHONE_COLUMNS = 13;
const SELECTION = "Kept from this match: the first game, the last, the shortest win by sinking, "
  + "and each side's first forfeit.";
const KEY = "A ring is a miss, a cross is a hit, a hatched ship is sunk, and the frame is the last "
  + "shot. Keys: ← and → step, Space plays, Home and End jump.";

export class Viewer {
  #names;
  #boards;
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

  constructor(match) {
    this.#names = match.sides.map(({ agent }) => agent.name);
    this.#boards = this.#names.map((name) => new Board({ width, height, label: `${name}'s fleet` }));
    const fleets = this.#boards.map(({ element }, side) => {
      return html("div", {}, html("h4", {}, sideName(match, side)), element);
    });
    const choices = match.replays.map(readReplay).map((game) => this.#choice(game));
    const stage = html(
      "div",
      { class: "viewer", tabindex: 0, role: "group", "aria-label": "Replay" },
      html("div", { class: "choices" }, choices),
      html("div", { class: width > PHONE_COLUMNS ? "pair wide" : "pair" }, fleets),
      this.#news,
      this.#controls(),
    );
    stage.addEventListener("keydown", (event) => this.#press(event));
    this.element = figure("Replays", SELECTION, stage, html("p", { class: "muted footnote" }, KEY));
    choices[0].click();
  }

  #choice(game) {
    const label = [html("strong", {}, `Game ${number(game.id)}`), ` ${game.chosenAs.join(", ")}`];
    const button = html("button", {}, label);
    button.addEventListener("click", () => {
      for (const other of button.parentNode.children) other.ariaPressed = other === button;
      this.#game = game;
      this.#scrub.max = game.moves.length;
      this.#jump(0);
    });
    return button;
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

  #press(event) {
    if (event.target === this.#speed || event.altKey || event.ctrlKey || event.metaKey) return;
    const jump = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (jump) this.#jump(this.#step + jump);
    else if (event.key === " " && !event.target.matches("button")) this.#toggle();
    else return;
    event.preventDefault();
  }

  #toggle() {
    if (this.#timer) this.#jump(this.#step);
    else this.#playFrom(this.#step < this.#game.moves.length ? this.#step + 1 : 0);
  }

  #playFrom(step) {
    const goesOn = step < this.#game.moves.length && this.element.isConnected;
    const delay = 1000 / this.#speed.value;
    this.#timer = goesOn ? setTimeout(() => this.#playFrom(step + 1), delay) : null;
    this.#show(step);
  }

  #jump(step) {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#show(Math.min(Math.max(step, 0), this.#game.moves.length));
  }

  #show(step) {
    const { moves, fleets, length } = this.#game;
    this.#step = this.#scrub.value = step;
    this.#boards.forEach((board, side) => {
      const incoming = moves.slice(0, step).filter((move) => move.side !== side);
      const wrecks = new Set(incoming.filter((move) => move.sunk).map((move) => move.ship));
      board.draw({
        ships: fleets[side].map((ship) => ({ ...ship, sunk: wrecks.has(ship) })),
        shots: incoming.map(({ cell = [-1, -1], ship }) => ({ cell, hit: Boolean(ship) })),
      });
    });
    this.#play.textContent = this.#timer ? "Pause" : "Play";
    this.#count.textContent = `${number(step)} / ${number(length)}`;
    // A screen reader cannot keep up with a game in play.
    this.#news.ariaLive = this.#timer ? "off" : "polite";
    const ending = step === moves.length ? this.#ending() : "";
    this.#news.replaceChildren(html("span", {}, this.#lastShot()), html("strong", {}, ending));
  }

  #lastShot() {
    const { moves, first } = this.#game;
    if (!moves.length) return "No shot was fired.";
    if (!this.#step) return `${this.#names[first]} fires first.`;
    const { side, cell, result } = moves[this.#step - 1];
    return `${this.#names[side]}${cell ? ` at (${cell.join(", ")})` : ""}: ${result}`;
  }

  #ending() {
    const { winner, fault, length, moves } = this.#game;
    const cut = moves.length < length ? "The rest of this long game is left out. " : "";
    const shots = counted(Math.ceil(length / 2), "shot");
    if (winner === null) return `${cut}A draw, after ${shots} each.`;
    if (fault) return `${cut}${this.#names[1 - winner]} forfeits (${fault[0]}): ${fault[1]}`;
    return `${cut}${this.#names[winner]} wins in ${shots}.`;
  }
}
