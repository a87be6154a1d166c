"""Does almost no work: a fixed fleet, and a sweep of the board."""

from battlePy.default_config import BOARD_HEIGHT, BOARD_WIDTH
from battlePy.player import Player
from battlePy.ship import RIGHT

CELLS = [(x, y) for y in range(BOARD_HEIGHT) for x in range(BOARD_WIDTH)]


class Agent(Player):
    def newGame(self):
        self.targets = iter(CELLS)

    def placeShips(self):
        for row, ship in enumerate(self.ships):
            ship.placeShip((0, 2 * row), RIGHT)

    def fireShot(self):
        return next(self.targets)
