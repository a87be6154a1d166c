// The two boards of a game that is under way or over, and its result.

import { Board } from "./board.js";
import { byId, drawRoster, element } from "./parts.js";

export class Battle {
  #own;
  #enemy;
  #state;
  #explainers = new Set();

  constructor({ width, height }, order) {
    const onPick = (cell) => {
      if (this.#state.phase === "firing") order("fire", { cell: this.#enemy.nameOf(cell) });
    };
    this.#own = new Board({ width, height, label: "Your fleet", lettered: true });
    this.#enemy = new Board({ width, height, label: "Enemy waters", lettered: true, onPick });
    byId("own-roster").before(this.#own.element);
    byId("enemy-roster").before(this.#enemy.element);
    byId("again").addEventListener("click", () => order("again"));
    byId("show-thought").addEventListener("change", () => this.#drawOwn());
    byId("resign").addEventListener("click", () => {
      if (confirm("Give this game up? It counts as lost.")) order("resign");
    });
  }

  show(state) {
    this.#state = state;
    const ended = state.phase === "ended";
    this.#drawOwn();
    this.#enemy.draw(state.enemy);
    drawRoster(byId("own-roster"), state.own.ships);
    drawRoster(byId("enemy-roster"), state.enemy.ships);
    byId("enemy-name").textContent = state.opponent.name;
    const news = state.news.map(({ text, kind }) => element("p", kind, text));
    if (!ended && !state.enemy.shots.length) {
      news[0].append(" Pick a cell in the enemy's waters.");
    }
    byId("news").replaceChildren(...news);
    byId("resign").hidden = ended;
    byId("outcome").hidden = byId("result").hidden = !ended;
    if (ended) showResult(state);
  }

  // The choice is offered from an opponent's first explanation on.
  #drawOwn() {
    const { own, thought, opponent } = this.#state;
    if (thought) this.#explainers.add(opponent.spec);
    const shown = byId("show-thought").checked ? thought : null;
    this.#own.draw({ ...own, heat: shown?.heat });
    byId("thought").textContent = shown?.text ? `For its last shot: ${shown.text}` : "";
    byId("thinking").hidden = !this.#explainers.has(opponent.spec);
  }

  // Not the button: one Enter too many would sweep the result away unread.
  focus() {
    if (this.#state.phase !== "ended") return this.#enemy.focus();
    byId("verdict").focus({ preventScroll: true });
    byId("verdict").scrollIntoView({ block: "nearest" });
  }
}

function showResult({ won, verdict, faults, score: [heading, ...sides] }) {
  const row = (tag, texts) => element("tr", "", ...texts.map((text) => element(tag, "", text)));
  byId("outcome").classList.toggle("won", won);
  byId("verdict").textContent = verdict;
  byId("faults").textContent = faults.join("\n");
  byId("score").replaceChildren(row("th", heading), ...sides.map((side) => row("td", side)));
}
