"""A parity hunter that counts its opponent's opening shots, and its own hits, cell by cell."""

import random
from collections import Counter

from battlepy.player import Cell
from benchmarks.sparring.ordered import OrderedHunter

OPENING = 20
TRIES = 60


class Bookkeeper(OrderedHunter):
    """It hunts first where it has hit most, and avoids the cells most often fired at early."""

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.hitsAt, self.openingsAt = Counter[Cell](), Counter[Cell]()

    def rank(self, cell: Cell) -> tuple[float, ...]:
        return (-self.hitsAt[cell],)

    def newGame(self) -> None:
        super().newGame()
        self.shotsTaken = 0

    def placeShips(self) -> None:
        avoided = {cell for cell, _ in self.openingsAt.most_common(OPENING)}
        self.placeShipsRandomly()
        for ship in self.ships:
            for _ in range(TRIES):
                if self.isShipPlacedLegally(ship) and avoided.isdisjoint(ship.locations):
                    break
                stern = random.randrange(self.boardWidth), random.randrange(self.boardHeight)
                ship.placeShip(stern, random.randrange(4))

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        super().shotHit(shot, shipName)
        self.hitsAt[shot] += 1

    def opponentShot(self, shot: Cell) -> None:
        self.shotsTaken += 1
        if self.shotsTaken <= OPENING:
            self.openingsAt[shot] += 1


Agent = Bookkeeper
