"""Count the ways: the best shot is the cell that the most possible ship positions cover."""

import random
from collections import Counter
from collections.abc import Iterable
from itertools import product

from battlepy.player import Cell, Player

type Position = tuple[str, frozenset[Cell]]  # a ship's name and the cells that it would cover


class Density(Player):
    """Keeps every position in which each ship may still lie, and fires where most overlap.

    While a ship is wounded, the positions through its hits come first. Ties are broken at random.
    """

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Density"
        self.cells = list(product(range(self.boardWidth), range(self.boardHeight)))
        self.positionsOf = {
            name: {(name, cells) for cells in self.lines(size)}
            for name, size in self.currentGame.shipSpecs
        }
        self.through: dict[Cell, set[Position]] = {cell: set() for cell in self.cells}
        for positions in self.positionsOf.values():
            for position in positions:
                for cell in position[1]:
                    self.through[cell].add(position)

    def lines(self, size: int) -> list[frozenset[Cell]]:
        """Every way to lay a ship of this size on the empty board."""
        return [
            frozenset((x + i * dx, y + i * dy) for i in range(size))
            for (x, y), (dx, dy) in product(self.cells, [(1, 0), (0, 1)])
            if x + (size - 1) * dx < self.boardWidth and y + (size - 1) * dy < self.boardHeight
        ]

    def newGame(self) -> None:
        self.possible = set[Position]().union(*self.positionsOf.values())
        self.density = {cell: len(self.through[cell]) for cell in self.cells}
        self.unfired = list(self.cells)
        random.shuffle(self.unfired)  # max() takes the first of equals, so this breaks ties
        self.hits: set[Cell] = set()  # on ships that are still afloat

    def placeShips(self) -> None:
        self.placeShipsRandomly()

    def fireShot(self) -> Cell:
        nearHits = Counter[Cell]()
        for hit in self.hits:
            for _, cells in self.through[hit] & self.possible:
                # A position that explains more hits is far likelier.
                weight = 10 ** len(cells & self.hits)
                for cell in cells - self.hits:
                    nearHits[cell] += weight
        if nearHits:
            shot = max(self.unfired, key=lambda c: (nearHits.get(c, 0), self.density[c]))
        else:
            shot = max(self.unfired, key=self.density.__getitem__)
        if self.isExplaining:
            heat = {cell: (nearHits or self.density)[cell] for cell in self.unfired}
            self.explain("finishing a ship" if nearHits else "searching", heat=heat)
        self.unfired.remove(shot)
        return shot

    def shotMissed(self, shot: Cell) -> None:
        self.ruleOut(self.through[shot])

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        self.lastHit = shot  # shipSunk is not told the cell
        self.hits.add(shot)
        if shipName is not None:
            # This ship lies on this cell, and no other does.
            self.ruleOut(self.positionsOf[shipName] ^ self.through[shot])
        if self.currentGame.noTouching:
            # A ship next to this cell would touch the one that was hit, unless it is that ship.
            for near in product(range(shot[0] - 1, shot[0] + 2), range(shot[1] - 1, shot[1] + 2)):
                self.ruleOut(self.through.get(near, set()) - self.through[shot])

    def shipSunk(self, shipName: str | None) -> None:
        wrecks = [
            (len(cells), name, sorted(cells))
            for name, cells in self.through[self.lastHit] & self.possible
            if cells <= self.hits and shipName in (name, None)
        ]
        # Unless hits are named, the longest wreck that fits is only a guess, and there may be none.
        if wrecks:
            _, name, wreck = max(wrecks)
            self.ruleOut(self.positionsOf[name])
            for cell in wreck:
                self.hits.remove(cell)
                self.ruleOut(self.through[cell])

    def ruleOut(self, positions: Iterable[Position]) -> None:
        for position in self.possible.intersection(positions):
            self.possible.remove(position)
            for cell in position[1]:
                self.density[cell] -= 1


Agent = Density
