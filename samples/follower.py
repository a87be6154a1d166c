"""The first idea that beats luck: a hit has more hits next to it."""

import random
from itertools import product

from battlepy.player import Cell, Player
from battlepy.ship import VECTOR_DICT


class Follower(Player):
    """Fires at random until it hits, tries the neighbours, and follows a second hit's direction.

    At the first miss along that line it goes back to random shots. It never turns round and
    never notices a sinking, so it leaves many ships half sunk: `depth_first` mends that.
    """

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Follower"

    def newGame(self) -> None:
        self.unfired = list(product(range(self.boardWidth), range(self.boardHeight)))
        random.shuffle(self.unfired)
        self.leads: dict[Cell, Cell] = {}  # a cell to try, and the step that leads to it
        self.step: Cell | None = None

    def placeShips(self) -> None:
        self.placeShipsRandomly()

    def fireShot(self) -> Cell:
        if self.leads:
            shot, self.step = self.leads.popitem()
        else:
            shot, self.step = self.unfired[0], None
        self.unfired.remove(shot)
        return shot

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        x, y = shot
        steps = [self.step] if self.step else list(VECTOR_DICT.values())
        random.shuffle(steps)
        self.leads = {
            (x + dx, y + dy): (dx, dy) for dx, dy in steps if (x + dx, y + dy) in self.unfired
        }


Agent = Follower
