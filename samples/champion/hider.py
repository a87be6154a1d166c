"""The defence: put each ship where the opponent is forecast to be slow, but never predictably."""

import random
from collections.abc import Sequence
from math import exp, sqrt

from battlepy.ship import Ship

from .bandit import Bandit
from .board import Board, Position, mask_of
from .forecast import Forecast
from .ideas import Idea
from .slowness import SearchLog

GREED = {4.0: -0.2, 10.0: 0.1, 25.0: 0.0, 60.0: 0.0}
APART = {True: 0.1, False: 0.0}
ELBOW_ROOM = 0.3
DRAWS = 30


class Hider:
    def __init__(self, board: Board, ideas: set[Idea]) -> None:
        self.board, self.ideas = board, ideas
        self.forecast = Forecast(board)
        self.greed, self.apart = Bandit(GREED), Bandit(APART)
        self.fleet: list[Position] = []
        self._by_mask = {position.mask: position for position in board.positions}
        # A shooter wastes more shots around a ship with open water on every side.
        self._room = [p.sides.bit_count() / (2 * p.size + 2) for p in board.positions]
        self._games, self._mean, self._variance = 0, 0.0, 0.0

    def new_game(self) -> None:
        self.search = SearchLog(self.board)
        self.fleet = []
        self._struck = 0

    def choose_fleet(self) -> list[Position] | None:
        """A position for each ship, smallest first, or None if the board is too crowded."""
        if Idea.BANDIT in self.ideas:
            self.greed.choose()
            self.apart.choose()
        fleet: list[Position] = []
        taken = near = 0
        for size, count in self.board.fleet.items():
            odds = self._cumulative_odds(size)
            for _ in range(count):
                position = self._draw(size, odds, taken | near)
                if position is None:
                    return None
                fleet.append(position)
                taken |= position.mask
                near |= position.sides if self.apart.policy else 0
        return fleet

    def _cumulative_odds(self, size: int) -> list[float]:
        span = self.board.span[size]
        values = [
            slowness + ELBOW_ROOM * room
            for slowness, room in zip(self.forecast.slowness[span], self._room[span], strict=True)
        ]
        top = max(values)
        return [exp(self.greed.policy * (value - top)) + 1e-200 for value in values]

    def _draw(self, size: int, odds: list[float], blocked: int) -> Position | None:
        positions = self.board.of_size[size]
        free = [0.0 if p.mask & blocked else w for p, w in zip(positions, odds, strict=True)]
        return random.choices(positions, free)[0] if any(free) else None

    def placed(self, ships: Sequence[Ship]) -> None:
        masks = (mask_of(map(self.board.cell_at.__getitem__, ship.locations)) for ship in ships)
        self.fleet = [self._by_mask[mask] for mask in masks]

    def watch(self, cell: int) -> None:
        """Note an opponent's shot, which is a search unless it is next to a wounded ship's hit."""
        beside = mask_of(self.board.beside[cell]) & self._struck
        chasing = any(ship.mask & beside and ship.mask & ~self._struck for ship in self.fleet)
        self.search.note(cell, searching=not chasing)
        self._struck |= 1 << cell

    def learn(self) -> None:
        """Take in the game that has just ended."""
        if not self.search.searching:
            return
        self.forecast.learn(self.search.slowness(), self.fleet)
        reward = self._standardised(self._shots_needed())
        self.greed.reward(reward)
        self.apart.reward(reward)

    def _shots_needed(self) -> float:
        """The shots that the opponent fired, and a guess at how many more it would have needed."""
        fired = len(self.search.searching)
        unhit = sum((ship.mask & ~self._struck).bit_count() for ship in self.fleet)
        unfound = [ship.size for ship in self.fleet if not ship.mask & self._struck]
        search = (len(self.board.points) - fired) * sqrt(sum(size**-2 for size in unfound)) / 3
        return fired + unhit + len(unfound) + search

    def _standardised(self, shots: float) -> float:
        self._games += 1
        rate = 1 / min(self._games, 100)
        self._mean += rate * (shots - self._mean)
        self._variance += rate * ((shots - self._mean) ** 2 - self._variance)
        return (shots - self._mean) / sqrt(self._variance + 1)
