"""A density shooter that draws one random fleet and plays it in every game."""

import random

from battlepy.player import Cell
from benchmarks.sparring.placing import lay
from samples.density import Density


class FixedFleet(Density):
    """With a number as its argstring, it keeps that many fleets and picks one for each game."""

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.name = "Fixed Fleet"
        self.count = int(kwargs.get("argstring") or 1)
        self.fleets: list[list[set[Cell]]] = []

    def placeShips(self) -> None:
        while len(self.fleets) < self.count:
            self.placeShipsRandomly()
            self.fleets.append([set(ship.locations) for ship in self.ships])
        for ship, cells in zip(self.ships, random.choice(self.fleets), strict=True):
            lay(ship, cells)


Agent = FixedFleet
