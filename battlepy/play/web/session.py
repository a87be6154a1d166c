"""The game behind the page. It runs in a thread of its own, where the person's seat can wait.

Orders wait while the agent thinks. The latest state can be read at any time.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from queue import ShutDown
from typing import NamedTuple, NoReturn

from battlepy.common.errors import BattlePyError, MachineError
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.play.cells import MoveError, parse_cell, parse_direction
from battlepy.play.duel import Duel, Opponents
from battlepy.play.fleet_editor import FleetEditor
from battlepy.play.human_seat import HumanSeat
from battlepy.play.web import state as states
from battlepy.play.web.state import State
from battlepy.play.wording import void_news
from battlepy.web.request_thread import RequestThread

CLOSING_SECONDS = 1
"""How long Ctrl-C waits for an agent that is in the middle of a turn."""


class Order(NamedTuple):
    action: str
    details: Mapping[str, str]


@contextmanager
def open_session(opponents: Opponents) -> Iterator[Session]:
    """Loads the first opponent on entry, or raises `LoadError`."""
    session = Session(opponents)
    first_state = session.order("begin", {})
    session.orders.thread.start()
    try:
        first_state.result()
        yield session
    finally:
        session.orders.close()
        session.orders.thread.join(CLOSING_SECONDS)


class Session:
    def __init__(self, opponents: Opponents) -> None:
        self._opponents = opponents
        self.orders = RequestThread[Order, State](self._run)
        self._duel: Duel
        self._server = secrets.token_hex(4)
        """Tells this run's games from those that a page saw before a restart."""
        self._games = self._version = 0
        self._news: State = {}
        """For the next answer alone."""
        self.state: State = {}
        """For any thread. It is replaced whole, and never changed."""

    def order(self, action: str, details: Mapping[str, str]) -> Future[State]:
        """For any thread. The answer is the state, with a `problem` if the order was refused."""
        return self.orders.submit(Order(action, details))

    def _run(self) -> None:
        try:
            with self._opponents:
                self.orders.take()
                self._play_games()
        except ShutDown:
            return
        except Exception as error:
            self.state = self.state | {"thinking": False}
            # Whoever waits for the game, now or later, hears why there is none.
            while True:
                self.orders.fail(error)
                self.orders.take()

    def _play_games(self) -> NoReturn:
        self._duel = self._opponents.duel(self._opponents.wanted.spec)
        while True:
            self._games += 1
            fleet = self._place_fleet()
            try:
                seat, record = self._duel.play(fleet, self._aim)
            except MachineError as error:
                self._news = {"problem": void_news(error)}
                continue
            self._wait(states.ended_state(self._duel, seat, record), self._play_again)

    def _place_fleet(self) -> Grid:
        editor = self._opponents.new_fleet_editor()
        while not self._wait(states.placing_state(editor), partial(self._prepare, editor)):
            pass
        return editor.grid

    def _prepare(self, editor: FleetEditor, order: Order) -> bool:
        """Whether the game can start."""
        match order.action:
            case "place":
                direction = parse_direction(order.details.get("direction", ""))
                editor.place(self._cell(order), direction)
            case "lift":
                editor.lift(self._cell(order))
            case "undo":
                editor.undo()
            case "random":
                editor.place_at_random()
            case "choose":
                self._duel = self._opponents.duel(order.details.get("opponent", ""))
            case "start" if editor.grid.all_placed:
                self._duel.reload_if_changed()
                return True
            case _:
                raise MoveError("Place your fleet and start the game first.")
        return False

    def _aim(self, seat: HumanSeat) -> Cell | None:
        def understand(order: Order) -> Cell | None:
            if order.action not in ("fire", "resign"):
                raise MoveError("A game is under way. Fire, or give it up.")
            return seat.require_fresh(self._cell(order)) if order.action == "fire" else None

        return self._wait(states.firing_state(self._duel, seat), understand)

    def _play_again(self, order: Order) -> None:
        if order.action == "choose":
            self._duel = self._opponents.duel(order.details.get("opponent", ""))
        elif order.action != "again":
            raise MoveError("This game is over. Play again for another.")

    def _cell(self, order: Order) -> Cell:
        return parse_cell(order.details.get("cell", ""), self._opponents.rules)

    def _wait[Outcome](self, state: State, obey: Callable[[Order], Outcome]) -> Outcome:
        """Answers the last order with `state`, then waits for one that `obey` accepts."""
        self._version += 1
        game = f"{self._server}-{self._games}"
        state |= states.setting_state(self._opponents, self._duel)
        state |= {"server": self._server, "game": game, "version": self._version, "thinking": False}
        reply, self._news = state | self._news, {}
        while True:
            self.state = state
            self.orders.answer(reply)
            order = self.orders.take()
            self.state = state | {"thinking": True}
            try:
                if order.details.get("game") != game:
                    raise MoveError("That was meant for an earlier game, so nothing was done.")
                return obey(order)
            except BattlePyError as error:
                reply = state | {"problem": str(error)}
