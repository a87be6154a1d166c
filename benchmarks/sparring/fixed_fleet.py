"""A density shooter that draws one random fleet and plays it in every game."""

from battlepy.player import Cell
from benchmarks.sparring.placing import lay
from samples.density import Density


class FixedFleet(Density):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.name = "Fixed Fleet"
        self.fleet: list[set[Cell]] = []

    def placeShips(self) -> None:
        if not self.fleet:
            self.placeShipsRandomly()
            self.fleet = [set(ship.locations) for ship in self.ships]
        for ship, cells in zip(self.ships, self.fleet, strict=True):
            lay(ship, cells)


Agent = FixedFleet
