"""Shoots like `hunt_target`, and plays the least fired at of a few random fleets."""

from collections import Counter

from battlepy.player import Cell
from benchmarks.sparring.placing import lay
from samples.hunt_target import HuntTarget

TRIES = 10


class ShotCounter(HuntTarget):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Shot Counter"
        self.shotsAt = Counter[Cell]()

    def opponentShot(self, shot: Cell) -> None:
        self.shotsAt[shot] += 1

    def placeShips(self) -> None:
        fleets = []
        for _ in range(TRIES):
            self.placeShipsRandomly()
            fleets.append([set(ship.locations) for ship in self.ships])
        best = min(fleets, key=lambda fleet: sum(self.shotsAt[c] for ship in fleet for c in ship))
        for ship, cells in zip(self.ships, best, strict=True):
            lay(ship, cells)


Agent = ShotCounter
