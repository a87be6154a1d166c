"""The human seat. It has no clock, and it holds only what the person is entitled to know."""

from collections.abc import Callable
from typing import NamedTuple

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import Reason
from battlepy.game.rules import Rules
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult, Target
from battlepy.play.cells import MoveError, cell_name

PERSON, OPPONENT = 0, 1

type Aim = Callable[[HumanSeat], Cell | None]
"""Asks the person for a shot, and waits. `None` gives the game up."""


class Shot(NamedTuple):
    side: int
    cell: Cell
    result: ShotResult
    repeated: bool
    """Whether that side had fired at this cell before."""


def names_hits(rules: Rules) -> bool:
    return not (rules.hide_ship_names or rules.name_when_sunk)


def shows_wrecks(rules: Rules) -> bool:
    """Whether a player can tell which of its hits were the ship that has sunk."""
    return names_hits(rules) or rules.no_touching


class HumanSeat:
    """One person in one game."""

    seconds = 0.0

    def __init__(self, fleet: Grid, aim: Aim) -> None:
        self.fleet = fleet
        self.shots: list[Shot] = []
        """Both sides', in order."""
        self._aim = aim
        self._own = Target(fleet)
        self._target: Cell = (0, 0)

    def start(self) -> Grid:
        return self.fleet

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        self.tell(result, incoming, None)
        target = self._aim(self)
        if target is None:
            raise FaultError.of(Reason.BAD_SHOT, "fired no more")
        self._target = target
        return target

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        if result:
            self._note(PERSON, self._target, result)
        if incoming:
            self._note(OPPONENT, incoming, self._own.fire(incoming))

    def shots_by(self, side: int) -> list[Shot]:
        return [shot for shot in self.shots if shot.side == side]

    def known_sunk(self) -> set[int | None]:
        """The enemy's ships that the person can tell have sunk."""
        rules = self.fleet.rules
        if not (shows_wrecks(rules) or rules.name_when_sunk):
            return set()
        return {s.result.ship for s in self.shots_by(PERSON) if s.result.kind is Result.SUNK}

    def require_fresh(self, cell: Cell) -> Cell:
        """Refuses a cell that the person has fired at before."""
        for shot in self.shots_by(PERSON):
            if shot.cell == cell:
                name = cell_name(cell, self.fleet.rules)
                did = "missed" if shot.result.kind is Result.MISS else "hit"
                raise MoveError(
                    f"You have fired at {name} already, and {did}. Choose another cell."
                )
        return cell

    def _note(self, side: int, cell: Cell, result: ShotResult) -> None:
        repeated = any(shot.cell == cell for shot in self.shots_by(side))
        self.shots.append(Shot(side, cell, result, repeated))
