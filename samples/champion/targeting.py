"""Chooses each shot: the cell most likely to hold a ship, given this game and earlier ones."""

import random
from collections.abc import Mapping
from itertools import repeat
from math import sumprod

from .board import Board
from .cover import Covers
from .density import Density
from .endgame import Endgame, endgame_of
from .hypotheses import Hypotheses, Outcome
from .ideas import Idea
from .prior import FleetPrior, Observation
from .repeated_fleets import MIN_REPEAT_RATE, RepeatedFleets
from .search_log import SearchLog
from .spacing import Contact, share_a_side, share_only_a_corner

type ByNumber = Mapping[int, float]  # by cell, or by size

# The search for small ships also finds the large ones, so small ships count for more.
SMALL_SHIP_POWER = 1.9
# For the smallest size sought and then the next ones, according to whether the smallest is 2.
COVER_BONUSES = {True: (1.43, 1.14, 1.06), False: (1.25, 1.06)}
ISOLATION_POWERS = (0.9, 0.25)
# What a hit on a damaged ship is worth, in best searching shots. It is less while a ship of two
# cells is sought: that search is so close that it shows where the damaged ship lies at no cost.
FOLLOW_UP_WEIGHT = 6.0
NAMED_FOLLOW_UP_WEIGHT, UNNAMED_FOLLOW_UP_WEIGHT = 2.2, 4.0
MIN_SEARCH_SCORE = 0.05
MIN_FOLLOW_UP_CHANCE = 0.2
CERTAIN = 0.9999
SHORTLIST = 16
PLAYED_OUT = 4


class Targeting:
    def __init__(
        self, board: Board, sizes: dict[str, int], ideas: set[Idea], hits_are_named: bool
    ) -> None:
        self.board, self.sizes, self.ideas = board, sizes, ideas
        self.prior = FleetPrior(board)
        self.repeats = RepeatedFleets(board)
        self.contacts = [Contact(board, share_a_side), Contact(board, share_only_a_corner)]
        self.covers = Covers(board)
        self._follow_up_weight = (
            NAMED_FOLLOW_UP_WEIGHT if hits_are_named else UNNAMED_FOLLOW_UP_WEIGHT
        )
        self._chances = self.prior.uniform
        self._initial_density = Density(board, self._chances)

    def new_game(self, budget: int) -> None:
        self.density = self._initial_density.copy()
        self.hypotheses = Hypotheses(self.density, self.sizes, budget)
        self.endgame: Endgame | None = None
        self.search = SearchLog(self.board)
        self.repeats.new_game()
        cells = list(range(len(self.board.points)))
        random.shuffle(cells)  # sorting keeps equals in order, so this breaks ties
        self.unfired = dict.fromkeys(cells)
        self._beside_hits: list[int] = []
        self._hit_chance = 0.0

    def aim(self) -> int:
        if not self.hypotheses.all:
            return self._aim_simply()
        damaged, unfound = self.hypotheses.damaged_cells(), self.hypotheses.unfound()
        cell = max(damaged, key=damaged.__getitem__, default=0)
        if damaged.get(cell, 0) < CERTAIN:
            cell = self._choose(self._shortlist(damaged, unfound))
        self._hit_chance = self._chance_at(cell, damaged, unfound)
        self.search.record(cell, searching=damaged.get(cell, 0) < MIN_FOLLOW_UP_CHANCE)
        del self.unfired[cell]
        return cell

    def explanation(self, shot: int) -> tuple[str, dict[int, float]]:
        """Why it has just aimed there, and the chance of a ship on each cell that was open."""
        if not self.hypotheses.all:
            return "aiming by a simple rule", {}
        damaged, unfound = self.hypotheses.damaged_cells(), self.hypotheses.unfound()
        repeated, new_fleet = self.repeats.cell_chances(), 1 - self.repeats.chance()
        chances = {
            cell: min(1, repeated[cell] + new_fleet * self._chance_at(cell, damaged, unfound))
            for cell in (shot, *self.unfired)
        }
        doing = "searching" if self.search.searching[shot] else "following up a hit"
        return f"{'endgame' if self.endgame else doing}: {chances[shot]:.0%} to hit", chances

    def _chance_at(self, cell: int, damaged: ByNumber, unfound: ByNumber) -> float:
        """The chance that a ship lies on the cell, if the fleet is not one seen before."""
        found_here = (count * self.density.chance(size, cell) for size, count in unfound.items())
        return damaged.get(cell, 0) + sum(found_here)

    def _shortlist(self, damaged: ByNumber, unfound: ByNumber) -> list[int]:
        """The cells with the highest scores, the best first."""
        sought = _sought_sizes(unfound)
        search = self._search_scores(unfound, sought)
        weight = self._follow_up_weight if sought[:1] == [2] else FOLLOW_UP_WEIGHT
        weight *= max(MIN_SEARCH_SCORE, *search)
        scores = search.copy()
        for cell, chance in damaged.items():
            search[cell] *= 1 + chance
            scores[cell] = search[cell] + weight * chance
        for cell, chance in self.repeats.cell_chances().items():
            scores[cell] += chance
        cells = sorted(self.unfired, key=scores.__getitem__, reverse=True)[:SHORTLIST]
        if Idea.LATTICE in self.ideas:
            for size, power in zip(sought, ISOLATION_POWERS, strict=False):
                for cell in cells:
                    gain = search[cell] * (self.density.isolation(size, cell) ** power - 1)
                    search[cell] += gain
                    scores[cell] += gain
        return sorted(cells, key=scores.__getitem__, reverse=True)

    def _search_scores(self, unfound: ByNumber, sought: list[int]) -> list[float]:
        """What a shot at each cell does for the search for ships not yet hit."""
        if not unfound:
            return [0.0] * len(self.board.points)
        smallest = sought[0] if sought else max(unfound)
        weights = [
            count * min(1, smallest / size) ** SMALL_SHIP_POWER / (self.density.total[size] or 1)
            for size, count in unfound.items()
        ]
        # zip() and map() keep this loop over every cell in C, since it runs for each shot.
        by_cell = zip(*(self.density.by_cell[size] for size in unfound), strict=True)
        scores = list(map(sumprod, repeat(weights), by_cell))
        if Idea.LATTICE in self.ideas:
            for size, bonus in zip(sought, COVER_BONUSES[smallest == 2], strict=False):
                for cell in self.covers.cells(size, self.density.by_cell[size]):
                    scores[cell] *= bonus
        return scores

    def _choose(self, shortlist: list[int]) -> int:
        if Idea.ENDGAME not in self.ideas or self.repeats.chance() > MIN_REPEAT_RATE:
            return shortlist[0]
        self.endgame = self.endgame or endgame_of(self.hypotheses)
        return self.endgame.best(shortlist[:PLAYED_OUT]) if self.endgame else shortlist[0]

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
        scores = self._search_scores(self.board.fleet, _sought_sizes(self.board.fleet))
        self.unfired = dict.fromkeys(sorted(self.unfired, key=scores.__getitem__, reverse=True))

    def record(self, outcome: Outcome) -> None:
        if outcome.hit:
            self._beside_hits += self.board.beside[outcome.cell]
        if not self.hypotheses.all:
            return
        self.repeats.update(outcome.cell, outcome.hit, self._hit_chance)
        self.hypotheses.update(outcome)
        if self.endgame and outcome.hit:
            self.endgame = None  # few fleets are left, so a new one is soon made
        elif self.endgame:
            self.endgame.rule_out(outcome.cell)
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


def _sought_sizes(unfound: ByNumber) -> list[int]:
    """The sizes that are probably still to be found, smallest first. No cover helps with size 1."""
    return sorted(size for size, count in unfound.items() if count >= 0.5 and size > 1)
