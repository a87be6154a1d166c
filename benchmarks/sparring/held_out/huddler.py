"""A density shooter that gathers its ships loosely round one corner, a new one each game."""

import random
from math import dist, exp

from benchmarks.sparring.placing import Line, WeightedPlacer

PULL = 0.5  # for each cell of distance from the corner


class Huddler(WeightedPlacer):
    def newGame(self) -> None:
        super().newGame()
        self.corner = tuple(random.choice([0, n - 1]) for n in (self.boardWidth, self.boardHeight))

    def odds(self, lines: list[Line]) -> list[float]:
        return [exp(-PULL * min(dist(cell, self.corner) for cell in line)) for line in lines]


Agent = Huddler
