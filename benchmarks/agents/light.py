"""Places and fires at random, with no repeats."""

import random

from battlePy.default_config import BOARD_HEIGHT, BOARD_WIDTH
from battlePy.player import Player
from battlePy.ship import SHIP_ORIENTATIONS

CELLS = [(x, y) for y in range(BOARD_HEIGHT) for x in range(BOARD_WIDTH)]


class Agent(Player):
    def newGame(self):
        self.targets = CELLS.copy()
        random.shuffle(self.targets)

    def placeShips(self):
        for ship in self.ships:
            while True:
                ship.placeShip(random.choice(CELLS), random.choice(SHIP_ORIENTATIONS))
                if self.isShipPlacedLegally(ship):
                    break

    def fireShot(self):
        return self.targets.pop()
