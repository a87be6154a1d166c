"""Drawing a fleet whose ships do not touch, with every such fleet equally likely.

Trying ships at random until none touch is uniform, but takes 4,000 tries for a sea-battle fleet.
Here each ship takes one of the places that are still free. That alone would favour fleets whose
later ships had little choice, so a fleet is kept only with the chance `free / bound` for each ship,
where `bound` is the same for all fleets and never below `free`. Every fleet then has the chance
`1 / bound` for each ship, and a close bound leaves about 100 tries.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, reduce
from math import sqrt
from operator import or_

from battlepy.game.placements import Drawer, Placement, all_placements, surroundings


class SpacedFleets:
    """Sets of placements are bit masks, so that ruling some out is one `&`."""

    def __init__(self, width: int, height: int, sizes: Sequence[int]) -> None:
        self._width, self._height, self._sizes = width, height, sizes
        self._placements: list[Placement] = []
        self._numbers: dict[int, range] = {}
        for size in dict.fromkeys(sizes):
            start = len(self._placements)
            self._placements += all_placements(width, height, size)
            self._numbers[size] = range(start, len(self._placements))
        self._covering = [0] * (width * height)
        for number, placement in enumerate(self._placements):
            for x, y in placement.cells:
                self._covering[y * width + x] |= 1 << number
        self._still_free = cache(self._free_beside)

    def drawer(self, kept: Sequence[Placement | None]) -> Drawer:
        """Gives one try at completing `kept`, which is `None` if the try fails."""
        start = (1 << len(self._placements)) - 1
        # With a margin above and to its right, each ship has a rectangle that no other shares.
        area = (self._width + 1) * (self._height + 1)
        for placed in filter(None, kept):
            start &= self._still_free(self._numbers[len(placed.cells)][placed.number])
            area -= 2 * (len(placed.cells) + 1)
        steps = []
        missing = [ship for ship, placement in enumerate(kept) if not placement]
        for ship in sorted(missing, key=lambda ship: -self._sizes[ship]):
            size, numbers = self._sizes[ship], self._numbers[self._sizes[ship]]
            choices = (1 << numbers.stop) - (1 << numbers.start)
            bound = min((start & choices).bit_count(), _most_places(area, size))
            steps.append((ship, numbers.start, len(numbers), choices, bound))
            area -= 2 * (size + 1)
        placements, still_free = self._placements, self._still_free

        def draw(random: Callable[[], float]) -> tuple[Placement, ...] | None:
            free, chosen = start, {}
            for ship, first, count, choices, bound in steps:
                if random() * bound >= (free & choices).bit_count():
                    return None
                while not free >> (number := first + int(random() * count)) & 1:
                    pass
                free &= still_free(number)
                chosen[ship] = placements[number]
            return tuple([placement or chosen[ship] for ship, placement in enumerate(kept)])

        return draw

    def _free_beside(self, number: int) -> int:
        near = surroundings(self._placements[number], self._width, self._height)
        cells = (placements for cell, placements in enumerate(self._covering) if near >> cell & 1)
        return ~reduce(or_, cells)


spaced_fleets = lru_cache(maxsize=8)(SpacedFleets)


def _most_places(area: int, size: int) -> int:
    """No shape of this area holds a rectangle of 2 by `size + 1` in more ways.

    `n` places in `r` rows and `c` columns cover at least `n + size * r + c + size` cells, and
    `r * c >= n`, so they cover at least `(sqrt(n) + sqrt(size)) ** 2`.
    """
    one_way = int((sqrt(max(area, size)) - sqrt(size)) ** 2 + 1e-9)
    return one_way if size == 1 else 2 * one_way
