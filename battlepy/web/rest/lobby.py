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

from battlepy.agents.source import LoadError, PythonSource
from battlepy.contest.match import derive_seed
from battlepy.game.errors import BattlePyError
from battlepy.game.grid import Grid
from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.seats.opening import AgentSeat
from battlepy.seats.terms import Terms
from battlepy.web.rest.game import ServedGame
from battlepy.web.rest.instance import Instance, Log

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
class _Table:
    game: ServedGame
    last_used: float = field(default_factory=monotonic)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Lobby:
    """Call `load` first and `close` last. All in between belongs to one event loop."""

    def __init__(
        self, source: PythonSource, terms: Terms, seed: int, limits: Limits, log: Log
    ) -> None:
        self.games_started = 0
        self._source, self._limits, self._log = source, limits, log
        self._terms = replace(terms, rules=replace(terms.rules, hide_ship_names=True))
        self._seeds = (derive_seed(seed, "serve", source.spec, number) for number in count())
        self._tables: dict[str, _Table] = {}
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
            self._report(fault := Fault(Reason.CRASH, f"it did not load: {error}", traceback))
            raise FaultError(fault) from None
        self._tables[game_id := str(uuid4())] = _Table(game)
        self.games_started += 1
        return game_id, grid

    @asynccontextmanager
    async def game(self, game_id: str) -> AsyncIterator[ServedGame]:
        """The game, for one request at a time."""
        table = self._table(game_id)
        async with table.lock:
            # It may have ended while this request waited.
            self._table(game_id)
            try:
                yield table.game
            finally:
                table.last_used = monotonic()

    async def end_game(self, game_id: str) -> None:
        async with self.game(game_id) as game:
            await game.end()
            del self._tables[game_id]
            self._idle[game.instance] = monotonic()

    async def keep_tidy(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await asyncio.sleep(min(SWEEP_SECONDS, self._limits.idle_seconds))
            long_ago = monotonic() - self._limits.idle_seconds
            for game_id, table in list(self._tables.items()):
                if table.last_used < long_ago and not table.lock.locked():
                    with suppress(UnknownGameError):
                        await self.end_game(game_id)
            # The latest stays for good, with all that it has learnt.
            for instance in list(self._idle)[:-1]:
                if self._idle[instance] < long_ago:
                    del self._idle[instance]
                    self._dismiss(instance)

    def _table(self, game_id: str) -> _Table:
        if game_id not in self._tables:
            raise UnknownGameError(
                "no open game has this id. A game ends on DELETE, or after "
                f"{self._limits.idle_seconds:g} s without a request."
            )
        return self._tables[game_id]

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
        instance = Instance(self._source, self._terms, next(self._seeds), self._log)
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
