"""Where this opponent puts its ships: a chance for every position, learned game by game.

The chances are a softmax of weighted clues. Some clues are the opponent's habits, and some are
our own, because an opponent that adapts hides where we are slow to look. A weight may be negative,
as for an opponent that avoids last game's places. The model is trusted only as far as it has
predicted better than uniform chances, so it does not chase noise.
"""

from collections.abc import Sequence
from math import exp, log, sqrt, sumprod
from operator import mul

from .board import Board, Position, Table
from .learning import Average, Blend, Vector
from .slowness import SearchLog

type Sighting = Sequence[Position]  # the positions in which one ship may have lain

STIFFNESS = 3.0
MEMORY = 100
MOST_EVIDENCE = 6.0  # in log odds; the cap lets trust change quickly when the opponent does
UNIFORM_SHARE = 0.02


class FleetPrior:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.uniform = [1 / len(board.of_size[position.size]) for position in board.positions]
        self._crowding = board.crowding()
        self._fixed_clues = [
            _standardised(board, board.mean_along(self._crowding)),
            _standardised(board, [p.sides.bit_count() < 2 * p.size + 2 for p in board.positions]),
            [2.0 * position.vertical - 1 for position in board.positions],
        ]
        self._positions = Average(self.uniform, memory=300, doubt=30)
        self._cells = [Average(self._crowding, *fading) for fading in ((200, 8), (10, 3), (2, 1))]
        zeros, cold = [0.0] * len(board.positions), [0.0] * len(board.points)
        self._our_slowness = [Average(zeros, memory) for memory in (200, 12)]
        self._our_shots = [Average(cold, memory) for memory in (1000, 15, 1)]
        self._clues = self._read_clues()
        self._blend = Blend([0.0] * len(self._clues), STIFFNESS, MEMORY)
        self._model = self.uniform
        self._evidence = -1.0

    def chances(self) -> Table:
        trust = (1 - UNIFORM_SHARE) / (1 + exp(-self._evidence))
        return [u + trust * (m - u) for u, m in zip(self.uniform, self._model, strict=True)]

    def learn(self, sightings: Sequence[Sighting], our_search: SearchLog) -> None:
        seen = self._weigh(sightings)
        self._fit(seen)
        self._remember(seen, our_search)
        self._clues = self._read_clues()
        self._model = _softmax(self.board, self._blend.of(self._clues))

    def _weigh(self, sightings: Sequence[Sighting]) -> Table:
        """Judge the model on this game, and share each ship among its possible positions."""
        seen = [0.0] * len(self.uniform)
        for sighting in sightings:
            predicted = sum(self._model[position.index] for position in sighting)
            by_luck = len(sighting) * self.uniform[sighting[0].index]
            self._evidence += log(UNIFORM_SHARE + (1 - UNIFORM_SHARE) * predicted / by_luck)
            for position in sighting:
                seen[position.index] += self._model[position.index] / predicted
        self._evidence = max(-MOST_EVIDENCE, min(MOST_EVIDENCE, self._evidence))
        return seen

    def _fit(self, seen: Table) -> None:
        """Step up the log likelihood, whose curvature is the clues' covariance under the model."""
        gradient = [0.0] * len(self._clues)
        curvature = [[0.0] * len(self._clues) for _ in self._clues]
        for size, span in self.board.span.items():
            ships, model = self.board.fleet[size], self._model[span]
            surprise = [s - ships * m for s, m in zip(seen[span], model, strict=True)]
            clues = [clue[span] for clue in self._clues]
            means = [sumprod(model, clue) for clue in clues]
            for i, clue in enumerate(clues):
                gradient[i] += sumprod(surprise, clue)
                weighted = list(map(mul, model, clue, strict=True))
                for j in range(i + 1):
                    curvature[i][j] += ships * (sumprod(weighted, clues[j]) - means[i] * means[j])
                    curvature[j][i] = curvature[i][j]
        self._blend.step(gradient, curvature)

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

    def _read_clues(self) -> list[Table]:
        board, positions = self.board, self._positions.values
        return [
            *self._fixed_clues,
            _log_ratio(positions, self.uniform),
            _log_ratio(board.pooled(positions), self.uniform),
            *(board.mean_along(_log_ratio(cells.values, self._crowding)) for cells in self._cells),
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
