"""What is kept of a game. Statistics, replays and reports are all made from records."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell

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


class Fault(NamedTuple):
    """Something that an agent did wrong. Its texts come from the agent, so they are untrusted."""

    reason: Reason
    message: str
    traceback: str = ""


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


@dataclass(frozen=True, slots=True)
class GameRecord:
    """One game. Side 0 is player 1 and side 1 is player 2, whoever fired first."""

    first: int
    fleets: tuple[Grid | None, Grid | None]
    """`None` for a side that forfeited before it had placed its ships."""
    shots: tuple[Cell, ...]
    """Both sides' shots in turn, starting with `first`."""
    winner: int | None
    forfeit: Fault | None = None
    """The loser's fault, if a fault decided the game."""
    late_faults: tuple[tuple[int, Fault], ...] = ()
    """`(side, fault)` for faults that came once the game was decided, and changed nothing."""
    seconds: tuple[float, float] = field(default=(0.0, 0.0), compare=False)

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
        return self.shots[side != self.first :: 2]

    def moves(self) -> Iterator[Move]:
        """Plays the game through again on its grids."""
        grids = [grid for grid in self.fleets if grid is not None]
        for turn, shot in enumerate(self.shots):
            side = (self.first + turn) % 2
            move = judge(side, shot, grids[1 - side])
            grids[1 - side] = move.grid
            yield move


def judge(side: int, shot: Cell, target: Grid) -> Move:
    """Fires at a grid by the referee's rule: a repeat, or a shot off the board, is a miss."""
    ship = target.ship_at(shot)
    if ship is None or shot in target.hits:
        return Move(side, shot, Result.MISS, None, target)
    after, result = target.shoot(shot)
    return Move(side, shot, result, ship, after)
