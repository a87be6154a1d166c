"""Where this opponent puts its ships: a chance for every position, learned game by game.

The chances are a softmax of weighted features. Some describe the opponent's past fleets, and some
our own search, because an opponent that adapts hides where we fire last. A weight may be negative,
as for an opponent that avoids last game's places. The model is trusted only as far as it has
predicted better than uniform chances, so that it does not fit noise.
"""

from collections.abc import Sequence
from math import exp, log, sqrt, sumprod
from operator import mul

from .board import Board, Position, Table
from .learning import Average, LinearModel, Vector
from .search_log import SearchLog

type Observation = Sequence[Position]  # the positions in which one ship may have lain

RIDGE = 3.0
MEMORY = 100
MAX_EVIDENCE = 6.0  # in log odds; the cap lets trust change quickly when the opponent does
UNIFORM_SHARE = 0.02


class FleetPrior:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.uniform = [1 / len(board.of_size[position.size]) for position in board.positions]
        self._coverage = board.coverage()
        self._fixed_features = [
            _standardised(board, board.mean_along(self._coverage)),
            _standardised(board, [p.sides.bit_count() < 2 * p.size + 2 for p in board.positions]),
            [2.0 * position.vertical - 1 for position in board.positions],
        ]
        self._positions = Average(self.uniform, memory=300, start_count=30)
        self._cells = [Average(self._coverage, *args) for args in ((200, 8), (10, 3), (2, 1))]
        zeros, no_shots = [0.0] * len(board.positions), [0.0] * len(board.points)
        self._our_slowness = [Average(zeros, memory) for memory in (200, 12)]
        self._our_shots = [Average(no_shots, memory) for memory in (1000, 15, 1)]
        self._features = self._compute_features()
        self._model = LinearModel([0.0] * len(self._features), RIDGE, MEMORY)
        self._predicted = self.uniform
        self._evidence = -2.0

    def chances(self) -> Table:
        trust = (1 - UNIFORM_SHARE) / (1 + exp(-self._evidence))
        return [u + trust * (m - u) for u, m in zip(self.uniform, self._predicted, strict=True)]

    def learn(self, observations: Sequence[Observation], our_search: SearchLog) -> None:
        seen = self._weigh(observations)
        self._fit(seen)
        self._remember(seen, our_search)
        self._features = self._compute_features()
        self._predicted = _softmax(self.board, self._model.predict(self._features))

    def _weigh(self, observations: Sequence[Observation]) -> Table:
        """Score the model on this game, and share each ship among its possible positions."""
        seen = [0.0] * len(self.uniform)
        for observation in observations:
            predicted = sum(self._predicted[position.index] for position in observation)
            by_chance = len(observation) * self.uniform[observation[0].index]
            self._evidence += log(UNIFORM_SHARE + (1 - UNIFORM_SHARE) * predicted / by_chance)
            for position in observation:
                seen[position.index] += self._predicted[position.index] / predicted
        self._evidence = max(-MAX_EVIDENCE, min(MAX_EVIDENCE, self._evidence))
        return seen

    def _fit(self, seen: Table) -> None:
        """One Newton step on the log likelihood, whose curvature is the features' covariance."""
        gradient = [0.0] * len(self._features)
        curvature = [[0.0] * len(self._features) for _ in self._features]
        for size, span in self.board.span.items():
            n, model = self.board.fleet[size], self._predicted[span]
            errors = [s - n * m for s, m in zip(seen[span], model, strict=True)]
            features = [feature[span] for feature in self._features]
            means = [sumprod(model, feature) for feature in features]
            for i, feature in enumerate(features):
                gradient[i] += sumprod(errors, feature)
                weighted = list(map(mul, model, feature, strict=True))
                for j in range(i + 1):
                    curvature[i][j] += n * (sumprod(weighted, features[j]) - means[i] * means[j])
                    curvature[j][i] = curvature[i][j]
        self._model.step(gradient, curvature)

    def _remember(self, seen: Table, our_search: SearchLog) -> None:
        board = self.board
        self._positions.add([seen[p.index] / board.fleet[p.size] for p in board.positions])
        cover = [0.0] * len(board.points)
        scale = len(cover) / sum(board.fleet.elements())
        for position, share in zip(board.positions, seen, strict=True):
            if share:
                for cell in position.cells:
                    cover[cell] += share * scale
        for average in self._cells:
            average.add(cover)
        slowness = our_search.slowness()
        for average in self._our_slowness:
            average.add(slowness)
        fired = [float(cell in our_search.searching) for cell in range(len(cover))]
        for average in self._our_shots:
            average.add(fired)

    def _compute_features(self) -> list[Table]:
        board, positions = self.board, self._positions.values
        return [
            *self._fixed_features,
            _log_ratio(positions, self.uniform),
            _log_ratio(board.symmetrised(positions), self.uniform),
            *(board.mean_along(_log_ratio(cells.values, self._coverage)) for cells in self._cells),
            *(_standardised(board, slowness.values) for slowness in self._our_slowness),
            *(_standardised(board, board.mean_along(shots.values)) for shots in self._our_shots),
        ]


def _log_ratio(observed: Vector, expected: Vector) -> Vector:
    return [log(0.05 + a / b) if b else 0.0 for a, b in zip(observed, expected, strict=True)]


def _standardised(board: Board, table: Table) -> Table:
    centred = board.centred(table)
    spread = sqrt(sumprod(centred, centred) / len(centred)) + 1e-9
    return [value / spread for value in centred]


def _softmax(board: Board, scores: Table) -> Table:
    chances: Table = []
    for span in board.span.values():
        top = max(scores[span])
        weights = [exp(score - top) + 1e-12 for score in scores[span]]
        total = sum(weights)
        chances += [weight / total for weight in weights]
    return chances
