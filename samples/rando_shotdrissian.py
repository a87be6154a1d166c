"""One step up from chance: remember where you have fired."""

import random
from typing import Any

from battlepy.player import Cell, Player


class RandoShotdrissian(Player):
    """Fires at every cell once, in a random order, whatever it hits."""

    def initPlayer(self, *args: Any, **kwargs: Any) -> None:
        self.name = "Rando Shotdrissian"

    def newGame(self) -> None:
        self.untried = [(x, y) for x in range(self.boardWidth) for y in range(self.boardHeight)]
        random.shuffle(self.untried)

    def placeShips(self) -> None:
        self.placeShipsRandomly()

    def fireShot(self) -> Cell:
        return self.untried.pop()


Agent = RandoShotdrissian
