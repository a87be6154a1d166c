"""The solo game: a person fires at a hidden fleet, and may miss only so often."""

from collections.abc import Callable
from random import Random

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.referee import Referee
from battlepy.game.rules import Rules
from battlepy.play.human_seat import PERSON, HumanSeat
from battlepy.seats.scripted import OFF_BOARD, ScriptedSeat

SOLO_RULES = Rules(
    fleet=(("carrier", 5), ("battleship", 4), ("cruiser", 3), ("submarine", 3), ("destroyer", 2))
)
DEFAULT_MISSES = 20
MAX_MISSES = 1000
"""Well inside the referee's limit on shots, so that no game is drawn."""


class SoloGame:
    """`aim` asks the person for a shot. `None` gives the game up."""

    def __init__(
        self, generator: Random, max_misses: int, aim: Callable[[SoloGame], Cell | None]
    ) -> None:
        self.fleet = Grid.random(generator, SOLO_RULES)
        self._max_misses = max_misses
        # The person has no ships, and the hidden fleet fires only into the blue.
        self.seat = HumanSeat(Grid(SOLO_RULES), lambda _: aim(self) if self.misses_left else None)
        self._target = ScriptedSeat("the fleet", lambda: (self.fleet, [OFF_BOARD]))

    @property
    def misses_left(self) -> int:
        shots = self.seat.shots_by(PERSON)
        return self._max_misses - sum(shot.result.kind is Result.MISS for shot in shots)

    def play(self) -> bool:
        """Whether the person sank the fleet."""
        return Referee(SOLO_RULES, (self.seat, self._target)).play(PERSON).winner == PERSON
