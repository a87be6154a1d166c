"""What a battle, a tournament or a grading is run with."""

from dataclasses import dataclass
from typing import Literal

from battlepy.entries.source import Source
from battlepy.match.match import Match
from battlepy.seats.options import AgentOptions


@dataclass(frozen=True)
class Settings:
    """All but the agents that decides a run's results."""

    command: Literal["battle", "tournament", "grading"]
    options: AgentOptions
    games: int
    """In each match."""
    seed: int
    margin: float | None = None
    """For a battle that stops once it is decided: the lead, as a share of games, that matters."""

    def match(self, first: Source, second: Source, repeat: int = 0) -> Match:
        given = (first, second), self.options, self.games, self.seed, repeat
        return Match(*given, by_lot=self.has_lot(repeat), graded=self.command == "grading")

    def has_lot(self, repeat: int) -> bool:
        """In a plain battle the user has chosen the sides. Elsewhere they must give no lead."""
        return self.command != "battle" or self.margin is not None or repeat != 0
