"""A density shooter whose ships all lie along the edges, in new places each game."""

from benchmarks.sparring.placing import Line, WeightedPlacer


class EdgeHugger(WeightedPlacer):
    def odds(self, lines: list[Line]) -> list[float]:
        right, top = self.boardWidth - 1, self.boardHeight - 1
        onEdge = [all(x in (0, right) or y in (0, top) for x, y in line) for line in lines]
        return [1 if hugs else 1e-9 for hugs in onEdge]


Agent = EdgeHugger
