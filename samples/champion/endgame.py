"""Once few fleets remain possible, it compares shots by playing each out in every one of them.

A set of fleets is a bit mask here, with one bit for each fleet.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from math import prod

from .board import Position, cells_of
from .hypotheses import Hypotheses, Hypothesis

MAX_FLEETS = 60
MAX_ODDS = 4.0  # fleets count equally, which is wrong if one is this much likelier than another

type Ship = tuple[str | None, Position]  # the name that its hits have had, and where it lies
type Told = tuple[str | None, int]  # of a hit: the ship's name, and its size if it sank, or 0


class Endgame:
    def __init__(self, fleets: Sequence[Sequence[Ship]], hits: int) -> None:
        self._possible, self._hits = (1 << len(fleets)) - 1, hits
        self._ships_on: dict[int, dict[Ship, int]] = defaultdict(lambda: defaultdict(int))
        for number, fleet in enumerate(fleets):
            for ship in fleet:
                for cell in cells_of(ship[1].mask & ~hits):
                    self._ships_on[cell][ship] |= 1 << number
        self._fleets_on = {cell: sum(ships.values()) for cell, ships in self._ships_on.items()}
        self._known: dict[tuple[int, int], int] = {}

    def best(self, cells: Iterable[int]) -> int:
        """The first of the cells that lead to the fewest misses."""
        unhit = list(self._fleets_on)
        return min(cells, key=lambda cell: self._play(cell, self._possible, self._hits, unhit))

    def rule_out(self, cell: int) -> None:
        self._possible &= ~self._fleets_on.get(cell, 0)

    def _play(self, cell: int, fleets: int, hits: int, cells: list[int]) -> int:
        """The misses in all these fleets together, if this cell is fired at next."""
        cells = [other for other in cells if other != cell and self._fleets_on[other] & fleets]
        missed = fleets & ~self._fleets_on.get(cell, 0)
        misses = missed.bit_count() + self._play_greedily(missed, hits, cells)
        hits |= 1 << cell
        for group in self._split(cell, fleets, hits).values():
            misses += self._play_greedily(group, hits, cells)
        return misses

    def _play_greedily(self, fleets: int, hits: int, cells: list[int]) -> int:
        """The same, if every shot is at the likeliest cell."""
        if fleets.bit_count() < 2 or not cells:
            return 0
        if (fleets, hits) not in self._known:
            counts = [(self._fleets_on[cell] & fleets).bit_count() for cell in cells]
            most = max(counts)
            cell = cells[counts.index(most)]
            self._known[fleets, hits] = most and self._play(cell, fleets, hits, cells)
        return self._known[fleets, hits]

    def _split(self, cell: int, fleets: int, hits: int) -> dict[Told, int]:
        """The fleets that lie on this cell, grouped by what the referee would say of the hit."""
        groups: dict[Told, int] = {}
        for (name, position), having in self._ships_on[cell].items():
            if group := having & fleets:
                told = name, 0 if position.mask & ~hits else position.size
                groups[told] = groups.get(told, 0) | group
        return groups


def endgame_of(hypotheses: Hypotheses) -> Endgame | None:
    """None while the possible fleets are too many, or their chances too unequal."""
    if len(hypotheses.all) > MAX_FLEETS or any(len(each.unfound) > 2 for each in hypotheses.all):
        return None
    sizes = {size for each in hypotheses.all for size in each.unfound}
    places = {size: hypotheses.density.open_positions(size) for size in sizes}
    counts = (prod(len(places[size]) for size in each.unfound) for each in hypotheses.all)
    if sum(counts) > MAX_FLEETS:
        return None
    chances, fleets = [], []
    for hypothesis in hypotheses.all:
        for unfound in _unfound_ships(hypothesis, places):
            chances.append(hypothesis.chance * prod(map(hypotheses.density.share, unfound)))
            fleets.append([*hypothesis.damaged, *((None, position) for position in unfound)])
    if not fleets or max(chances) > MAX_ODDS * min(chances):
        return None
    return Endgame(fleets, hypotheses.hits)


def _unfound_ships(
    hypothesis: Hypothesis, places: dict[int, list[Position]]
) -> Iterator[tuple[Position, ...]]:
    for unfound in product(*(places[size] for size in hypothesis.unfound)):
        if not any(position.footprint & hypothesis.occupied for position in unfound) and not any(
            one.footprint & other.mask for one, other in combinations(unfound, 2)
        ):
            yield unfound
