"""The attack: fire where a ship is likeliest, by all that this game and earlier ones have shown."""

import random
from collections.abc import Mapping
from itertools import repeat
from math import sumprod

from .board import Board
from .ideas import Idea
from .lattice import Lattices
from .prior import FleetPrior, Sighting
from .recall import Recall
from .slowness import SearchLog
from .spacing import Contact, share_a_side, share_only_a_corner
from .stories import Outcome, Stories
from .water import OpenWater

# Large ships turn up during the search for small ones, so small ones steer it.
SMALL_SHIP_POWER = 1.5
# Beside a wounded ship, a shot's use to the search counts for much, since it may well miss.
CHASE_WEIGHT = 0.125
WORTH_CHASING = 0.2


class Gunner:
    def __init__(self, board: Board, sizes: dict[str, int], ideas: set[Idea]) -> None:
        self.board, self.sizes, self.ideas = board, sizes, ideas
        self.prior = FleetPrior(board)
        self.recall = Recall(board)
        self.contacts = [Contact(board, share_a_side), Contact(board, share_only_a_corner)]
        self.lattices = Lattices(board)
        self._chances = self.prior.uniform
        self._untouched = OpenWater(board, self._chances)

    def new_game(self, effort: int) -> None:
        self.water = self._untouched.fresh_copy()
        self.stories = Stories(self.water, self.sizes, effort)
        self.search = SearchLog(self.board)
        self.recall.new_game()
        cells = list(range(len(self.board.points)))
        random.shuffle(cells)  # max() takes the first of equals, so this breaks ties
        self.unfired = dict.fromkeys(cells)
        self._leads: list[int] = []
        self._hit_chance = 0.0

    def aim(self) -> int:
        if not self.stories.all:
            return self._aim_quickly()
        wounded, unfound = self.stories.wounded_cells(), self.stories.unfound()
        recalled = self.recall.cell_chances()
        scores = self._search_scores(unfound)
        for cell, chance in wounded.items():
            scores[cell] += chance * CHASE_WEIGHT
        for cell, chance in recalled.items():
            scores[cell] += chance
        chasing = max(wounded.values(), default=0) > WORTH_CHASING
        cell = max(wounded if chasing else self.unfired, key=scores.__getitem__)
        self._hit_chance = wounded.get(cell, 0) + sum(
            count * self.water.chance(size, cell) for size, count in unfound.items()
        )
        self.search.note(cell, searching=wounded.get(cell, 0) < WORTH_CHASING)
        del self.unfired[cell]
        return cell

    def _search_scores(self, unfound: Mapping[int, float]) -> list[float]:
        """What a shot at each cell does for the search for ships not yet hit."""
        if not unfound:
            return [0.0] * len(self.board.points)
        smallest = min(unfound, key=lambda size: (unfound[size] < 0.5, size))
        weights = [
            count * min(1, smallest / size) ** SMALL_SHIP_POWER / (self.water.mass[size] or 1)
            for size, count in unfound.items()
        ]
        heats = zip(*(self.water.heat[size] for size in unfound), strict=True)
        scores = list(map(sumprod, repeat(weights), heats))
        if Idea.LATTICE in self.ideas:
            self.lattices.favour(scores, smallest, self.water.heat[smallest])
        return scores

    def _aim_quickly(self) -> int:
        """Next to a recent hit, or else the next new cell: for when no story or no time is left."""
        while self._leads and self._leads[-1] not in self.unfired:
            self._leads.pop()
        cell = self._leads.pop() if self._leads else next(iter(self.unfired))
        del self.unfired[cell]
        return cell

    def give_up_stories(self) -> None:
        """Fix the order of the rest of the search, so that each shot costs next to nothing."""
        self.stories.all = []
        scores = self._search_scores(self.board.fleet)
        self.unfired = dict.fromkeys(sorted(self.unfired, key=scores.__getitem__, reverse=True))

    def record(self, outcome: Outcome) -> None:
        if outcome.hit:
            self._leads += self.board.beside[outcome.cell]
        if not self.stories.all:
            return
        self.recall.update(outcome.cell, outcome.hit, self._hit_chance)
        self.stories.update(outcome)
        if not self.stories.all:
            self.give_up_stories()
        elif outcome.sunk:
            self._leads.clear()
            for contact in self.contacts:
                contact.apply(self.stories.all[0].wrecks[-1], self.water)

    def learn(self) -> None:
        """Take in the game that has just ended."""
        if not self.stories.all:
            return
        story = self.stories.all[0]
        if Idea.RECALL in self.ideas and len(story.wrecks) == len(self.sizes):
            self.recall.learn(self.stories.hits)
        if Idea.SPACING in self.ideas:
            for contact in self.contacts:
                contact.learn(story.wrecks, self._chances)
        if Idea.PRIOR in self.ideas:
            self.prior.learn(self._sightings(), self.search)
            self._chances = self.prior.chances()
            self._untouched = OpenWater(self.board, self._chances)

    def _sightings(self) -> list[Sighting]:
        """What the likeliest story says of each ship. One never hit lay in open water."""
        story = self.stories.all[0]
        sightings: list[Sighting] = [[wreck] for wreck in story.wrecks]
        sightings += ([position] for _, position in story.wounded)
        open_water = {size: self.water.open_positions(size) for size in set(story.unfound)}
        return sightings + [open_water[size] for size in story.unfound]
