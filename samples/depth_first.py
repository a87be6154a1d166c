"""Finish what you start: search around every hit until its ship has sunk."""

import random
from itertools import product

from battlepy.player import Cell, Player

HORIZONTAL = [(1, 0), (-1, 0)]
VERTICAL = [(0, 1), (0, -1)]


class DepthFirst(Player):
    """Fires at random until it hits, then searches depth first from the newest hit.

    Each hit goes on a stack with its ship's name. Two hits with one name give the ship's
    direction, and a sinking takes that ship's hits off the stack, so the search carries on with
    any other ship that it has run into. Without names it must search around every hit.
    """

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Depth First"

    def newGame(self) -> None:
        cells = list(product(range(self.boardWidth), range(self.boardHeight)))
        random.shuffle(cells)
        self.unfired = dict.fromkeys(cells)  # keeps the order, and is quick to look in
        self.stack: list[tuple[Cell, str | None]] = []

    def placeShips(self) -> None:
        self.placeShipsRandomly()

    def fireShot(self) -> Cell:
        shot = self.nextToNewestHit() or next(iter(self.unfired))
        del self.unfired[shot]
        return shot

    def nextToNewestHit(self) -> Cell | None:
        for (x, y), shipName in reversed(self.stack):
            for dx, dy in self.directions(shipName):
                if (x + dx, y + dy) in self.unfired:
                    return x + dx, y + dy
        return None

    def directions(self, shipName: str | None) -> list[Cell]:
        """The steps along which this ship may lie."""
        if shipName is None:
            return HORIZONTAL + VERTICAL
        first, *others = [cell for cell, name in self.stack if name == shipName]
        if others:
            return VERTICAL if first[0] == others[0][0] else HORIZONTAL
        return HORIZONTAL + VERTICAL

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        self.stack.append((shot, shipName))

    def shipSunk(self, shipName: str | None) -> None:
        if shipName is not None:
            self.stack = [(cell, name) for cell, name in self.stack if name != shipName]


Agent = DepthFirst
