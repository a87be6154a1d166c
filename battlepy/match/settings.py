"""What a battle or a tournament is run with."""

from dataclasses import dataclass
from typing import Literal

from battlepy.entries.source import Source
from battlepy.match.match import Match
from battlepy.seats.options import AgentOptions


@dataclass(frozen=True)
class Settings:
    """All but the agents that decides a run's results."""

    command: Literal["battle", "tournament"]
    options: AgentOptions
    games: int
    seed: int
    margin: float | None = None
    """For a battle that stops once it is decided: the lead, as a share of games, that matters."""

    def match(self, first: Source, second: Source) -> Match:
        # In a battle the user has chosen the sides. In a tournament the alphabet has.
        by_lot = self.command == "tournament"
        return Match((first, second), self.options, self.games, self.seed, by_lot=by_lot)
