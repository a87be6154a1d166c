"""What every format does, and the formats that need no results to do it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from battlepy.match.lineup import MatchKey
from battlepy.match.rounds import Format, Round
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import Tally

type Results = Mapping[MatchKey, Tally]


class Pairer(Protocol):
    def next_round(self, played: Sequence[Round], results: Results) -> Round | None:
        """`played` holds its own rounds, all finished. It gives `None` once they are enough."""


class OneRound(NamedTuple):
    """A round robin or a gauntlet."""

    format: Format

    def next_round(self, played: Sequence[Round], results: Results) -> Round | None:
        return None if played else Round(self.format)


def by_lot(agents: Iterable[str], seed: int, *purpose: str) -> list[str]:
    return sorted(agents, key=lambda agent: derive_seed(seed, "lot", agent, *purpose))
