"""The two tools that both learners use: a fading average, and weights fitted game by game."""

from collections.abc import Sequence
from math import sumprod

type Vector = list[float]


class Average:
    """The average of a series of vectors, over about the last `memory` of them.

    It starts at `start`, which counts as `doubt` observations, so early noise is damped.
    """

    def __init__(self, start: Vector, memory: float, doubt: float = 0) -> None:
        self.values, self.memory, self.count = start, memory, doubt

    def add(self, observed: Vector) -> None:
        self.count = min(self.count + 1, self.memory)
        rate = 1 / self.count
        self.values = [
            old + rate * (new - old) for old, new in zip(self.values, observed, strict=True)
        ]


class Blend:
    """Weights for a set of clues, improved by one Newton step a game.

    `stiffness` is how much evidence it takes to move a weight. Evidence fades over `memory` games.
    """

    def __init__(self, weights: Vector, stiffness: float, memory: float) -> None:
        self.weights, self.stiffness, self.keep = weights, stiffness, 1 - 1 / memory
        self._curvature = [[0.0] * len(weights) for _ in weights]

    def of(self, clues: Sequence[Vector]) -> Vector:
        return [sumprod(self.weights, row) for row in zip(*clues, strict=True)]

    def step(self, gradient: Vector, curvature: list[Vector]) -> None:
        self._curvature = [
            [self.keep * old + new for old, new in zip(old_row, new_row, strict=True)]
            for old_row, new_row in zip(self._curvature, curvature, strict=True)
        ]
        rows = [[*row, slope] for row, slope in zip(self._curvature, gradient, strict=True)]
        for i, row in enumerate(rows):
            row[i] += self.stiffness
        change = _solve(rows)
        damping = max(1.0, *map(abs, change))  # one freak game must not wreck the weights
        self.weights = [w + c / damping for w, c in zip(self.weights, change, strict=True)]


def _solve(rows: list[Vector]) -> Vector:
    """Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    for i in range(len(rows)):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]
