"""How slowly the opponent will find each position in the next game.

It is a least-squares fit of several features to recent games. Our own past fleets are among the
features, so it can predict where an opponent that learns will fire.
"""

from collections.abc import Sequence
from math import sumprod
from operator import sub

from .board import Board, Position, Table
from .learning import Average, LinearModel

RIDGE = 10.0
MEMORY = 40


class Forecast:
    def __init__(self, board: Board) -> None:
        self.board = board
        coverage = board.coverage()
        self._low_coverage = board.centred(board.mean_along([1 - value for value in coverage]))
        zeros = [0.0] * len(board.positions)
        self._slowness = [Average(zeros, *args) for args in ((300, 4), (20, 2), (3, 0))]
        self._our_cells = [Average(coverage, *args) for args in ((300, 10), (20, 4), (3, 1))]
        self._our_positions = Average(zeros, memory=100, start_count=10)
        self._features = self._compute_features()
        # Until it shows otherwise, the opponent is assumed to search the middle first.
        self._model = LinearModel([1.0] + [0.0] * (len(self._features) - 1), RIDGE, MEMORY)
        self.slowness = self._model.predict(self._features)

    def learn(self, slowness: Table, our_fleet: Sequence[Position]) -> None:
        errors = list(map(sub, slowness, self.slowness, strict=True))
        self._model.step(
            [sumprod(errors, feature) for feature in self._features],
            [[sumprod(one, other) for other in self._features] for one in self._features],
        )
        self._remember(slowness, our_fleet)
        self._features = self._compute_features()
        self.slowness = self._model.predict(self._features)

    def _remember(self, slowness: Table, our_fleet: Sequence[Position]) -> None:
        for average in self._slowness:
            average.add(slowness)
        cover, used = [0.0] * len(self.board.points), [0.0] * len(slowness)
        scale = len(cover) / sum(position.size for position in our_fleet)
        for position in our_fleet:
            used[position.index] = 10.0
            for cell in position.cells:
                cover[cell] = scale
        for average in self._our_cells:
            average.add(cover)
        self._our_positions.add(used)

    def _compute_features(self) -> list[Table]:
        board = self.board
        return [
            self._low_coverage,
            *(average.values for average in self._slowness),
            board.symmetrised(self._slowness[0].values),
            *(board.centred(board.mean_along(average.values)) for average in self._our_cells),
            board.centred(self._our_positions.values),
        ]
