"""Whether this opponent lets its ships touch. If not, every wreck clears the water around it."""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt

from .board import Board, Position, Table, cells_of
from .water import OpenWater

KEEP = 0.99


class Contact:
    """How often one kind of contact happens, against how often chance would have it happen."""

    def __init__(self, board: Board, touching: Callable[[Position, Position], bool]) -> None:
        self.board, self.touching = board, touching
        self.seen = self.expected = 0.0

    def apply(self, wreck: Position, water: OpenWater) -> None:
        """Make the positions that touch the wreck as likely as they have proved to be."""
        if abs(self.seen - self.expected) < 2 * sqrt(self.expected + 1):
            return  # the difference may be luck
        factor = (self.seen + 0.5) / (self.expected + 0.5)
        for size in self.board.fleet:
            for position in self._around(wreck, size):
                if weight := water.weights[position.index]:
                    water.reweigh(position, int(weight * factor) + 1)

    def learn(self, wrecks: Sequence[Position], chances: Table) -> None:
        self.seen *= KEEP
        self.expected *= KEEP
        # Five ships show the habit, and the pairs of a large fleet would cost too much.
        wrecks = sorted(wrecks[:5], key=lambda wreck: -wreck.size)
        for i, wreck in enumerate(wrecks):
            for other in wrecks[i + 1 :]:
                self.seen += self.touching(wreck, other)
                self.expected += sum(chances[p.index] for p in self._around(wreck, other.size))

    def _around(self, wreck: Position, size: int) -> Iterator[Position]:
        through = self.board.through[size]
        near = dict.fromkeys(
            p for cell in cells_of(wreck.sides | wreck.corners) for p in through[cell]
        )
        return (p for p in near if not p.mask & wreck.mask and self.touching(wreck, p))


def share_a_side(one: Position, other: Position) -> bool:
    return bool(one.sides & other.mask)


def share_only_a_corner(one: Position, other: Position) -> bool:
    return bool(one.corners & other.mask) and not share_a_side(one, other)
