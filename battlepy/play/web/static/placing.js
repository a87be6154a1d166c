// Placing the fleet. The preview is drawn here, but only the server decides what is legal.

import { Board } from "./board.js";
import { byId, drawRoster } from "./parts.js";

const sameCell = (a, b) => String(a) === String(b);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export class Placing {
  #board;
  #order;
  #state;
  #across = true;
  #cursor = null;
  #byTouch = false;
  #tapped = null;
  // A ship that was picked up, and how far from its top or left end it is held.
  #grip = null;

  constructor({ width, height }, order) {
    this.#order = order;
    this.#board = new Board({
      width,
      height,
      label: "Your fleet",
      lettered: true,
      onPick: (cell) => this.#pick(cell),
      onPoint: (cell) => this.#point(cell),
    });
    byId("yard").append(this.#board.element);
    this.#listenToPointer(this.#board.element);
    this.#listenToKeys();
    byId("rotate").addEventListener("click", () => this.#rotate());
    byId("place").addEventListener("click", () => this.#place());
    for (const action of ["undo", "random", "start"]) {
      byId(action).addEventListener("click", () => order(action));
    }
  }

  show(state) {
    this.#state = state;
    const ship = this.#inHand;
    byId("task").textContent = ship ? `Place your ${ship.name}` : "Your fleet is ready";
    byId("rules").textContent = state.rules;
    byId("rotate").disabled = !ship;
    byId("undo").disabled = !state.can_undo;
    byId("start").disabled = Boolean(ship);
    if (this.#grip?.name !== ship?.name) this.#grip = null;
    drawRoster(byId("yard-roster"), state.own.ships, ({ cells }, index) => {
      if (cells.length) return "placed";
      return index === state.next_ship ? "next" : "waiting";
    });
    this.#draw();
  }

  focus() {
    this.#board.focus();
  }

  get #inHand() {
    return this.#state.own.ships[this.#state.next_ship];
  }

  #shipAt(cell) {
    return this.#state.own.ships.find(({ cells }) => cells.some((own) => sameCell(own, cell)));
  }

  // Near an edge, the ship slides back so that all of it is on the board.
  get #preview() {
    if (!this.#inHand || !this.#cursor || this.#shipAt(this.#cursor)) return null;
    const [{ size }, [x, y]] = [this.#inHand, this.#cursor];
    const [{ width, height }, held] = [this.#state, this.#grip?.offset ?? 0];
    // On a narrow board, a long ship fits only one way.
    if (size > (this.#across ? width : height)) this.#across = !this.#across;
    const [left, top] = [clamp(x - held, 0, width - size), clamp(y + held, size - 1, height - 1)];
    const cells = Array.from({ length: size }, (_, step) => (this.#across ? [left + step, y] : [x, top - step]));
    const reach = this.#state.no_touching ? 1 : 0;
    const taken = this.#state.own.ships.flatMap((ship) => ship.cells);
    const isNear = ([a, b]) => taken.some(([c, d]) => Math.max(Math.abs(a - c), Math.abs(b - d)) <= reach);
    return { cells, legal: !cells.some(isNear) };
  }

  #draw() {
    const preview = this.#preview;
    this.#board.draw({ ships: this.#state.own.ships, preview });
    byId("place").disabled = !preview?.legal;
  }

  // The preview stays when the pointer leaves, so that the buttons have something to act on.
  #point(cell) {
    this.#cursor = cell ?? this.#cursor;
    this.#draw();
  }

  #pick(cell) {
    // A finger cannot hover, so its first tap only shows the preview.
    const confirmed = !this.#byTouch || sameCell(this.#tapped, cell);
    this.#tapped = cell;
    this.#point(cell);
    const ship = this.#shipAt(cell);
    if (ship) {
      this.#across = ship.cells.every(([, y]) => y === cell[1]);
      const offset = ship.cells.filter(([x, y]) => x < cell[0] || y > cell[1]).length;
      this.#grip = { name: ship.name, offset };
      this.#order("lift", { cell: this.#board.nameOf(cell) });
    } else if (confirmed) {
      this.#place();
    }
  }

  #place() {
    const stern = this.#preview?.cells[0];
    if (!stern) return;
    this.#tapped = null;
    this.#order("place", { cell: this.#board.nameOf(stern), direction: this.#across ? "right" : "down" });
  }

  #rotate() {
    this.#across = !this.#across;
    this.#point(this.#cursor ?? [0, this.#state.height - 1]);
  }

  #listenToPointer(board) {
    board.addEventListener("pointerdown", ({ pointerType }) => {
      this.#byTouch = pointerType === "touch";
    });
    board.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      this.#rotate();
    });
    // The second half of a double click would pick up the ship that the first half placed.
    const dropSecondClick = (event) => event.detail > 1 && !this.#byTouch && event.stopPropagation();
    board.addEventListener("click", dropSecondClick, { capture: true });
  }

  #listenToKeys() {
    document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
      this.#byTouch = false;
      if (byId("placing").hidden || target.matches("select") || ctrlKey || metaKey || altKey) return;
      if (key.toLowerCase() === "r") byId("rotate").click();
      if (key.toLowerCase() === "u") byId("undo").click();
    });
  }
}
