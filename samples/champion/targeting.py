"""Chooses each shot: the cell most likely to hold a ship, given this game and earlier ones."""

import random
from collections.abc import Mapping
from itertools import repeat
from math import sumprod

from .board import Board
from .density import Density
from .hypotheses import Hypotheses, Outcome
from .ideas import Idea
from .lattice import Lattices
from .prior import FleetPrior, Observation
from .repeated_fleets import RepeatedFleets
from .search_log import SearchLog
from .spacing import Contact, share_a_side, share_only_a_corner

# The search for small ships also finds the large ones, so small ships count for more.
SMALL_SHIP_POWER = 1.5
# A follow-up shot, beside a damaged ship, may well miss, so its use to the search counts too.
FOLLOW_UP_WEIGHT = 0.125
MIN_FOLLOW_UP_CHANCE = 0.2


class Targeting:
    def __init__(self, board: Board, sizes: dict[str, int], ideas: set[Idea]) -> None:
        self.board, self.sizes, self.ideas = board, sizes, ideas
        self.prior = FleetPrior(board)
        self.repeats = RepeatedFleets(board)
        self.contacts = [Contact(board, share_a_side), Contact(board, share_only_a_corner)]
        self.lattices = Lattices(board)
        self._chances = self.prior.uniform
        self._initial_density = Density(board, self._chances)

    def new_game(self, budget: int) -> None:
        self.density = self._initial_density.copy()
        self.hypotheses = Hypotheses(self.density, self.sizes, budget)
        self.search = SearchLog(self.board)
        self.repeats.new_game()
        cells = list(range(len(self.board.points)))
        random.shuffle(cells)  # max() takes the first of equals, so this breaks ties
        self.unfired = dict.fromkeys(cells)
        self._beside_hits: list[int] = []
        self._hit_chance = 0.0

    def aim(self) -> int:
        if not self.hypotheses.all:
            return self._aim_simply()
        damaged, unfound = self.hypotheses.damaged_cells(), self.hypotheses.unfound()
        repeated = self.repeats.cell_chances()
        scores = self._search_scores(unfound)
        for cell, chance in damaged.items():
            scores[cell] += chance * FOLLOW_UP_WEIGHT
        for cell, chance in repeated.items():
            scores[cell] += chance
        following_up = max(damaged.values(), default=0) > MIN_FOLLOW_UP_CHANCE
        cell = max(damaged if following_up else self.unfired, key=scores.__getitem__)
        self._hit_chance = damaged.get(cell, 0) + sum(
            count * self.density.chance(size, cell) for size, count in unfound.items()
        )
        self.search.record(cell, searching=damaged.get(cell, 0) < MIN_FOLLOW_UP_CHANCE)
        del self.unfired[cell]
        return cell

    def _search_scores(self, unfound: Mapping[int, float]) -> list[float]:
        """What a shot at each cell does for the search for ships not yet hit."""
        if not unfound:
            return [0.0] * len(self.board.points)
        smallest = min(unfound, key=lambda size: (unfound[size] < 0.5, size))
        weights = [
            count * min(1, smallest / size) ** SMALL_SHIP_POWER / (self.density.total[size] or 1)
            for size, count in unfound.items()
        ]
        # zip() and map() keep this loop over every cell in C, since it runs for each shot.
        by_cell = zip(*(self.density.by_cell[size] for size in unfound), strict=True)
        scores = list(map(sumprod, repeat(weights), by_cell))
        if Idea.LATTICE in self.ideas:
            self.lattices.favour(scores, smallest, self.density.by_cell[smallest])
        return scores

    def _aim_simply(self) -> int:
        """With no hypothesis or no time left, fire beside a recent hit or at the next new cell."""
        while self._beside_hits and self._beside_hits[-1] not in self.unfired:
            self._beside_hits.pop()
        cell = self._beside_hits.pop() if self._beside_hits else next(iter(self.unfired))
        del self.unfired[cell]
        return cell

    def drop_hypotheses(self) -> None:
        """Fix the order of the rest of the search, so that each shot costs next to nothing."""
        self.hypotheses.all = []
        scores = self._search_scores(self.board.fleet)
        self.unfired = dict.fromkeys(sorted(self.unfired, key=scores.__getitem__, reverse=True))

    def record(self, outcome: Outcome) -> None:
        if outcome.hit:
            self._beside_hits += self.board.beside[outcome.cell]
        if not self.hypotheses.all:
            return
        self.repeats.update(outcome.cell, outcome.hit, self._hit_chance)
        self.hypotheses.update(outcome)
        if not self.hypotheses.all:
            self.drop_hypotheses()
        elif outcome.sunk:
            self._beside_hits.clear()
            for contact in self.contacts:
                contact.apply(self.hypotheses.all[0].sunk_ships[-1], self.density)

    def learn(self) -> None:
        """Learn from the game that has just ended."""
        if not self.hypotheses.all:
            return
        best = self.hypotheses.all[0]
        if Idea.RECALL in self.ideas and len(best.sunk_ships) == len(self.sizes):
            self.repeats.learn(self.hypotheses.hits)
        if Idea.SPACING in self.ideas:
            for contact in self.contacts:
                contact.learn(best.sunk_ships, self._chances)
        if Idea.PRIOR in self.ideas:
            self.prior.learn(self._observations(), self.search)
            self._chances = self.prior.chances()
            self._initial_density = Density(self.board, self._chances)

    def _observations(self) -> list[Observation]:
        """Where each ship lay, by the best hypothesis. One never hit has many positions."""
        best = self.hypotheses.all[0]
        observations: list[Observation] = [[position] for position in best.sunk_ships]
        observations += ([position] for _, position in best.damaged)
        possible = {size: self.density.open_positions(size) for size in set(best.unfound)}
        return observations + [possible[size] for size in best.unfound]
