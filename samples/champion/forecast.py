"""How slowly the opponent will find each position in the next game.

Several clues are blended by least squares, each weighted by how well it has foretold recent games.
Our own past fleets are among them, so an opponent that learns our habits is seen doing it.
"""

from collections.abc import Sequence
from math import sumprod
from operator import sub

from .board import Board, Position, Table
from .learning import Average, Blend

STIFFNESS = 10.0
MEMORY = 40


class Forecast:
    def __init__(self, board: Board) -> None:
        self.board = board
        crowding = board.crowding()
        self._remoteness = board.centred(board.mean_along([1 - value for value in crowding]))
        zeros = [0.0] * len(board.positions)
        self._slowness = [Average(zeros, *fading) for fading in ((300, 4), (20, 2), (3, 0))]
        self._our_cells = [Average(crowding, *fading) for fading in ((300, 10), (20, 4), (3, 1))]
        self._our_positions = Average(zeros, memory=100, doubt=10)
        self._clues = self._read_clues()
        # Until it shows otherwise, the opponent is taken to search the middle first.
        self._blend = Blend([1.0] + [0.0] * (len(self._clues) - 1), STIFFNESS, MEMORY)
        self.slowness = self._blend.of(self._clues)

    def learn(self, slowness: Table, our_fleet: Sequence[Position]) -> None:
        errors = list(map(sub, slowness, self.slowness, strict=True))
        self._blend.step(
            [sumprod(errors, clue) for clue in self._clues],
            [[sumprod(one, other) for other in self._clues] for one in self._clues],
        )
        self._remember(slowness, our_fleet)
        self._clues = self._read_clues()
        self.slowness = self._blend.of(self._clues)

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

    def _read_clues(self) -> list[Table]:
        board = self.board
        return [
            self._remoteness,
            *(average.values for average in self._slowness),
            board.pooled(self._slowness[0].values),
            *(board.centred(board.mean_along(average.values)) for average in self._our_cells),
            board.centred(self._our_positions.values),
        ]
