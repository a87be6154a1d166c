"""The weakest agent there is, and the shortest."""

import random
from typing import Any

from battlepy.player import Cell, Player


class RandomPlayer(Player):
    """Fires anywhere on the board, even where it has fired before."""

    def initPlayer(self, *args: Any, **kwargs: Any) -> None:
        self.name = "Random Player"
        self.cells = [(x, y) for x in range(self.boardWidth) for y in range(self.boardHeight)]

    def placeShips(self) -> None:
        self.placeShipsRandomly()

    def fireShot(self) -> Cell:
        return random.choice(self.cells)


Agent = RandomPlayer
