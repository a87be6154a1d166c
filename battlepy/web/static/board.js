// The one board for browsers. It needs theme.css, and fills the width that it is given.
// A cell is [x, y], with [0, 0] at the bottom left, whichever axes are shown.
//
//   const board = new Board({ width: 10, height: 10, label: "Enemy fleet", onPick: fire });
//   document.body.append(board.element);
//   board.draw({ shots: [{ cell: [3, 4], hit: true }] });

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Board {
  #width;
  #height;
  #lettered;
  #squares = [];
  #hulls = part("div", "hulls");
  #tabStop;

  /**
   * label: the board's name, for screen readers.
   * lettered: rows A, B, ... from the top, in place of y from the bottom.
   * onPick(cell): makes the cells buttons, for mouse, touch, or arrow keys and Enter.
   * onPoint(cell): the pointer or the focus is on a cell; null when it leaves the board.
   */
  constructor({ width, height, label, lettered = false, onPick, onPoint }) {
    [this.#width, this.#height, this.#lettered] = [width, height, lettered];
    const sea = part("div", "sea");
    for (let y = height - 1; y >= 0; y--) {
      for (let x = 0; x < width; x++) {
        const square = part(onPick ? "button" : "div", "cell");
        Object.assign(square.dataset, { x, y });
        this.#squares[y * width + x] = sea.appendChild(square);
      }
    }
    sea.append(this.#hulls);
    this.element = part("div", lettered ? "board lettered" : "board");
    this.element.role = onPick ? "group" : "img";
    this.element.ariaLabel = label;
    this.element.style.setProperty("--columns", width);
    this.element.style.setProperty("--rows", height);
    this.element.append(
      axis("rows", height, (row) => this.#rowName(height - 1 - row)),
      axis("columns", width, String),
      sea,
    );
    if (onPick) this.#listen(sea, onPick, onPoint);
    this.draw();
  }

  /** "B4" on a lettered board, and "(4, 8)" on the other kind. */
  nameOf([x, y]) {
    return this.#lettered ? this.#rowName(y) + x : `(${x}, ${y})`;
  }

  /**
   * Replaces all that the board shows. Cells off the board are ignored.
   * ships: [{ name, cells, sunk }], only those that may be seen.
   * shots: [{ cell, hit }] in order; the last is marked. A later miss does not undo a hit.
   * preview: { cells, legal }, a ship that is about to be placed.
   * heat: a number or null for each cell, row by row from the bottom. It tints those not fired at.
   */
  draw({ ships = [], shots = [], preview = null, heat = null } = {}) {
    const marks = new Map();
    const names = new Map();
    for (const { cell, hit } of shots) {
      const square = this.#squareAt(cell);
      if (hit || !marks.has(square)) marks.set(square, hit ? "hit" : "miss");
    }
    for (const { name, cells, sunk } of ships) {
      for (const square of cells.map((cell) => this.#squareAt(cell))) {
        names.set(square, name);
        if (sunk) marks.set(square, "sunk");
      }
    }
    const last = shots.length && this.#squareAt(shots.at(-1).cell);
    const shareOf = scaleOf((heat ?? []).filter(isNumber));
    this.element.classList.toggle("tinted", Boolean(heat));
    for (const [index, square] of this.#squares.entries()) {
      const value = heat?.[index];
      const share = isNumber(value) && !marks.has(square) ? shareOf(value) : 0;
      square.style.setProperty("--share", share);
      square.dataset.mark = marks.get(square) ?? "";
      square.classList.toggle("last", square === last);
      const words = [this.nameOf(cellOf(square)), names.get(square), marks.get(square)];
      if (isNumber(value)) words.push(`heat ${value}`);
      square.title = words.filter(Boolean).join(", ");
      if (this.#tabStop) square.ariaLabel = square.title;
    }
    const hulls = ships.map(({ cells, sunk }) => this.#hull(cells, sunk ? "sunk" : "afloat"));
    if (preview) hulls.push(this.#hull(preview.cells, preview.legal ? "preview" : "illegal"));
    this.#hulls.replaceChildren(...hulls.filter(Boolean));
  }

  /** Makes it a heat map. heatAt(cell) gives { heat, text, title }, with heat from 0 to 1. */
  shade(heatAt) {
    this.element.classList.add("heat");
    for (const square of this.#squares) {
      const { heat, text, title } = heatAt(cellOf(square));
      square.style.setProperty("--heat", heat);
      square.classList.toggle("hot", heat > 0.7);
      Object.assign(square, { textContent: text, title });
    }
  }

  /** Moves the keyboard to a cell: by default, the one that had it last. */
  focus(cell) {
    (cell ? this.#squareAt(cell) : this.#tabStop)?.focus();
  }

  #rowName(y) {
    return this.#lettered ? String.fromCharCode(64 + this.#height - y) : String(y);
  }

  #squareAt([x, y]) {
    const onBoard = x >= 0 && x < this.#width && y >= 0 && y < this.#height;
    return onBoard ? this.#squares[y * this.#width + x] : undefined;
  }

  #hull(cells, state) {
    const shown = cells.filter((cell) => this.#squareAt(cell));
    if (!shown.length) return null;
    const span = (lines) => `${Math.min(...lines) + 1} / ${Math.max(...lines) + 2}`;
    const hull = part("div", `hull ${state}`);
    hull.style.gridColumn = span(shown.map(([x]) => x));
    hull.style.gridRow = span(shown.map(([, y]) => this.#height - 1 - y));
    return hull;
  }

  #listen(sea, onPick, onPoint) {
    for (const square of this.#squares) {
      Object.assign(square, { type: "button", tabIndex: -1 });
      square.addEventListener("click", () => onPick(cellOf(square)));
      square.addEventListener("pointerenter", () => onPoint?.(cellOf(square)));
      square.addEventListener("focus", () => {
        this.#moveTabStop(square);
        onPoint?.(cellOf(square));
      });
    }
    this.#moveTabStop(sea.firstChild);
    sea.addEventListener("pointerleave", () => onPoint?.(null));
    sea.addEventListener("focusout", ({ relatedTarget }) => {
      if (!sea.contains(relatedTarget)) onPoint?.(null);
    });
    sea.addEventListener("keydown", (event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      const [x, y] = cellOf(event.target);
      this.focus([x + step[0], y + step[1]]);
    });
  }

  // Tab stops once on a board, not at each of its cells.
  #moveTabStop(square) {
    if (this.#tabStop) this.#tabStop.tabIndex = -1;
    square.tabIndex = 0;
    this.#tabStop = square;
  }
}

const isNumber = (value) => typeof value === "number";

function scaleOf(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => (low === high ? Number(high > 0) : (value - low) / (high - low));
}

function part(tag, className) {
  return Object.assign(document.createElement(tag), { className });
}

function cellOf(square) {
  return [Number(square.dataset.x), Number(square.dataset.y)];
}

function axis(kind, length, nameAt) {
  const labels = part("div", `axis ${kind}`);
  labels.ariaHidden = "true";
  for (let index = 0; index < length; index++) {
    labels.appendChild(document.createElement("span")).textContent = nameAt(index);
  }
  return labels;
}
