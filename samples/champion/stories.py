"""Which hits belong to which ship: every story that fits the shots so far, with its chance.

With ship names there are a handful of stories. Without them a row of three hits may be one
ship, two or three, and later shots tell the stories apart.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from operator import attrgetter
from typing import NamedTuple

from .board import Position
from .water import CERTAIN, OpenWater

NEGLIGIBLE = 1e-6
ROOM = 3000  # the stories kept, times the fleet's cells, since each hit multiplies them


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
    """The likeliest stories, best first.

    None is left once the true one is lost for good, or `effort` stories have been built.
    """

    def __init__(self, water: OpenWater, sizes: dict[str, int], effort: int) -> None:
        self.water, self.sizes = water, sizes
        self._limit = max(12, ROOM // sum(sizes.values()))
        self._outcomes: dict[int, Outcome] = {}  # by cell, in the order fired
        self._effort_left = effort
        self.all: list[Story]
        self._begin()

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
        self._outcomes[outcome.cell] = outcome
        if outcome.hit:
            stories = self._explain_hit(outcome, self.water.share)
        else:
            stories = [story for story in self.all if not story.taken >> outcome.cell & 1]
        missed = {size: 1 - self.water.chance(size, outcome.cell) for size in self.water.mass}
        self.all = self._likeliest(stories, missed)
        self.water.close(outcome.cell)
        if not self.all and self._effort_left > 0:
            self._retell()

    def _begin(self) -> None:
        self.all = [Story(1.0, tuple(sorted(self.sizes.values())))]
        self.hits = 0
        self._named: set[str] = set()

    def _retell(self) -> None:
        """The true story was pruned, so go over the hits again. Hindsight leaves few rivals."""
        self._begin()
        for outcome in self._outcomes.values():
            if outcome.hit:
                stories = self._explain_hit(outcome, self._weight_in_hindsight)
                self.all = self._likeliest(stories, dict.fromkeys(self.water.mass, 1.0))
        missed = {size: mass / CERTAIN for size, mass in self.water.mass.items()}
        self.all = self._likeliest(self.all, missed)

    def _weight_in_hindsight(self, position: Position) -> float:
        shots = [self._outcomes[cell] for cell in position.cells if cell in self._outcomes]
        fits = (
            (position.mask & self.hits).bit_count() == 1
            and all(shot.hit and shot.name == shots[0].name for shot in shots)
            and sum(shot.sunk for shot in shots) == (len(shots) == position.size)
        )
        # Each whole story gets this boost once for every hit, so it only steers the pruning.
        return self.water.prior[position.index] * 30.0 ** len(shots) if fits else 0

    def _explain_hit(self, outcome: Outcome, weight_of: Callable[[Position], float]) -> list[Story]:
        self.hits |= 1 << outcome.cell
        if outcome.name is None:
            sizes = list(self.water.mass)
        else:
            sizes = [] if outcome.name in self._named else [self.sizes[outcome.name]]
            self._named.add(outcome.name)
        new_ships = [
            (position, weight)
            for size in sizes
            if (size == 1) == outcome.sunk
            for position in self.water.board.through[size][outcome.cell]
            if (weight := weight_of(position))
        ]
        stories: list[Story] = []
        for story in self.all:
            if story.taken >> outcome.cell & 1:
                stories += self._hit_again(story, outcome)
            else:
                stories += _first_hit(story, outcome, new_ships)
        self._effort_left -= len(stories)
        return stories if self._effort_left > 0 else []

    def _hit_again(self, story: Story, outcome: Outcome) -> Iterator[Story]:
        name, position = next(ship for ship in story.wounded if outcome.cell in ship[1].cells)
        sunk = self.hits & position.mask == position.mask
        if name == outcome.name and sunk == outcome.sunk:
            yield _sink(story, position) if sunk else story

    def _likeliest(self, stories: list[Story], missed: dict[int, float]) -> list[Story]:
        """Weigh in the chance that each unfound ship was `missed`; merge, prune and normalise."""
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
        return sorted(kept, key=attrgetter("chance"), reverse=True)[: self._limit]


def _first_hit(
    story: Story, outcome: Outcome, new_ships: list[tuple[Position, float]]
) -> Iterator[Story]:
    for position, chance in new_ships:
        if position.size in story.unfound and not position.mask & story.taken:
            at = story.unfound.index(position.size)
            new = Story(
                story.chance * chance * story.unfound.count(position.size),
                story.unfound[:at] + story.unfound[at + 1 :],
                (*story.wounded, (outcome.name, position)),
                story.wrecks,
                story.taken | position.mask,
            )
            yield _sink(new, position) if outcome.sunk else new


def _sink(story: Story, wreck: Position) -> Story:
    wounded = tuple(ship for ship in story.wounded if ship[1] is not wreck)
    wrecks = (*story.wrecks, wreck)
    return Story(story.chance, story.unfound, wounded, wrecks, story.taken & ~wreck.mask)
