"""Open water: the positions that no shot has touched, where ships not yet found must lie."""

from copy import copy
from typing import Self

from .board import Board, Position, Table

# Weights are whole numbers, so taking positions away leaves exact zeros and no rounding dust.
CERTAIN = 1 << 26


class OpenWater:
    """A weight for each position, with running totals by size (`mass`) and by cell (`heat`)."""

    def __init__(self, board: Board, chances: Table) -> None:
        self.board, self.prior = board, chances
        self.weights = [int(chance * CERTAIN) + 1 for chance in chances]
        self.mass = {size: sum(self.weights[span]) for size, span in board.span.items()}
        self.heat = {size: [0] * len(board.points) for size in board.fleet}
        for position, weight in zip(board.positions, self.weights, strict=True):
            heat = self.heat[position.size]
            for cell in position.cells:
                heat[cell] += weight

    def fresh_copy(self) -> Self:
        other = copy(self)
        other.weights, other.mass = self.weights.copy(), self.mass.copy()
        other.heat = {size: heat.copy() for size, heat in self.heat.items()}
        return other

    def chance(self, size: int, cell: int) -> float:
        """The chance that one ship of this size, not yet found, lies on the cell."""
        return self.heat[size][cell] / (self.mass[size] or 1)

    def share(self, position: Position) -> float:
        """The chance that one ship of its size, not yet found, lies in this position."""
        return self.weights[position.index] / (self.mass[position.size] or 1)

    def open_positions(self, size: int) -> list[Position]:
        return [position for position in self.board.of_size[size] if self.weights[position.index]]

    def close(self, cell: int) -> None:
        for through in self.board.through.values():
            for position in through[cell]:
                if self.weights[position.index]:
                    self.reweigh(position, 0)

    def reweigh(self, position: Position, weight: int) -> None:
        change = weight - self.weights[position.index]
        self.weights[position.index] = weight
        self.mass[position.size] += change
        heat = self.heat[position.size]
        for cell in position.cells:
            heat[cell] += change
