"""Chooses each fleet: it puts ships where the opponent is forecast to search last."""

import random
from collections.abc import Sequence
from math import exp, sqrt, sumprod
from typing import NamedTuple

from battlepy.ship import Ship

from .bandit import Results
from .best_fleet import BestFleets, Fleet
from .board import Board, Position, mask_of
from .forecast import Forecast
from .ideas import Idea
from .search_log import SearchLog


class Style(NamedTuple):
    """How to choose a fleet."""

    greediness: float  # how strongly the slowest positions are preferred
    apart: bool = False  # no ships touch, and each has empty cells around it for shots to miss in
    reuse: bool = False  # play the fleet with the best results again


GREEDY, VARIED, APART, REUSE = Style(60), Style(6), Style(60, apart=True), Style(60, reuse=True)
OPEN_SIDES_BONUS = 1.0
SHARED_SIDE_FACTOR = 0.01  # a miss beside two ships is wasted only once


class Placing:
    def __init__(self, board: Board, ideas: set[Idea]) -> None:
        self.board, self.ideas = board, ideas
        self.forecast, self.best_fleets = Forecast(board), BestFleets()
        self.styles = Results[Style](memory=100)
        self.style = GREEDY
        self._by_mask = {position.mask: position for position in board.positions}
        self._open_sides = [p.sides.bit_count() / (2 * p.size + 2) for p in board.positions]

    def new_game(self) -> None:
        self.search = SearchLog(self.board)
        self.fleet: Fleet = ()
        self._fired = 0

    def choose_fleet(self) -> Fleet | None:
        """A position for each ship, smallest first, or None if the board is too crowded."""
        if Idea.BANDIT in self.ideas:
            self.style = self.styles.sample(self._priors())
        if self.style.reuse and (best := self.best_fleets.best()):
            return best
        return self._draw_fleet(self.style)

    def _priors(self) -> dict[Style, float]:
        """Each style's expected advantage, in standard deviations of a game's result."""
        slowness = self.forecast.slowness
        # Keeping ships apart rules out slow positions, which costs more the more positions differ.
        spread = min(0.5, sqrt(sumprod(slowness, slowness) / len(slowness)))
        priors = {GREEDY: 0.5 * spread - 0.15, APART: 0.4 - 1.4 * spread, VARIED: -0.2}
        return priors | {REUSE: -0.1} if Idea.ENCORE in self.ideas else priors

    def _draw_fleet(self, style: Style) -> Fleet | None:
        fleet: list[Position] = []
        blocked = 0
        for size, count in self.board.fleet.items():
            positions, weights = self.board.of_size[size], self._weights(size, style)
            for _ in range(count):
                pairs = zip(positions, weights, strict=True)
                weights = [0 if p.mask & blocked else w for p, w in pairs]
                if not any(weights):
                    return None
                if style.apart:
                    pairs = zip(positions, weights, strict=True)
                    weights = [w * SHARED_SIDE_FACTOR if p.sides & blocked else w for p, w in pairs]
                [position] = random.choices(positions, weights)
                fleet.append(position)
                blocked |= position.mask | (position.sides if style.apart else 0)
        return tuple(fleet)

    def _weights(self, size: int, style: Style) -> list[float]:
        bonus = OPEN_SIDES_BONUS if style.apart else 0
        slowness, positions = self.forecast.slowness, self.board.of_size[size]
        values = [slowness[p.index] + bonus * self._open_sides[p.index] for p in positions]
        top = max(values)
        return [exp(style.greediness * (value - top)) + 1e-200 for value in values]

    def record_fleet(self, ships: Sequence[Ship]) -> None:
        """Note where the ships, smallest first, now lie."""
        masks = (mask_of(self.board.cell_at[point] for point in ship.locations) for ship in ships)
        self.fleet = tuple(self._by_mask[mask] for mask in masks)

    def record_shot(self, cell: int) -> None:
        """An opponent's shot counts as searching, unless it is beside a hit on a damaged ship."""
        beside = mask_of(self.board.beside[cell]) & self._fired
        follow_up = any(ship.mask & beside and ship.mask & ~self._fired for ship in self.fleet)
        self.search.record(cell, searching=not follow_up)
        self._fired |= 1 << cell

    def learn(self) -> None:
        """Learn from the game that has just ended."""
        if not self.search.searching:
            return
        self.forecast.learn(self.search.slowness(), self.fleet)
        shots = self._shots_needed()
        self.best_fleets.add(self.fleet, shots)
        self.styles.add(self.style, shots)

    def _shots_needed(self) -> float:
        """The shots that the opponent fired, and a guess at how many more it would have needed."""
        fired = len(self.search.searching)
        unhit = sum((ship.mask & ~self._fired).bit_count() for ship in self.fleet)
        unfound = [ship.size for ship in self.fleet if not ship.mask & self._fired]
        search = (len(self.board.points) - fired) * sqrt(sum(size**-2 for size in unfound)) / 3
        return fired + unhit + len(unfound) + search
