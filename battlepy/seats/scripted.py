"""Seats with no agent in them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from typing import NoReturn

from battlepy.game.berths import Cell
from battlepy.game.grid import Grid
from battlepy.game.record import Fault
from battlepy.game.seat import FaultError, Report


class ScriptedSeat:
    """`script` gives each game's fleet, and its shots, which start again when they run out."""

    seconds = 0.0

    def __init__(self, name: str, script: Callable[[], tuple[Grid, Iterable[Cell]]]) -> None:
        self.name = name
        self.hints: list[str] = []
        self._script = script
        self._shots: Iterator[Cell] = iter(())

    def start(self) -> Grid:
        grid, shots = self._script()
        self._shots = cycle(shots)
        return grid

    def turn(self, report: Report | None, incoming: Cell | None) -> Cell:
        return next(self._shots)

    def tell(self, report: Report | None, incoming: Cell | None, won: bool | None) -> None:
        """A script does not listen."""


class AbsentSeat(ScriptedSeat):
    """Forfeits every game before it places a ship."""

    def __init__(self, name: str, fault: Fault) -> None:
        def forfeit() -> NoReturn:
            raise FaultError(fault)

        super().__init__(name, forfeit)


def harmless_shots(grid: Grid) -> list[Cell]:
    """Shots that can never win, and that an agent which expects shots on the board can take."""
    return [(0, 0) if sum(grid.rules.sizes) > 1 else (-1, -1)]
