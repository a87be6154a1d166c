"""The kind of tournament that the organiser asked for."""

from dataclasses import replace
from typing import NamedTuple

from battlepy.match.lineup import Lineup
from battlepy.match.rounds import Format
from battlepy.tournament.formats.swiss import default_rounds, most_rounds


class Plan(NamedTuple):
    format: Format = Format.ROUND_ROBIN
    repeats: int = 1
    rounds: int | None = None
    """Of a Swiss, if they were given."""
    finals: int = 0

    def fitted(self, lineup: Lineup) -> Lineup:
        """The lineup under this plan, which is cut down if too few were admitted for it."""
        size, rounds = len(lineup.entrants), 0
        if self.format is Format.SWISS and size > 1:
            rounds = min(self.rounds or default_rounds(size), most_rounds(size))
        finals = min(self.finals, size)
        return replace(
            lineup, format=self.format, repeats=self.repeats, swiss_rounds=rounds, finals=finals
        )
