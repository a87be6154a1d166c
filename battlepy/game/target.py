"""A fleet under fire. Every shot of a game is resolved here."""

from functools import lru_cache
from typing import NamedTuple

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.rules import Rules


class ShotResult(NamedTuple):
    """What a shot did, as told to the side that fired it."""

    kind: Result
    name: str | None = None
    """The name of the ship that was hit, unless the rules hide it."""
    ship: int | None = None
    """Its fleet index. For the engine's own use: this never reaches an agent."""


MISSED = ShotResult(Result.MISS)


@lru_cache(maxsize=16)
def hit_results(rules: Rules) -> tuple[tuple[ShotResult, ShotResult], ...]:
    """For each ship, the results of a shot that hits it and of one that sinks it."""
    names = [None if rules.hide_ship_names else name for name, _ in rules.fleet]
    return tuple(
        (
            ShotResult(Result.HIT, None if rules.name_when_sunk else name, ship),
            ShotResult(Result.SUNK, name, ship),
        )
        for ship, name in enumerate(names)
    )


class Target:
    """A repeat, or a shot off the board, is a miss."""

    __slots__ = ("_afloat", "_results", "grid", "intact")

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        """As it was placed."""
        self.intact = grid.occupants()
        """The ship on each cell that has not been hit."""
        self._afloat = list(grid.rules.sizes)
        self._results = hit_results(grid.rules)

    def fire(self, shot: Cell) -> ShotResult:
        ship = self.intact.pop(shot, None)
        if ship is None:
            return MISSED
        self._afloat[ship] -= 1
        return self._results[ship][self._afloat[ship] == 0]

    def with_hits(self) -> Grid:
        return self.grid._replace(hits=frozenset(self.grid.occupants().keys() - self.intact.keys()))
