"""Learns whether this opponent lets its ships touch. If not, no ship lies beside a sunk one."""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt

from .board import Board, Position, Table, cells_of
from .density import Density

DECAY = 0.99


class Contact:
    """How often one kind of contact happens, and how often it would happen by chance."""

    def __init__(self, board: Board, touching: Callable[[Position, Position], bool]) -> None:
        self.board, self.touching = board, touching
        self.seen = self.expected = 0.0

    def apply(self, ship: Position, density: Density) -> None:
        """Make the positions that touch a sunk ship as likely as they have proved to be."""
        if abs(self.seen - self.expected) < 2 * sqrt(self.expected + 1):
            return  # the difference may be luck
        factor = (self.seen + 0.5) / (self.expected + 0.5)
        for size in self.board.fleet:
            for position in self._around(ship, size):
                if weight := density.weights[position.index]:
                    density.set_weight(position, int(weight * factor) + 1)

    def learn(self, ships: Sequence[Position], chances: Table) -> None:
        self.seen *= DECAY
        self.expected *= DECAY
        # Five ships are enough, and all the pairs of a large fleet would take too long.
        ships = sorted(ships[:5], key=lambda ship: -ship.size)
        for i, ship in enumerate(ships):
            for other in ships[i + 1 :]:
                self.seen += self.touching(ship, other)
                self.expected += sum(chances[p.index] for p in self._around(ship, other.size))

    def _around(self, ship: Position, size: int) -> Iterator[Position]:
        through = self.board.through[size]
        near = dict.fromkeys(
            p for cell in cells_of(ship.sides | ship.corners) for p in through[cell]
        )
        return (p for p in near if not p.mask & ship.mask and self.touching(ship, p))


def share_a_side(one: Position, other: Position) -> bool:
    return bool(one.sides & other.mask)


def share_only_a_corner(one: Position, other: Position) -> bool:
    return bool(one.corners & other.mask) and not share_a_side(one, other)
