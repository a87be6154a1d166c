"""Seats with no agent in them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, filterfalse
from typing import NoReturn

from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import Fault
from battlepy.game.seat import FaultError, Seat, must_reload
from battlepy.game.target import ShotResult

OFF_BOARD = (-1, -1)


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

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        return next(self._shots)

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        """A script does not listen."""


class AbsentSeat(ScriptedSeat):
    """Forfeits every game before it places a ship."""

    def __init__(self, name: str, fault: Fault) -> None:
        def forfeit() -> NoReturn:
            raise FaultError(fault)

        super().__init__(name, forfeit)


class FleetRevealingSeat:
    """Passes every call on to a seat, and shows its fleet, so that a script can aim or spare it."""

    def __init__(self, seat: Seat) -> None:
        self.fleet = Grid()
        """That of the game in hand."""
        self.turn, self.tell = seat.turn, seat.tell
        self._seat = seat

    @property
    def seconds(self) -> float:
        return self._seat.seconds

    @property
    def must_reload(self) -> bool:
        return must_reload(self._seat)

    def start(self) -> Grid:
        self.fleet = self._seat.start()
        return self.fleet


def sparing_shots(target: FleetRevealingSeat, opening: Sequence[Cell] = ()) -> Iterator[Cell]:
    """Shots that never win, and stay fresh while they can: the water, then all ship cells but one.

    They follow `opening`. The fleet is read only at the first shot, when both sides have placed.
    """
    occupied = target.fleet.occupants()
    cells = [*filterfalse(occupied.__contains__, target.fleet.rules.cells), *occupied]
    yield from opening
    yield from [cell for cell in cells if cell not in opening][:-1] or [OFF_BOARD]
