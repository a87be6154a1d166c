"""An agent's own ships, and the directions in which they can point."""

from functools import lru_cache
from typing import NamedTuple

from battlepy import default_config
from battlepy.game.placements import DOWN, LEFT, RIGHT, UP, VECTORS, Cell, run_of_cells

__all__ = ["DOWN", "LEFT", "RIGHT", "SHIP_ORIENTATIONS", "UP", "VECTOR_DICT", "GameView", "Ship"]

SHIP_ORIENTATIONS = range(4)
VECTOR_DICT = dict(VECTORS)
"""Each orientation's step, as `(dx, dy)`."""


class GameView(NamedTuple):
    """What an agent may know of the game: its `currentGame`."""

    boardWidth: int
    boardHeight: int
    shipSpecs: list[tuple[str, int]]
    """The name and size of each ship."""
    hideShipNames: bool = False
    """Whether neither a hit nor a sinking names the ship."""
    nameWhenSunk: bool = False
    """Whether `shipSunk` is told the name, but `shotHit` is not."""
    noTouching: bool = False
    """Whether ships must not touch, even at a corner."""
    fireAgain: bool = False
    """Whether a hit earns another shot."""


@lru_cache(maxsize=8192, typed=True)
def _locations(x: int, y: int, orientation: int, size: int) -> frozenset[Cell]:
    return frozenset(run_of_cells((x, y), orientation, size))


class Ship:
    """One of your ships. The referee copies your fleet once it is placed."""

    def __init__(self, name: str, size: int, game: GameView | None = None) -> None:
        self.name = name
        self.size = size
        self.symbol = name[:1]
        """The first letter of its name."""
        self.locations: set[Cell] = set()
        """The cells that it covers: empty until it is placed."""
        self.hits: set[Cell] = set()
        """Those of its cells that the opponent has hit."""
        self.game = game

    def __repr__(self) -> str:
        return f"<Ship {self.name} at {sorted(self.locations)}>"

    def __hash__(self) -> int:
        # Not the address, so that a set of ships has the same order in every run.
        return self.size

    def placeShip(self, location: Cell, orientation: int) -> None:
        """Lays the ship from `location` towards `UP`, `DOWN`, `LEFT` or `RIGHT`.

        An illegal place raises nothing: ask `Player.isShipPlacedLegally`.
        """
        if orientation in VECTORS:
            self.locations = set(_locations(location[0], location[1], orientation, self.size))
        else:
            self.locations = set()

    def isPlacementValid(self) -> bool:
        """Whether it is placed, and wholly on the board. This does not look at other ships."""
        width = self.game.boardWidth if self.game else default_config.BOARD_WIDTH
        height = self.game.boardHeight if self.game else default_config.BOARD_HEIGHT
        for x, y in self.locations:
            if not (0 <= x < width and 0 <= y < height):
                return False
        return bool(self.locations)

    def isSunk(self) -> bool:
        """Whether the opponent has hit every cell of it."""
        return bool(self.locations) and self.hits >= self.locations
