// Orders go to the server, and its state comes back. Another window may play too, so it also polls.

const POLL_MS = 500;

export class Server {
  #onState;
  #onReach;
  #state;
  #orders = Promise.resolve();
  #unanswered = 0;

  /** onState(state, isNew) gets the latest state after each reply, with that reply's problem. */
  constructor({ onState, onReach }) {
    [this.#onState, this.#onReach] = [onState, onReach];
    document.addEventListener("visibilitychange", () => document.hidden || this.#look());
    this.#poll();
  }

  get isBusy() {
    return this.#unanswered > 0;
  }

  /** Orders go one at a time, so that quick clicks take effect in the order they were made. */
  order(action, details = {}) {
    const { game, phase } = this.#state;
    this.#unanswered++;
    this.#orders = this.#orders.then(async () => {
      // One click too many, as on Start, means nothing once the game has moved on.
      const isSpent = phase !== this.#state.phase && action !== "choose";
      // Each step through the list of opponents may begin a new game, and the next step follows it.
      const query = new URLSearchParams({ ...details, game: action === "choose" ? this.#state.game : game });
      const state = isSpent ? { ...this.#state, problem: null } : await this.#fetch(`/game/${action}?${query}`, "POST");
      this.#unanswered--;
      this.#receive(state);
    });
  }

  async #poll() {
    if (!document.hidden || !this.#state) await this.#look();
    setTimeout(() => this.#poll(), POLL_MS);
  }

  async #look() {
    this.#receive(await this.#fetch("/game", "GET"));
  }

  #fetch(url, method) {
    return fetch(url, { method }).then((reply) => reply.json()).catch(() => null);
  }

  #receive(state) {
    this.#onReach(Boolean(state));
    if (!state) return;
    const known = this.#state;
    // A server that was started again may have other opponents and other rules.
    if (known && known.server !== state.server) return location.reload();
    const isNew = !known || state.version > known.version;
    if (isNew || state.version === known.version) this.#state = state;
    this.#onState({ ...this.#state, problem: state.problem }, isNew);
  }
}
