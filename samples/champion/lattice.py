"""A ship of n cells crosses every nth diagonal, so a search of those diagonals cannot miss it."""

from collections.abc import Sequence
from itertools import compress, product

from .board import Board

BONUS = 1.25


class Lattices:
    def __init__(self, board: Board) -> None:
        self._cells = {
            size: [
                [cell for cell, (x, y) in enumerate(board.points) if (x + slope * y) % size == at]
                for slope, at in product((1, -1) if size > 2 else (1,), range(size))
            ]
            for size in board.fleet
        }

    def favour(self, scores: list[float], size: int, density: Sequence[int]) -> None:
        """Raise the scores on the lattices that have the fewest cells left to try for this ship."""
        lattices = [
            list(compress(cells, map(density.__getitem__, cells))) for cells in self._cells[size]
        ]
        fewest = min(map(len, lattices))
        for cell in {cell for cells in lattices if len(cells) == fewest for cell in cells}:
            scores[cell] *= BONUS
