"""One served game: it turns the protocol's requests into calls on a seat."""

from collections.abc import Callable
from contextlib import suppress

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.game.target import MISSED, ShotResult
from battlepy.rest import protocol
from battlepy.rest.server.instance import Instance

OPENING_TRIES = 100


class OutOfOrderError(Exception):
    """A request that the state of its game rules out."""


class ServedGame:
    """Await one method at a time. Each raises `FaultError` once the agent has failed, but `end`.

    News waits for the agent's next turn, so two requests in three never leave the event loop.
    """

    def __init__(self, instance: Instance, on_fault: Callable[[Fault], None]) -> None:
        self.instance = instance
        self._seat = instance.seat
        self._on_fault = on_fault
        self._grid = Grid()
        self._translator = protocol.ResultTranslator()
        self._shot_result: ShotResult | None = None
        self._incoming: Cell | None = None
        self._last_shot: Cell | None = None
        self._awaits_result = False
        self._shot_is_the_agents = False
        self._agent_is_done = False
        self._fault: Fault | None = None

    async def start(self) -> Grid:
        self._grid = await self._call(self._seat.start)
        return self._grid

    async def fire(self) -> Cell:
        self._require_no_fault()
        if self._awaits_result:
            # An agent counts on a result for each shot, and this one is not known to have hit.
            await self.hear_result(Result.MISS)
        self._last_shot = await self._next_shot()
        self._awaits_result = True
        return self._last_shot

    async def hear_result(self, result: Result) -> None:
        self._require_no_fault()
        if not (self._awaits_result and self._last_shot):
            raise OutOfOrderError("no shot awaits a result. Ask for a shot first.")
        self._awaits_result = False
        if self._shot_is_the_agents:
            self._shot_result = self._translator.from_protocol(self._last_shot, result)
            if self._translator.all_sunk:
                await self._conclude(won=True)

    async def receive(self, shot: Cell) -> Result:
        self._require_no_fault()
        if self._incoming and not self._agent_is_done:
            await self._call(self._seat.tell, *self._take_news(), None)
        self._incoming = shot
        self._grid, result = self._grid.shoot(shot)
        if self._grid.all_sunk:
            await self._conclude(won=False)
        return result

    async def end(self) -> None:
        """Where the shots show no winner, the agent hears the last news and no verdict."""
        await self._conclude(won=None)

    async def _next_shot(self) -> Cell:
        """A shot off the board wastes a turn. In the protocol, a repeat is what does that."""
        self._shot_is_the_agents = False
        if self._agent_is_done:
            return self._last_shot or self._grid.rules.cells[0]
        for _ in range(OPENING_TRIES):
            shot = await self._call(self._seat.turn, *self._take_news())
            if protocol.can_express(shot):
                self._shot_is_the_agents = True
                return shot
            self._shot_result = MISSED
            if self._last_shot:
                return self._last_shot
        message = f"its first {OPENING_TRIES} shots were off the board, the last at {shot}"
        raise await self._fail(FaultError.of(Reason.BAD_SHOT, message))

    def _take_news(self) -> tuple[ShotResult | None, Cell | None]:
        news = self._shot_result, self._incoming
        self._shot_result = self._incoming = None
        return news

    async def _conclude(self, *, won: bool | None) -> None:
        """The game is decided, so a fault from here on is reported and changes no reply."""
        if self._agent_is_done:
            return
        self._agent_is_done = True
        try:
            await self.instance.call(self._seat.tell, *self._take_news(), won)
        except FaultError as error:
            self._on_fault(error.fault)
            if won is not None and not error.in_verdict:
                with suppress(FaultError):
                    await self.instance.call(self._seat.tell, None, None, won)

    async def _call[*Arguments, Answer](
        self, step: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        try:
            return await self.instance.call(step, *arguments)
        except FaultError as error:
            raise await self._fail(error) from None

    async def _fail(self, error: FaultError) -> FaultError:
        self._fault = error.fault
        self._on_fault(error.fault)
        self._take_news()
        await self._conclude(won=False)
        return error

    def _require_no_fault(self) -> None:
        if self._fault:
            raise FaultError(self._fault)
