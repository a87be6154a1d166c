"""A density shooter that learns where its opponent places ships. Its own fleets are uniform."""

from collections import Counter
from collections.abc import Iterable

from battlepy.player import Cell
from samples.density import Density, Position

PRIOR_GAMES = 40  # how many games of exact positions it takes to outweigh the guess from cells


class Learner(Density):
    """Weighs each position by how often ships have lain exactly there, and on its cells.

    A ship that it fails to find is shared among the positions left for it, so hiding well does
    not hide a habit. The argstring is its memory in games.
    """

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.name = "Learner"
        self.keep = 1 - 1 / int(kwargs.get("argstring") or 200)
        # Sorted, so that sums do not depend on the hash order of the ships' names.
        self.ordered = {
            name: sorted(positions, key=lambda position: sorted(position[1]))
            for name, positions in self.positionsOf.items()
        }
        self.seen = {position: 0.0 for positions in self.ordered.values() for position in positions}
        self.found: set[Position] = set()

    def newGame(self) -> None:
        if self.found:
            self.learn()
        super().newGame()
        self.found = set()
        self.weight = self.weights()
        self.density = {
            cell: sum(map(self.weight.__getitem__, self.through[cell])) for cell in self.cells
        }

    def learn(self) -> None:
        self.seen = {position: self.keep * count for position, count in self.seen.items()}
        left = self.found | self.possible
        for positions in self.ordered.values():
            places = [position for position in positions if position in left]
            total = sum(self.weight[position] for position in places)
            for position in places:
                self.seen[position] += self.weight[position] / total

    def weights(self) -> dict[Position, int]:
        """Whole numbers, so that ruling positions out leaves exact zeros."""
        cover = dict.fromkeys(self.cells, 0.0)
        for (_, cells), count in self.seen.items():
            for cell in cells:
                cover[cell] += count
        usual = sum(cover.values()) / sum(map(len, self.through.values()))
        bias = {c: (cover[c] + 2) / (usual * len(self.through[c]) + 2) for c in self.cells}
        weights = {}
        for positions in self.ordered.values():
            guesses = [sum(map(bias.__getitem__, cells)) ** 2 for _, cells in positions]
            scale = PRIOR_GAMES / sum(guesses)
            for position, guess in zip(positions, guesses, strict=True):
                weights[position] = 1 + int(1e6 * (self.seen[position] + scale * guess))
        return weights

    def fireShot(self) -> Cell:
        nearHits = Counter[Cell]()
        for hit in self.hits:
            for position in self.through[hit] & self.possible:
                weight = self.weight[position] * 10 ** len(position[1] & self.hits)
                for cell in position[1] - self.hits:
                    nearHits[cell] += weight
        shot = max(self.unfired, key=(nearHits or self.density).__getitem__)
        self.unfired.remove(shot)
        return shot

    def shipSunk(self, shipName: str | None) -> None:
        self.found |= {p for p in self.through[self.lastHit] & self.possible if p[1] <= self.hits}
        super().shipSunk(shipName)

    def ruleOut(self, positions: Iterable[Position]) -> None:
        for position in self.possible.intersection(positions):
            self.possible.remove(position)
            for cell in position[1]:
                self.density[cell] -= self.weight[position]


Agent = Learner
