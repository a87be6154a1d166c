"""Turning the referee's calls into the protocol's requests, and checking every reply."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from battlepy.agents.source import RemoteSource
from battlepy.game import rest
from battlepy.game.berths import Cell
from battlepy.game.grid import Grid
from battlepy.game.seat import FaultError, Report
from battlepy.seats.clock import Clock
from battlepy.seats.remote.address import base_url
from battlepy.seats.remote.line import Line, Reply
from battlepy.seats.terms import Terms
from battlepy.seats.watchdog import WATCHDOG

FAREWELL_SECONDS = 2.0
"""The longest wait for the reply to a DELETE, which is on no game's clock."""


@contextmanager
def remote_seat(source: RemoteSource, terms: Terms) -> Iterator[RemoteSeat]:
    rest.require_expressible(terms.rules)
    url = base_url(source.spec)
    with (
        closing(Clock(enforced=not terms.debug)) as clock,
        closing(Line(url, clock)) as line,
        WATCHDOG.watching(line.watch),
        closing(RemoteSeat(str(url).partition("://")[2], terms, line, clock)) as seat,
    ):
        line.require_service()
        yield seat


class RemoteSeat:
    def __init__(self, name: str, terms: Terms, line: Line, clock: Clock) -> None:
        self.name = name
        self.hints: list[str] = []
        self.seconds = 0.0
        self._terms, self._line, self._clock = terms, line, clock
        self._game_id: str | None = None
        self._grid = Grid()
        self._scorecard = rest.Scorecard()
        self._shot: Cell = (0, 0)

    def start(self) -> Grid:
        # No verdict ends a drawn game.
        self._end_game()
        self._allow(self._terms.remote_clock)
        self._scorecard = rest.Scorecard()
        self._grid = self._ask(rest.GAMES, self._read_start)
        return self._grid

    def turn(self, report: Report | None, incoming: Cell | None) -> Cell:
        self._pass_on(report, incoming)
        self._shot = self._ask(rest.SHOT, rest.read_shot)
        return self._shot

    def tell(self, report: Report | None, incoming: Cell | None, won: bool | None) -> None:
        self._pass_on(report, incoming)
        if won is not None:
            self._end_game()

    def close(self) -> None:
        self._end_game()

    def _read_start(self, reply: bytes) -> Grid:
        # Kept before the grid is read, so that a game with a bad grid is deleted too.
        self._game_id = rest.read_game_id(reply)
        return rest.read_grid(reply, self._terms.rules)

    def _pass_on(self, report: Report | None, incoming: Cell | None) -> None:
        if report is not None:
            self._post(rest.SHOT_RESULT, result=self._scorecard.result_of(self._shot, report))
        if incoming is not None and rest.can_express(incoming):
            self._grid, truth = self._grid.shoot(incoming)
            cell = rest.write_shot(incoming)
            self._ask(rest.RECEIVE_SHOT, lambda reply: rest.check_answer(reply, truth), **cell)

    def _ask[Answer](self, path: str, read: Callable[[bytes], Answer], **parts: object) -> Answer:
        reply = self._post(path, **parts)
        if reply.flaw:
            raise reply.forfeit(reply.flaw)
        try:
            return read(reply.body)
        except rest.ProtocolError as error:
            raise reply.forfeit(str(error)) from None

    def _post(self, path: str, **parts: object) -> Reply:
        try:
            return self._line.send("POST", path.format(id=self._game_id, **parts))
        finally:
            self.seconds = self._clock.balance

    def _end_game(self) -> None:
        game_id, self._game_id = self._game_id, None
        if game_id:
            self._allow(min(FAREWELL_SECONDS, self._terms.remote_clock))
            with suppress(FaultError):
                self._line.send("DELETE", rest.GAME.format(id=game_id))

    def _allow(self, seconds: float) -> None:
        self._clock.settle()
        self._clock.reset(seconds)
