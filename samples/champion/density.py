"""Where the ships not yet found may lie: a weight for each position that no shot has touched."""

from copy import copy
from typing import Self

from .board import Board, Position, Table

# Weights are whole numbers, so removing positions leaves exact zeros, with no rounding error.
SCALE = 1 << 26


class Density:
    """A weight for each position, with sums by size (`total`) and by cell (`by_cell`)."""

    def __init__(self, board: Board, chances: Table) -> None:
        self.board, self.prior = board, chances
        self.weights = [int(chance * SCALE) + 1 for chance in chances]
        self.total = {size: sum(self.weights[span]) for size, span in board.span.items()}
        self.by_cell = {size: [0] * len(board.points) for size in board.fleet}
        for position, weight in zip(board.positions, self.weights, strict=True):
            by_cell = self.by_cell[position.size]
            for cell in position.cells:
                by_cell[cell] += weight

    def copy(self) -> Self:
        other = copy(self)
        other.weights, other.total = self.weights.copy(), self.total.copy()
        other.by_cell = {size: by_cell.copy() for size, by_cell in self.by_cell.items()}
        return other

    def chance(self, size: int, cell: int) -> float:
        """The chance that one ship of this size, not yet found, lies on the cell."""
        return self.by_cell[size][cell] / (self.total[size] or 1)

    def share(self, position: Position) -> float:
        """The chance that one ship of its size, not yet found, lies in this position."""
        return self.weights[position.index] / (self.total[position.size] or 1)

    def isolation(self, size: int, cell: int) -> float:
        """How much likelier the cell is than the other cells of the positions through it.

        Where this is high, no other shot would rule those positions out as cheaply.
        """
        by_cell, around = self.by_cell[size], 0
        for position in self.board.through[size][cell]:
            if weight := self.weights[position.index]:
                around += weight * sum(by_cell[position.run])
        return size * by_cell[cell] ** 2 / around if around else 1.0

    def open_positions(self, size: int) -> list[Position]:
        return [position for position in self.board.of_size[size] if self.weights[position.index]]

    def rule_out(self, cell: int) -> None:
        for through in self.board.through.values():
            for position in through[cell]:
                if self.weights[position.index]:
                    self.set_weight(position, 0)

    def set_weight(self, position: Position, weight: int) -> None:
        change = weight - self.weights[position.index]
        self.weights[position.index] = weight
        self.total[position.size] += change
        by_cell = self.by_cell[position.size]
        for cell in position.cells:
            by_cell[cell] += change
