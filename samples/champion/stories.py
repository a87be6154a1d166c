"""Which hits belong to which ship: every story that fits the shots so far, with its chance.

With ship names there are a handful of stories. Without them a row of three hits may be one
ship, two or three, and later shots tell the stories apart.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from operator import attrgetter
from typing import NamedTuple

from .board import Position
from .water import OpenWater

NEGLIGIBLE = 1e-7


@dataclass(slots=True)
class Outcome:
    """What the referee said about one shot."""

    cell: int
    hit: bool = False
    name: str | None = None
    sunk: bool = False


class Story(NamedTuple):
    chance: float
    unfound: tuple[int, ...]  # the sizes of the ships that it leaves in open water
    wounded: tuple[tuple[str | None, Position], ...] = ()
    wrecks: tuple[Position, ...] = ()
    taken: int = 0  # the cells of the wounded ships


class Stories:
    """The likeliest `limit` stories, best first. None is left if the true one was dropped."""

    def __init__(self, water: OpenWater, sizes: dict[str, int], limit: int) -> None:
        self.water, self.sizes, self.limit = water, sizes, limit
        self.all = [Story(1.0, tuple(sorted(sizes.values())))]
        self.hits = 0
        self._named: set[str] = set()

    def wounded_cells(self) -> dict[int, float]:
        """The chance that a wounded ship lies on each cell not yet fired at."""
        chances: dict[int, float] = defaultdict(float)
        for story in self.all:
            for _, position in story.wounded:
                for cell in position.cells:
                    chances[cell] += story.chance
        return {cell: chance for cell, chance in chances.items() if not self.hits >> cell & 1}

    def unfound(self) -> dict[int, float]:
        """The expected number of ships of each size that no shot has hit."""
        counts: dict[int, float] = defaultdict(float)
        for story in self.all:
            for size in story.unfound:
                counts[size] += story.chance
        return counts

    def update(self, outcome: Outcome) -> None:
        """Apply Bayes' rule to one shot."""
        bit = 1 << outcome.cell
        if outcome.hit:
            self.hits |= bit
            stories = [new for story in self.all for new in self._explain_hit(story, outcome)]
            if outcome.name is not None:
                self._named.add(outcome.name)
        else:
            stories = [story for story in self.all if not story.taken & bit]
        self.all = self._likeliest(stories, outcome.cell)
        self.water.close(outcome.cell)

    def _explain_hit(self, story: Story, outcome: Outcome) -> Iterator[Story]:
        if story.taken >> outcome.cell & 1:
            yield from self._hit_again(story, outcome)
        elif outcome.name is None:
            for size in dict.fromkeys(story.unfound):
                yield from self._new_ship(story, size, outcome)
        elif outcome.name not in self._named:
            yield from self._new_ship(story, self.sizes[outcome.name], outcome)

    def _hit_again(self, story: Story, outcome: Outcome) -> Iterator[Story]:
        name, position = next(ship for ship in story.wounded if outcome.cell in ship[1].cells)
        sunk = self.hits & position.mask == position.mask
        if name == outcome.name and sunk == outcome.sunk:
            yield _sink(story, position) if sunk else story

    def _new_ship(self, story: Story, size: int, outcome: Outcome) -> Iterator[Story]:
        if (size == 1) != outcome.sunk:
            return
        at = story.unfound.index(size)
        unfound = story.unfound[:at] + story.unfound[at + 1 :]
        share = story.chance * story.unfound.count(size) / self.water.mass[size]
        for position in self.water.board.through[size][outcome.cell]:
            weight = self.water.weights[position.index]
            if weight and not position.mask & story.taken:
                wounded = (*story.wounded, (outcome.name, position))
                taken = story.taken | position.mask
                new = Story(share * weight, unfound, wounded, story.wrecks, taken)
                yield _sink(new, position) if outcome.sunk else new

    def _likeliest(self, stories: list[Story], cell: int) -> list[Story]:
        """Weigh in that the shot missed every unfound ship, then merge, prune and normalise."""
        missed = {size: 1 - self.water.chance(size, cell) for size in self.water.mass}
        # Stories that differ only in their wrecks have the same future.
        futures: dict[object, tuple[float, Story]] = {}
        for story in stories:
            chance = story.chance * prod(map(missed.__getitem__, story.unfound))
            future = story.unfound, story.wounded
            so_far, first = futures.get(future, (0.0, story))
            futures[future] = so_far + chance, first
        total = sum(chance for chance, _ in futures.values())
        kept = [
            Story(chance / total, *story[1:])
            for chance, story in futures.values()
            if chance > NEGLIGIBLE * total
        ]
        return sorted(kept, key=attrgetter("chance"), reverse=True)[: self.limit]


def _sink(story: Story, wreck: Position) -> Story:
    wounded = tuple(ship for ship in story.wounded if ship[1] is not wreck)
    wrecks = (*story.wrecks, wreck)
    return Story(story.chance, story.unfound, wounded, wrecks, story.taken & ~wreck.mask)
