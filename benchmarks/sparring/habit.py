"""A quick shooter that draws one random fleet and keeps it for the match."""

from battlepy.player import Cell
from benchmarks.sparring.placing import lay
from samples.hunt_target import HuntTarget


class Habit(HuntTarget):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Habit"
        self.fleet: list[set[Cell]] = []

    def placeShips(self) -> None:
        if not self.fleet:
            self.placeShipsRandomly()
            self.fleet = [set(ship.locations) for ship in self.ships]
        for ship, cells in zip(self.ships, self.fleet, strict=True):
            lay(ship, cells)


Agent = Habit
