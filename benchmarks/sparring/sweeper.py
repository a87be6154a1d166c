"""Hunts on a checkerboard, row by row from the bottom left. Its own fleets are uniform."""

from battlepy.player import Cell
from benchmarks.sparring.ordered import OrderedHunter


class Sweeper(OrderedHunter):
    def rank(self, cell: Cell) -> tuple[float, ...]:
        x, y = cell
        return y, x


Agent = Sweeper
