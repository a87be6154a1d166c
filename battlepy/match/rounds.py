"""The kinds of tournament, and the rounds that they are played in."""

from enum import StrEnum
from typing import NamedTuple

KNOCKOUT = -1
"""The `repeat` of a knockout match. It gives it other seeds than the pair's earlier matches had."""


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    GAUNTLET = "gauntlet"
    SWISS = "swiss"
    KNOCKOUT = "knockout"

    @property
    def is_fixed(self) -> bool:
        """Whether the lineup alone says who plays whom."""
        return self in (Format.ROUND_ROBIN, Format.GAUNTLET)


type Pair = tuple[str, str | None]
"""Two ids, or one and `None` for a bye."""


class Round(NamedTuple):
    format: Format
    pairs: tuple[Pair, ...] = ()
    """A knockout's are in the order of its bracket. A fixed format lists none."""

    @property
    def meetings(self) -> list[tuple[str, str]]:
        """Its pairs without the byes, each with its ids in the order of their sides."""
        return [(min(one, two), max(one, two)) for one, two in self.pairs if two is not None]

    @property
    def byes(self) -> list[str]:
        return [one for one, two in self.pairs if two is None]
