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
# These are added to a position's slowness.
OPEN_SIDES_BONUS = 1.0
SHARED_SIDE_PENALTY = 0.08  # a miss beside two ships is wasted only once
SHELTER_BONUS = 0.3  # few positions pass beside a wreck, so a search by density looks there last


class Placing:
    def __init__(self, board: Board, ideas: set[Idea]) -> None:
        self.board, self.ideas = board, ideas
        self.forecast, self.best_fleets = Forecast(board), BestFleets()
        self.styles = Results[Style](memory=100)
        self.style = GREEDY
        self._by_mask = {position.mask: position for position in board.positions}

    def new_game(self) -> None:
        self.search = SearchLog(self.board)
        self.fleet: Fleet = ()
        self._fired = 0

    def choose_fleet(self) -> Fleet | None:
        """A position for each ship, smallest first, or None if the board is too crowded."""
        # The first fleet is greedy, since that is the style that costs least where it is wrong.
        if Idea.BANDIT in self.ideas and self.styles.records:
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
        if Idea.ENCORE in self.ideas and (best := self.best_fleets.best()):
            # The forecast sees sooner than the results do that an opponent has learned this fleet.
            lag = max(slowness[self.board.span[best[0].size]]) - slowness[best[0].index]
            priors[REUSE] = spread - 0.5 * lag
        return priors

    def _draw_fleet(self, style: Style) -> Fleet | None:
        fleet: list[Position] = []
        blocked = 0
        for size in self.board.fleet.elements():
            free = [p for p in self.board.of_size[size] if not p.mask & blocked]
            if not free:
                return None
            if style.apart:
                values = [self._value_apart(position, blocked) for position in free]
            else:
                values = [self._value_as_shelter(position, fleet) for position in free]
            top = max(values)
            [position] = random.choices(free, [exp(style.greediness * (v - top)) for v in values])
            fleet.append(position)
            blocked |= position.footprint | (position.sides if style.apart else 0)
        return tuple(fleet)

    def _value_apart(self, position: Position, blocked: int) -> float:
        bonus = OPEN_SIDES_BONUS * position.sides.bit_count() / (2 * position.size + 2)
        penalty = SHARED_SIDE_PENALTY if position.sides & blocked else 0
        return self.forecast.slowness[position.index] + bonus - penalty

    def _value_as_shelter(self, position: Position, fleet: Sequence[Position]) -> float:
        """The smallest ship is usually found last, so the others do well to lie alongside it."""
        alongside = fleet and (position.sides & fleet[0].mask).bit_count() > 1
        return self.forecast.slowness[position.index] + (SHELTER_BONUS if alongside else 0)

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
