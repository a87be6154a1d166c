"""What a battle or a tournament is run with, and by whom."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple
from unicodedata import normalize

from battlepy.entries.source import Source
from battlepy.game.rules import format_fleet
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
        return Match((first, second), self.options, self.games, self.seed)

    def as_options(self) -> dict[str, object]:
        """By the option that sets each."""
        rules = self.options.rules
        return {
            "--seed": self.seed,
            "--games": self.games,
            "--until-decided": self.margin is not None,
            "--margin": self.margin and round(100 * self.margin, 9),
            "--board": rules.board,
            "--fleet": format_fleet(rules.fleet),
            "--clock": rules.clock,
            "--hide-ship-names": rules.hide_ship_names,
            "--trust": self.options.trust,
            "--debug": self.options.debug,
            "--memory": self.options.memory,
            "--remote-clock": self.options.remote_clock,
        }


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


def labels(names: Mapping[str, str]) -> dict[str, str]:
    """From names by spec: what to call each agent, so that no two can be mixed up."""
    shown = dict(names)
    # Again and again, because one agent's name may be another's label.
    while True:
        uses = Counter(map(normalised_name, shown.values()))
        clashing = [
            a for a in shown if uses[normalised_name(shown[a])] > 1 and shown[a] == names[a]
        ]
        if not clashing:
            return shown
        shown |= {agent: f"{names[agent]} ({agent})" for agent in clashing}


def normalised_name(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
