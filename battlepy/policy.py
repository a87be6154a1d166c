"""A player that is a function from observation to action. It needs NumPy, but no Gymnasium."""

from collections.abc import Callable, Sequence
from functools import wraps
from operator import index
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from battlepy.common.errors import UsageError
from battlepy.game.placements import Cell
from battlepy.player import Player

__all__ = ["FIRST_SHIP", "HIT", "MISS", "SUNK", "Planes", "PolicyPlayer"]

type Planes = NDArray[np.int8]

MISS, HIT, SUNK, FIRST_SHIP = range(4)
"""The planes of an observation. From `FIRST_SHIP` on, each ship that may be named has one."""


class Observer:
    """Marks what a shooter is told of one game. Cells are given by number: `y * width + x`."""

    __slots__ = ("_area", "_name_planes", "mask", "planes")

    def __init__(
        self, width: int, height: int, fleet: Sequence[tuple[str, int]], hide_names: bool
    ) -> None:
        self._area = width * height
        named = () if hide_names else fleet
        self._name_planes = {name: plane for plane, (name, _) in enumerate(named, FIRST_SHIP)}
        self.planes: Planes = np.zeros((FIRST_SHIP + len(named), height, width), np.int8)
        self.mask: Planes = np.ones(self._area, np.int8)

    def clear(self) -> None:
        self.planes.fill(0)
        self.mask.fill(1)

    def missed(self, cell: int) -> None:
        # A repeat is told as a miss, but says nothing new of its cell.
        if self.mask[cell]:
            self.mask[cell] = 0
            self.planes.flat[MISS * self._area + cell] = 1

    def hit(self, cell: int, name: str | None, plane: int = HIT) -> None:
        self.mask[cell] = 0
        self.planes.flat[plane * self._area + cell] = 1
        if name is not None:
            self.planes.flat[self._name_planes[name] * self._area + cell] = 1

    def sunk(self, cell: int, name: str | None) -> None:
        """Follows `hit`."""
        self.hit(cell, name, SUNK)


def cell_number(action: SupportsIndex, area: int) -> int:
    try:
        if 0 <= (number := index(action)) < area:
            return number
    except TypeError:
        pass
    raise UsageError(
        f"{action!r} is no action. Give a whole number from 0 to {area - 1}: y * width + x."
    )


def _after(ours: Callable[..., None], theirs: Callable[..., None]) -> Callable[..., None]:
    @wraps(theirs)
    def both(*arguments: Any) -> None:
        ours(*arguments)
        theirs(*arguments)

    return both


class PolicyPlayer(Player):
    """Extend this and write `chooseAction`. It places its ships at random."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        # Or a hook that calls no `super()` would spoil the observation in silence.
        # Each of ours can run twice without harm.
        super().__init_subclass__(**keywords)
        for hook in ("newGame", "shotMissed", "shotHit", "shipSunk"):
            if (theirs := getattr(cls, hook)) is not (ours := getattr(PolicyPlayer, hook)):
                setattr(cls, hook, _after(ours, theirs))

    def chooseAction(self, observation: Planes, mask: Planes) -> SupportsIndex:
        """Return the number of the cell to fire at. Both arrays are as the environment's."""
        raise NotImplementedError(
            "write chooseAction(self, observation, mask), which returns a cell's number"
        )

    def newGame(self) -> None:
        game = self.currentGame
        self.__width, self.__last = game.boardWidth, 0
        self.__observer = Observer(
            game.boardWidth, game.boardHeight, game.shipSpecs, game.hideShipNames
        )

    def placeShips(self) -> None:
        self.placeShipsRandomly()

    def fireShot(self) -> Cell:
        planes, mask = self.__observer.planes, self.__observer.mask
        action = self.chooseAction(planes.copy(), mask.copy())
        y, x = divmod(cell_number(action, len(mask)), self.__width)
        return x, y

    def shotMissed(self, shot: Cell) -> None:
        self.__observer.missed(shot[1] * self.__width + shot[0])

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        self.__last = shot[1] * self.__width + shot[0]
        self.__observer.hit(self.__last, shipName)

    def shipSunk(self, shipName: str | None) -> None:
        self.__observer.sunk(self.__last, shipName)
