"""A moving average and a linear model, which the prior and the forecast both use."""

from collections.abc import Sequence
from math import sumprod

type Vector = list[float]


class Average:
    """The average of a series of vectors, over about the last `memory` of them.

    It starts at `start`, which counts as `start_count` observations, so early noise is damped.
    """

    def __init__(self, start: Vector, memory: float, start_count: float = 0) -> None:
        self.values, self.memory, self.count = start, memory, start_count

    def add(self, observed: Vector) -> None:
        self.count = min(self.count + 1, self.memory)
        rate = 1 / self.count
        self.values = [
            old + rate * (new - old) for old, new in zip(self.values, observed, strict=True)
        ]


class LinearModel:
    """Weights for a set of features, improved by one Newton step a game.

    The higher `ridge` is, the more evidence a weight needs to move. Evidence lasts `memory` games.
    """

    def __init__(self, weights: Vector, ridge: float, memory: float) -> None:
        self.weights, self.ridge, self.decay = weights, ridge, 1 - 1 / memory
        self._curvature = [[0.0] * len(weights) for _ in weights]

    def predict(self, features: Sequence[Vector]) -> Vector:
        return [sumprod(self.weights, row) for row in zip(*features, strict=True)]

    def step(self, gradient: Vector, curvature: list[Vector]) -> None:
        self._curvature = [
            [self.decay * old + new for old, new in zip(old_row, new_row, strict=True)]
            for old_row, new_row in zip(self._curvature, curvature, strict=True)
        ]
        rows = [[*row, slope] for row, slope in zip(self._curvature, gradient, strict=True)]
        for i, row in enumerate(rows):
            row[i] += self.ridge
        change = _solve(rows)
        damping = max(1.0, *map(abs, change))  # limits the effect of one unusual game
        self.weights = [w + c / damping for w, c in zip(self.weights, change, strict=True)]


def _solve(rows: list[Vector]) -> Vector:
    """Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    for i in range(len(rows)):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]
