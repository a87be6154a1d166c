"""Shoots like `hunt_target`, and lays each ship across a row of its own."""

import random

from battlepy.ship import RIGHT
from samples.hunt_target import HuntTarget


class Rower(HuntTarget):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Rower"

    def placeShips(self) -> None:
        rows = random.sample(range(self.boardHeight), len(self.ships))
        for ship, y in zip(self.ships, rows, strict=True):
            ship.placeShip((random.randint(0, self.boardWidth - ship.size), y), RIGHT)


Agent = Rower
