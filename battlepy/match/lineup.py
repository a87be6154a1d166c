"""Who is in a run, and which matches they have to play."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise, product
from typing import NamedTuple

from battlepy.entries.origin import Origin
from battlepy.entries.source import Person, Source
from battlepy.match.rounds import KNOCKOUT, Format, Round

BASELINE_MARK = " (baseline)"
"""In a grading, it ends a baseline's id and spec."""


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
"""Both ids, and which of their separate matches it is: from 0, or `KNOCKOUT`."""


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
    gauntlet: tuple[str, ...] = ()
    """In a gauntlet, the ids of those who play all the others, and not each other."""
    people: dict[str, Person] = field(default_factory=dict)
    """By spec, for entries from a course's export."""
    is_battle: bool = False
    """If so, the entrants are player 1 and player 2."""
    repeats: int = 1
    """Separate matches for each pair."""
    baselines: list[str] = field(default_factory=list)
    """In a grading, the ids of those that each of the others meets, and meets alone."""
    origin: Origin = field(default_factory=Origin)
    format: Format = Format.ROUND_ROBIN
    swiss_rounds: int = 0
    finals: int = 0
    """How many go on to a knockout."""
    rounds: tuple[Round, ...] = field(default=(), compare=False)
    """Those that have been paired so far."""

    def pairings(self) -> list[Pairing]:
        """A tournament's sides follow from the ids, so the order of entrants changes no game."""
        if self.baselines:
            baselines = [e for e in self.entrants if e.agent in self.baselines]
            return list(product((e for e in self.entrants if e not in baselines), baselines))
        return [
            (first, second)
            for first, second in combinations(self._in_order(self.entrants), 2)
            if self._meet(first.agent, second.agent)
        ]

    @property
    def match_count(self) -> int:
        ranked = self.ranked_match_count
        return ranked and ranked + max(self.finals - 1, 0)

    @property
    def ranked_match_count(self) -> int:
        """Without the finals."""
        size, runners = len(self.entrants), len(self.gauntlet or self.baselines)
        if self.format is Format.KNOCKOUT:
            return max(size - 1, 0)
        if self.format is Format.SWISS:
            return self.repeats * self.swiss_rounds * (size // 2)
        return self.repeats * (runners * (size - runners) if runners else size * (size - 1) // 2)

    @property
    def contest(self) -> tuple[object, ...]:
        """All that decides its standings: not the finals, nor where the entries lie."""
        entrants = [(e.agent, e.fingerprint, e.file) for e in self.entrants]
        return entrants, self.format, self.gauntlet, self.swiss_rounds, self.repeats

    def is_ranked(self, repeat: int) -> bool:
        """Whether such a match counts in the standings, as one of the finals does not."""
        return repeat != KNOCKOUT or self.format is Format.KNOCKOUT

    def rounds_of(self, format: Format) -> list[Round]:
        return [round for round in self.rounds if round.format is format]

    def matches(self) -> Iterator[PlannedMatch]:
        """Each entrant is probed against its neighbours in the lineup, or against the gauntlet."""
        pairings = self.pairings()
        neighbours = dict(pairwise(entrant.agent for entrant in self._in_order(self.entrants)))
        for pairing in pairings:
            is_next = neighbours.get(pairing[0].agent) == pairing[1].agent
            yield PlannedMatch(pairing, 0, is_next or bool(self.gauntlet or self.baselines))
        for repeat in range(1, self.repeats):
            yield from (PlannedMatch(pairing, repeat) for pairing in pairings)

    def matches_in(self, round: Round) -> Iterator[PlannedMatch]:
        """Each entrant is probed in the first round that it plays, unless that is a final."""
        if round.format.is_fixed:
            yield from self.matches()
            return
        by_id, first = {entrant.agent: entrant for entrant in self.entrants}, self.rounds[0]
        probed = by_id if round is first else first.byes if round is self.rounds[1] else ()
        for repeat in self._repeats_in(round):
            for one, two in round.meetings:
                probe = repeat <= 0 and self.is_ranked(repeat) and (one in probed or two in probed)
                yield PlannedMatch((by_id[one], by_id[two]), repeat, probe)

    def has_match(self, pairing: Pairing, repeat: int) -> bool:
        """Whether two of its entrants are to play this match, in the rounds so far."""
        agents = [entrant.agent for entrant in pairing]
        if self.is_battle:
            return repeat < self.repeats and agents == [entrant.agent for entrant in self.entrants]
        if repeat == KNOCKOUT or not self.format.is_fixed:
            return self.key(pairing, repeat) in self._paired
        return repeat < self.repeats and agents[0] != agents[1] and self._meet(*agents)

    def key(self, pairing: Pairing, repeat: int = 0) -> MatchKey:
        first, second = self._in_order(pairing)
        return first.agent, second.agent, repeat

    @cached_property
    def _paired(self) -> set[MatchKey]:
        return {
            (*meeting, repeat)
            for round in self.rounds
            for meeting in round.meetings
            for repeat in self._repeats_in(round)
        }

    def _repeats_in(self, round: Round) -> Iterable[int]:
        return [KNOCKOUT] if round.format is Format.KNOCKOUT else range(self.repeats)

    def _meet(self, one: str, two: str) -> bool:
        return not self.gauntlet or (one in self.gauntlet) != (two in self.gauntlet)

    def _in_order(self, entrants: Iterable[Entrant]) -> list[Entrant]:
        if self.is_battle:
            return list(entrants)
        return sorted(entrants, key=lambda e: (e.agent in self.baselines, e.agent))
