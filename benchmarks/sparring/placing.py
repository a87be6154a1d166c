"""What these opponents share: a density shooter that draws its fleet by weight."""

import random
from collections.abc import Collection

from battlepy.player import Cell
from battlepy.ship import RIGHT, UP, Ship
from samples.density import Density

type Line = frozenset[Cell]


def lay(ship: Ship, cells: Collection[Cell]) -> None:
    x, y = min(cells)
    ship.placeShip((x, y), UP if (x, y + 1) in cells else RIGHT)


class WeightedPlacer(Density):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.name = type(self).__name__
        self.linesOf = {size: self.lines(size) for _, size in self.currentGame.shipSpecs}

    def odds(self, lines: list[Line]) -> list[float]:
        """The odds of choosing each of these free lines."""
        raise NotImplementedError

    def placeShips(self) -> None:
        taken: set[Cell] = set()
        for ship in sorted(self.ships, key=lambda ship: -ship.size):
            lines = [line for line in self.linesOf[ship.size] if taken.isdisjoint(line)]
            [line] = random.choices(lines, self.odds(lines))
            lay(ship, line)
            taken |= line
