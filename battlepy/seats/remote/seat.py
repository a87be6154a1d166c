"""Turning the referee's calls into the protocol's requests, and checking every reply."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from battlepy.entries.source import RemoteSource
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult
from battlepy.rest import protocol
from battlepy.seats.clock import Clock
from battlepy.seats.options import AgentOptions
from battlepy.seats.remote.address import base_url
from battlepy.seats.remote.connection import Connection, Reply
from battlepy.seats.watchdog import WATCHDOG

DELETE_SECONDS = 2.0
"""The longest wait for the reply to a DELETE, which is on no game's clock."""
_DOWN = (0, 502, 503, 504)
"""What a proxy or a forwarded port gives for a service that is down or full; 0 is no reply."""


@contextmanager
def remote_seat(source: RemoteSource, options: AgentOptions) -> Iterator[RemoteSeat]:
    protocol.require_expressible(options.rules)
    url = base_url(source.spec)
    with (
        closing(Clock(enforced=not options.debug)) as clock,
        closing(Connection(url, clock)) as connection,
        WATCHDOG.watching(connection.watch),
        closing(RemoteSeat(str(url).partition("://")[2], options, connection, clock)) as seat,
    ):
        connection.require_service()
        yield seat


class RemoteSeat:
    def __init__(
        self, name: str, options: AgentOptions, connection: Connection, clock: Clock
    ) -> None:
        self.name = name
        self.hints: list[str] = []
        self.seconds = 0.0
        self._options, self._connection, self._clock = options, connection, clock
        self._game_id: str | None = None
        self._has_answered = False
        self._grid = Grid()
        self._translator = protocol.ResultTranslator()
        self._shot: Cell = (0, 0)

    def start(self) -> Grid:
        # No verdict ends a drawn game.
        self._end_game()
        self._allow(self._options.remote_clock)
        self._translator = protocol.ResultTranslator()
        self._grid = self._ask(protocol.GAMES, self._read_start)
        return self._grid

    def turn(self, shot_result: ShotResult | None, incoming: Cell | None) -> Cell:
        self._pass_on(shot_result, incoming)
        self._shot = self._ask(protocol.SHOT, protocol.read_shot)
        return self._shot

    def tell(self, shot_result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        self._pass_on(shot_result, incoming)
        if won is not None:
            self._end_game()

    def close(self) -> None:
        self._end_game()

    def _read_start(self, reply: bytes) -> Grid:
        # Kept before the grid is read, so that a game with a bad grid is deleted too.
        self._game_id = protocol.read_game_id(reply)
        return protocol.read_grid(reply, self._options.rules)

    def _pass_on(self, shot_result: ShotResult | None, incoming: Cell | None) -> None:
        if shot_result is not None:
            self._post(
                protocol.SHOT_RESULT, result=self._translator.to_protocol(self._shot, shot_result)
            )
        if incoming is not None and protocol.can_express(incoming):
            self._grid, truth = self._grid.shoot(incoming)
            cell = protocol.write_shot(incoming)
            self._ask(
                protocol.RECEIVE_SHOT, lambda reply: protocol.check_answer(reply, truth), **cell
            )

    def _ask[Answer](self, path: str, read: Callable[[bytes], Answer], **parts: object) -> Answer:
        reply = self._post(path, **parts)
        is_first, self._has_answered = not self._has_answered, True
        if is_first and reply.status in _DOWN:
            raise self._connection.unreachable(str(reply.forfeit("it began no game")))
        if reply.flaw:
            raise reply.forfeit(reply.flaw)
        try:
            return read(reply.body)
        except protocol.ProtocolError as error:
            raise reply.forfeit(str(error)) from None

    def _post(self, path: str, **parts: object) -> Reply:
        try:
            return self._connection.send("POST", path.format(id=self._game_id, **parts))
        finally:
            self.seconds = self._clock.balance

    def _end_game(self) -> None:
        game_id, self._game_id = self._game_id, None
        if game_id:
            self._allow(min(DELETE_SECONDS, self._options.remote_clock))
            with suppress(FaultError):
                self._connection.send("DELETE", protocol.GAME.format(id=game_id))

    def _allow(self, seconds: float) -> None:
        self._clock.settle()
        self._clock.reset(seconds)
