"""Half the board is enough: a ship of two cells or more lies on both colours of a checkerboard."""

import random
from itertools import product

from battlepy.player import Cell, Player
from battlepy.ship import VECTOR_DICT


class HuntTarget(Player):
    """Hunts on one colour of a checkerboard, then finishes each named ship along its line.

    With hidden names all hits count as one ship's: it extends their lines first, then tries
    their other neighbours.
    """

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Hunt and Target"

    def newGame(self) -> None:
        cells = list(product(range(self.boardWidth), range(self.boardHeight)))
        random.shuffle(cells)
        # The other colour comes last, for ships of one cell.
        colour = random.randrange(2)
        cells.sort(key=lambda cell: (sum(cell) + colour) % 2)
        self.unfired = dict.fromkeys(cells)  # keeps the order, and is quick to look in
        self.wounded: dict[str | None, list[Cell]] = {}

    def placeShips(self) -> None:
        self.placeShipsRandomly()

    def fireShot(self) -> Cell:
        shot = self.target() or next(iter(self.unfired))
        del self.unfired[shot]
        return shot

    def target(self) -> Cell | None:
        """A cell that extends a wounded ship's line, or else any cell next to its hits."""
        for hits in self.wounded.values():
            inLine, beside = [], []
            for (x, y), (dx, dy) in product(hits, VECTOR_DICT.values()):
                if (x + dx, y + dy) in self.unfired:
                    beside.append((x + dx, y + dy))
                    if (x - dx, y - dy) in hits:
                        inLine.append((x + dx, y + dy))
            if beside:
                return random.choice(inLine or beside)
        return None

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        self.wounded.setdefault(shipName, []).append(shot)

    def shipSunk(self, shipName: str | None) -> None:
        if self.currentGame.nameWhenSunk:
            shipName = None  # its hits had no name
        hits = self.wounded[shipName]
        columns, rows = {x for x, _ in hits}, {y for _, y in hits}
        # Nameless hits that are not in one line belong to more than the ship that sank.
        if len(columns) == 1 or len(rows) == 1:
            del self.wounded[shipName]


Agent = HuntTarget
