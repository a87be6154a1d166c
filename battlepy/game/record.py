"""What is kept of a game. Statistics, replays and reports are all made from records."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.target import MISSED, ShotResult, Target

SIDES = (0, 1)


class Reason(StrEnum):
    """Why an agent forfeits a game."""

    EXCEPTION = "exception"
    CLOCK = "clock"
    PLACEMENT = "placement"
    BAD_SHOT = "bad_shot"
    FORBIDDEN_MODULE = "forbidden_module"
    CRASH = "crash"
    PROTOCOL = "protocol"


@dataclass(frozen=True, slots=True)
class Fault:
    """Something that an agent did wrong. Its texts come from the agent, so they are untrusted."""

    reason: Reason
    message: str
    traceback: str = ""
    place: str = field(default="", compare=False)
    """What failed and where, without the values that differ from game to game."""
    hook: str = field(default="", compare=False)
    """The hook in which it failed, if that is known."""

    @classmethod
    def of(cls, reason: Reason, place: str, detail: str = "", traceback: str = "") -> Fault:
        return cls(reason, f"{place}: {detail}" if detail else place, traceback, place)


class Ending(StrEnum):
    SUNK = "sunk"
    FORFEIT = "forfeit"
    DRAW = "draw"


class Move(NamedTuple):
    """One shot as the referee judged it."""

    side: int
    shot: Cell
    result: Result
    ship: int | None
    """The fleet index of the ship that was hit."""
    grid: Grid
    """The grid that was fired at, after this shot."""
    repeated: bool
    """Whether that side had fired at this cell before."""


@dataclass(frozen=True, slots=True)
class GameRecord:
    """One game. Side 0 is player 1 and side 1 is player 2, whoever fired first."""

    first: int
    fleets: tuple[Grid | None, Grid | None]
    """`None` for a side that forfeited before it had placed its ships."""
    shots: tuple[Cell, ...]
    """Both sides' shots in order, starting with `first`."""
    winner: int | None
    forfeit: Fault | None = None
    """The loser's fault, if a fault decided the game."""
    late_faults: tuple[tuple[int, Fault], ...] = ()
    """`(side, fault)` for faults that came once the game was decided, and changed nothing."""
    seconds: tuple[float, float] = field(default=(0.0, 0.0), compare=False)
    explanations: tuple[bytes, bytes] = field(default=(b"", b""), compare=False, repr=False)
    """Each side's, for `read_explanations`. Only a battle that is watched or saved has any."""

    @property
    def ending(self) -> Ending:
        if self.forfeit:
            return Ending.FORFEIT
        return Ending.DRAW if self.winner is None else Ending.SUNK

    @property
    def faults(self) -> tuple[tuple[int, Fault], ...]:
        """Every `(side, fault)`, the forfeit first."""
        if self.forfeit and self.winner is not None:
            return ((1 - self.winner, self.forfeit), *self.late_faults)
        return self.late_faults

    def shots_by(self, side: int) -> tuple[Cell, ...]:
        if self._fire_again:
            return tuple([shot for shooter, shot, _ in self.results() if shooter == side])
        return self.shots[turns_of(side, self.first)]

    def results(self) -> Iterator[tuple[int, Cell, ShotResult]]:
        """For each shot: who fired it, where, and what it did."""
        targets = [Target(grid) for grid in self.fleets if grid]
        side, fire_again = self.first, self._fire_again
        for shot in self.shots:
            result = targets[1 - side].fire(shot)
            yield side, shot, result
            if result is MISSED or not fire_again:
                side = 1 - side

    def moves(self) -> Iterator[Move]:
        """The same, with the grid that each shot leaves."""
        grids = [grid for grid in self.fleets if grid]
        fired = set()
        for side, shot, result in self.results():
            grid = grids[1 - side]
            if result is not MISSED:
                grid = grids[1 - side] = grid._replace(hits=grid.hits | {shot})
            yield Move(side, shot, result.kind, result.ship, grid, (side, shot) in fired)
            fired.add((side, shot))

    @property
    def _fire_again(self) -> bool:
        return self.fleets[0] is not None and self.fleets[0].rules.fire_again


def turns_of(side: int, first: int) -> slice:
    """Which shots this side fired, unless a hit earns another. It needs no record."""
    return slice(side != first, None, 2)
