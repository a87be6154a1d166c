"""Who is in a tournament, and which matches they have to play."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple


class Entrant(NamedTuple):
    agent: str
    """Its spec."""
    name: str
    fingerprint: str
    """Changes when its code does."""


type Pairing = tuple[Entrant, Entrant]
type MatchKey = tuple[str, str, str, str]


def key_of(pairing: Pairing) -> MatchKey:
    """Under the same settings, matches with the same key are the same match."""
    return pairing[0].agent, pairing[0].fingerprint, pairing[1].agent, pairing[1].fingerprint


@dataclass(frozen=True)
class Lineup:
    """Who is in a tournament."""

    entrants: tuple[Entrant, ...]
    disqualified: dict[str, str] = field(default_factory=dict)
    """The reason, by spec."""
    gauntlet: str | None = None
    """The spec of the one who plays all the others, if this is no round robin."""

    def pairings(self) -> list[Pairing]:
        """Sides follow from the specs, so the order of entrants changes no game."""
        return [
            (first, second)
            for first, second in combinations(sorted(self.entrants), 2)
            if self.gauntlet in (None, first.agent, second.agent)
        ]
