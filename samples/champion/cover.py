"""A cover is a set of cells that meets every position left to a ship, so it cannot miss that ship.

A search that keeps to a smallest cover wastes no shot in the worst case.
"""

from collections.abc import Sequence
from itertools import compress, product

from .board import Board

# A cell that is this much less likely than the average to hold the ship is not worth covering.
NEGLIGIBLE = 0.1


class Covers:
    def __init__(self, board: Board) -> None:
        self.board = board
        # A ship of n cells crosses every nth diagonal. Each such lattice is a cover.
        self._lattices = {
            size: [
                {cell for cell, (x, y) in enumerate(board.points) if (x + slope * y) % size == at}
                for slope, at in product((1, -1), range(size))
            ]
            for size in board.fleet
        }
        self._mate: dict[int, int] = {}

    def cells(self, size: int, density: Sequence[int]) -> set[int]:
        """The cells that are in any of the smallest covers that it finds for this ship."""
        least = int(NEGLIGIBLE * sum(density) / len(density))
        live = set(compress(range(len(density)), map(least.__lt__, density)))
        if size == 2:
            return live - self._spared_by_a_matching(live)
        covers = [lattice & live for lattice in self._lattices[size]]
        fewest = min(map(len, covers))
        return set[int]().union(*(cover for cover in covers if len(cover) == fewest))

    def _spared_by_a_matching(self, live: set[int]) -> set[int]:
        """The cells that some largest matching of neighbours leaves single.

        For a ship of two cells the answer is exact: by König's theorem, these are the cells that
        are in no smallest cover. The last shot's matching is repaired, which is quick.
        """
        mate, beside = self._mate, self.board.beside
        for cell in mate.keys() - live:
            if cell in mate:
                del mate[mate.pop(cell)]
        reached: set[int] = set()

        def augment(cell: int) -> bool:
            reached.add(cell)
            for other in beside[cell]:
                if other in live and (
                    other not in mate or (mate[other] not in reached and augment(mate[other]))
                ):
                    mate[cell], mate[other] = other, cell
                    return True
            return False

        while sum(cell not in mate and augment(cell) for cell in sorted(live - mate.keys())):
            reached.clear()
        return reached
