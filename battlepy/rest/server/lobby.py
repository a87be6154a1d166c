"""The open games, and the instances of the agent that play them."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from time import monotonic
from typing import NamedTuple
from uuid import uuid4

from battlepy.common.errors import BattlePyError, LoadError
from battlepy.entries.source import FileSource
from battlepy.game.grid import Grid
from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.match.opening import AgentSeat
from battlepy.match.seeds import derive_seed
from battlepy.rest.server.game import ServedGame
from battlepy.rest.server.instance import Instance, Log
from battlepy.seats.options import AgentOptions

SWEEP_SECONDS = 1.0
CLOSING_SECONDS = 1.0


class Limits(NamedTuple):
    games: int
    """Open at once."""
    idle_seconds: float
    """Without a request, before a game or a spare instance is given up."""


class FullError(Exception):
    """No more games may be opened for now."""


class UnknownGameError(Exception):
    """No open game has this id."""


@dataclass
class _OpenGame:
    game: ServedGame
    last_used: float = field(default_factory=monotonic)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Lobby:
    """Call `load` first and `close` last. All in between belongs to one event loop."""

    def __init__(
        self, source: FileSource, options: AgentOptions, seed: int, limits: Limits, log: Log
    ) -> None:
        self.games_started = 0
        self._source, self._limits, self._log = source, limits, log
        self._options = replace(options, rules=replace(options.rules, hide_ship_names=True))
        self._seeds = (derive_seed(seed, "serve", source.id, number) for number in count())
        self._games: dict[str, _OpenGame] = {}
        self._instances: set[Instance] = set()
        self._idle: dict[Instance, float] = {}
        """Each with the time since when, the latest last."""
        self._last_fault: Fault | None = None

    def load(self) -> AgentSeat:
        """The first instance, or `LoadError`, so that a broken agent is never on offer."""
        instance = self._new_instance()
        instance.loaded.result()
        self._idle[instance] = monotonic()
        return instance.seat

    def close(self) -> None:
        """An agent that is still thinking is not waited for: the sandbox ends with the server."""
        wait([self._dismiss(instance) for instance in list(self._instances)], CLOSING_SECONDS)

    async def start_game(self) -> tuple[str, Grid]:
        instance = self._free_instance()
        try:
            await asyncio.wrap_future(instance.loaded)
            game = ServedGame(instance, self._report)
            grid = await game.start()
        except FaultError:
            self._idle[instance] = monotonic()
            raise
        except (BattlePyError, OSError) as error:
            self._dismiss(instance)
            traceback = error.traceback if isinstance(error, LoadError) else ""
            self._report(fault := Fault.of(Reason.CRASH, "it did not load", str(error), traceback))
            raise FaultError(fault) from None
        self._games[game_id := str(uuid4())] = _OpenGame(game)
        self.games_started += 1
        return game_id, grid

    @asynccontextmanager
    async def game(self, game_id: str) -> AsyncIterator[ServedGame]:
        """The game, for one request at a time."""
        opened = self._find(game_id)
        async with opened.lock:
            # It may have ended while this request waited.
            self._find(game_id)
            try:
                yield opened.game
            finally:
                opened.last_used = monotonic()

    async def end_game(self, game_id: str) -> None:
        async with self.game(game_id) as game:
            await game.end()
            del self._games[game_id]
            self._idle[game.instance] = monotonic()

    async def keep_tidy(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await asyncio.sleep(min(SWEEP_SECONDS, self._limits.idle_seconds))
            long_ago = monotonic() - self._limits.idle_seconds
            for game_id, opened in list(self._games.items()):
                if opened.last_used < long_ago and not opened.lock.locked():
                    with suppress(UnknownGameError):
                        await self.end_game(game_id)
            # The latest stays for good, with all that it has learnt.
            for instance in list(self._idle)[:-1]:
                if self._idle[instance] < long_ago:
                    del self._idle[instance]
                    self._dismiss(instance)

    def _find(self, game_id: str) -> _OpenGame:
        if game_id not in self._games:
            raise UnknownGameError(
                "no open game has this id. A game ends on DELETE, or after "
                f"{self._limits.idle_seconds:g} s without a request."
            )
        return self._games[game_id]

    def _free_instance(self) -> Instance:
        if self._idle:
            # The latest, so that games in a row all teach the same instance.
            return self._idle.popitem()[0]
        if len(self._instances) >= self._limits.games:
            raise FullError(
                f"the limit of open games, {self._limits.games}, is reached. "
                "DELETE one, or try again later."
            )
        return self._new_instance()

    def _new_instance(self) -> Instance:
        instance = Instance(self._source, self._options, next(self._seeds), self._log)
        self._instances.add(instance)
        return instance

    def _dismiss(self, instance: Instance) -> Future[None]:
        self._instances.remove(instance)
        return instance.close()

    def _report(self, fault: Fault) -> None:
        """A thousand games that fail alike show one traceback."""
        self._log(f"{self._source.spec} failed ({fault.reason}): {fault.message}")
        if not self._last_fault or fault.traceback != self._last_fault.traceback:
            for line in fault.traceback.splitlines():
                self._log(f"    {line}")
        self._last_fault = fault
