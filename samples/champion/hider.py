"""The defence: put each ship where the opponent is forecast to be slow, but never predictably."""

import random
from collections.abc import Sequence
from math import exp, sqrt
from typing import NamedTuple

from battlepy.ship import Ship

from .bandit import Bandit
from .board import Board, Position, mask_of
from .encore import Encore, Fleet
from .forecast import Forecast
from .ideas import Idea
from .slowness import SearchLog


class Style(NamedTuple):
    apart: bool  # a shot around one ship then finds no other
    elbow_room: float  # the worth of open water on every side, where a shooter wastes shots


# Each policy with a hunch of its worth, in standard deviations of a game's result.
STYLES = {Style(False, 0.0): 0.2, Style(True, 0.2): 0.0, Style(True, 1.5): -0.2}
GREED = {3.0: -0.2, 8.0: 0.0, 25.0: 0.1, 80.0: 0.0}
ENCORE = {False: 0.1, True: -0.1}


class Hider:
    def __init__(self, board: Board, ideas: set[Idea]) -> None:
        self.board, self.ideas = board, ideas
        self.forecast, self.encore = Forecast(board), Encore()
        self.greed, self.style, self.repeat = Bandit(GREED), Bandit(STYLES), Bandit(ENCORE)
        self._by_mask = {position.mask: position for position in board.positions}
        self._room = [p.sides.bit_count() / (2 * p.size + 2) for p in board.positions]
        self._games, self._mean, self._variance = 0, 0.0, 0.0

    def new_game(self) -> None:
        self.search = SearchLog(self.board)
        self.fleet: Fleet = ()
        self._struck = 0

    def choose_fleet(self) -> Fleet | None:
        """A position for each ship, smallest first, or None if the board is too crowded."""
        if Idea.ENCORE in self.ideas and (best := self.encore.best()):
            self.repeat.choose()
            if self.repeat.policy:
                return best
        if Idea.BANDIT in self.ideas:
            self.greed.choose()
            self.style.choose()
        return self._draw_fleet()

    def _draw_fleet(self) -> Fleet | None:
        fleet: list[Position] = []
        blocked = 0
        for size, count in self.board.fleet.items():
            positions, odds = self.board.of_size[size], self._odds(size)
            for _ in range(count):
                odds = [0 if p.mask & blocked else w for p, w in zip(positions, odds, strict=True)]
                if not any(odds):
                    return None
                [position] = random.choices(positions, odds)
                fleet.append(position)
                blocked |= position.mask | (position.sides if self.style.policy.apart else 0)
        return tuple(fleet)

    def _odds(self, size: int) -> list[float]:
        span, elbow_room = self.board.span[size], self.style.policy.elbow_room
        values = [
            slowness + elbow_room * room
            for slowness, room in zip(self.forecast.slowness[span], self._room[span], strict=True)
        ]
        top = max(values)
        return [exp(self.greed.policy * (value - top)) + 1e-200 for value in values]

    def placed(self, ships: Sequence[Ship]) -> None:
        """Note where the ships, smallest first, now lie."""
        masks = (mask_of(map(self.board.cell_at.__getitem__, ship.locations)) for ship in ships)
        self.fleet = tuple(self._by_mask[mask] for mask in masks)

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
        self.encore.reward(self.fleet, reward)
        self.repeat.reward(reward)
        if not self.repeat.policy:
            self.greed.reward(reward)
            self.style.reward(reward)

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
