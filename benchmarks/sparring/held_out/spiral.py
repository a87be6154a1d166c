"""Hunts on a checkerboard, in rings from the middle outwards. Its own fleets are uniform."""

from math import atan2

from battlepy.player import Cell
from benchmarks.sparring.ordered import OrderedHunter


class Spiral(OrderedHunter):
    def rank(self, cell: Cell) -> tuple[float, ...]:
        dx, dy = cell[0] - (self.boardWidth - 1) / 2, cell[1] - (self.boardHeight - 1) / 2
        return max(abs(dx), abs(dy)), atan2(dy, dx)


Agent = Spiral
