"""Who is in a run, and which matches they have to play."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise, product
from typing import NamedTuple

from battlepy.entries.origin import Origin
from battlepy.entries.source import Person, Source


class Entrant(NamedTuple):
    agent: str
    """Its id."""
    name: str
    fingerprint: str
    """Changes when its files do."""
    spec: str = ""
    """As it was given in this run, argstring included."""
    argstring: str | None = None
    file: str | None = None
    """The one that plays: empty for a URL, and `None` where format 1 did not save it."""
    folder: str = ""
    """Where its files lay."""

    @classmethod
    def of(cls, source: Source, name: str) -> Entrant:
        given = source.spec, source.argstring, source.file, source.original
        return cls(source.id, name, source.fingerprint, *given)


type Pairing = tuple[Entrant, Entrant]
type MatchKey = tuple[str, str, int]
"""Both ids, and which of their separate matches it is, from 0."""


class PlannedMatch(NamedTuple):
    pairing: Pairing
    repeat: int = 0
    probe: bool = False
    """Whether to find out from it if its agents keep anything between games."""

    @property
    def key(self) -> MatchKey:
        return self.pairing[0].agent, self.pairing[1].agent, self.repeat


@dataclass(frozen=True)
class Lineup:
    entrants: tuple[Entrant, ...]
    disqualified: dict[str, str] = field(default_factory=dict)
    """The reason, by spec."""
    gauntlet: str | None = None
    """The id of the one who plays all the others, if this is no round robin."""
    people: dict[str, Person] = field(default_factory=dict)
    """By spec, for entries from a course's export."""
    is_battle: bool = False
    """If so, the entrants are player 1 and player 2."""
    repeats: int = 1
    """Separate matches for each pair."""
    baselines: list[str] = field(default_factory=list)
    """In a grading, the ids of those that each of the others meets, and meets alone."""
    origin: Origin = field(default_factory=Origin)

    def pairings(self) -> list[Pairing]:
        """A tournament's sides follow from the ids, so the order of entrants changes no game."""
        if self.baselines:
            baselines = [e for e in self.entrants if e.agent in self.baselines]
            return list(product((e for e in self.entrants if e not in baselines), baselines))
        return [
            (first, second)
            for first, second in combinations(self._in_order(self.entrants), 2)
            if self.gauntlet in (None, first.agent, second.agent)
        ]

    @property
    def match_count(self) -> int:
        if self.baselines:
            return self.repeats * len(self.pairings())
        others = max(len(self.entrants) - 1, 0)
        return self.repeats * (others if self.gauntlet else others * (others + 1) // 2)

    def matches(self) -> Iterator[PlannedMatch]:
        """Each entrant is probed against its neighbours in the lineup, or against the gauntlet."""
        pairings = self.pairings()
        neighbours = dict(pairwise(entrant.agent for entrant in self._in_order(self.entrants)))
        for pairing in pairings:
            is_next = neighbours.get(pairing[0].agent) == pairing[1].agent
            yield PlannedMatch(pairing, 0, is_next or bool(self.gauntlet or self.baselines))
        for repeat in range(1, self.repeats):
            yield from (PlannedMatch(pairing, repeat) for pairing in pairings)

    def has_match(self, pairing: Pairing, repeat: int) -> bool:
        """Whether two of its entrants are to play this match."""
        agents = [entrant.agent for entrant in pairing]
        if self.is_battle:
            return repeat < self.repeats and agents == [entrant.agent for entrant in self.entrants]
        return repeat < self.repeats and agents[0] != agents[1] and self.gauntlet in (None, *agents)

    def key(self, pairing: Pairing, repeat: int = 0) -> MatchKey:
        first, second = self._in_order(pairing)
        return first.agent, second.agent, repeat

    def _in_order(self, entrants: Iterable[Entrant]) -> list[Entrant]:
        if self.is_battle:
            return list(entrants)
        return sorted(entrants, key=lambda e: (e.agent in self.baselines, e.agent))
