"""Which hits belong to which ship: every hypothesis that fits the shots so far, with its chance.

With ship names there are only a few hypotheses. Without them a row of three hits may be one
ship, two or three, and later shots show which.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from operator import attrgetter
from typing import NamedTuple

from .board import Position, cells_of
from .density import SCALE, Density

NEGLIGIBLE = 1e-6
MAX_CELLS = 3000  # hypotheses kept times cells in the fleet; each hit multiplies the hypotheses

type WeightOf = Callable[[Position], float]


@dataclass(slots=True)
class Outcome:
    """What the referee said about one shot."""

    cell: int
    hit: bool = False
    name: str | None = None
    sunk: bool = False
    size: int | None = None  # of the ship that sank, if it was named


class Hypothesis(NamedTuple):
    chance: float
    unfound: tuple[int, ...]  # the sizes of the ships that no shot has hit
    damaged: tuple[tuple[str | None, Position], ...] = ()
    sunk_ships: tuple[Position, ...] = ()
    occupied: int = 0  # the cells of the damaged ships


class Hypotheses:
    """The likeliest hypotheses, best first.

    None is left once the true one cannot be recovered, or `budget` hypotheses have been built.
    """

    def __init__(self, density: Density, sizes: dict[str, int], budget: int) -> None:
        self.density, self.sizes = density, sizes
        self._limit = max(12, MAX_CELLS // sum(sizes.values()))
        self._outcomes: dict[int, Outcome] = {}  # by cell, in the order fired
        self._budget = budget
        self.all: list[Hypothesis]
        self._reset()

    def damaged_cells(self) -> dict[int, float]:
        """The chance that a damaged ship lies on each cell not yet fired at."""
        chances: dict[int, float] = defaultdict(float)
        for hypothesis in self.all:
            for _, position in hypothesis.damaged:
                for cell in position.cells:
                    chances[cell] += hypothesis.chance
        return {cell: chance for cell, chance in chances.items() if not self.hits >> cell & 1}

    def unfound(self) -> dict[int, float]:
        """The expected number of ships of each size that no shot has hit."""
        counts: dict[int, float] = defaultdict(float)
        for hypothesis in self.all:
            for size in hypothesis.unfound:
                counts[size] += hypothesis.chance
        return counts

    def update(self, outcome: Outcome) -> None:
        """Apply Bayes' rule to one shot."""
        self._outcomes[outcome.cell] = outcome
        if outcome.hit:
            hypotheses = self._explain_hit(outcome, self.density.share)
        else:
            hypotheses = [each for each in self.all if not each.occupied >> outcome.cell & 1]
        board, before = self.density.board, self.density.total.copy()
        self.density.rule_out(outcome.cell)
        if outcome.hit and board.no_touching:
            for cell in board.beside[outcome.cell] + board.diagonal[outcome.cell]:
                self.density.rule_out(cell)
        missed = {size: total / (before[size] or 1) for size, total in self.density.total.items()}
        self.all = self._prune(hypotheses, missed)
        if not self.all and self._budget > 0:
            self._rebuild()

    def _reset(self) -> None:
        self.all = [Hypothesis(1.0, tuple(sorted(self.sizes.values())))]
        self.hits = 0
        self._named: set[str] = set()

    def _rebuild(self) -> None:
        """The true hypothesis was pruned, so start again. With all shots known, few others fit."""
        self._reset()
        for outcome in self._outcomes.values():
            if outcome.hit:
                hypotheses = self._explain_hit(outcome, self._weight_given_shots)
                self.all = self._prune(hypotheses, dict.fromkeys(self.density.total, 1.0))
        missed = {size: total / SCALE for size, total in self.density.total.items()}
        self.all = self._prune(self.all, missed)

    def _weight_given_shots(self, position: Position) -> float:
        shots = [self._outcomes[cell] for cell in position.cells if cell in self._outcomes]
        around = map(self._outcomes.get, cells_of(position.footprint & ~position.mask))
        fits = (
            (position.mask & self.hits).bit_count() == 1
            and all(shot.hit and shot.name == shots[0].name for shot in shots)
            and sum(shot.sunk for shot in shots) == (len(shots) == position.size)
            and all(shot.size in (None, position.size) for shot in shots)
            and not any(shot and shot.hit for shot in around)
        )
        # Each complete hypothesis gets this factor once a hit, so it affects only the pruning.
        return self.density.prior[position.index] * 30.0 ** len(shots) if fits else 0

    def _explain_hit(self, outcome: Outcome, weight_of: WeightOf) -> list[Hypothesis]:
        self.hits |= 1 << outcome.cell
        if outcome.name is None:
            sizes = list(self.density.total)
        else:
            sizes = [] if outcome.name in self._named else [self.sizes[outcome.name]]
            self._named.add(outcome.name)
        new_ships = [
            (position, weight)
            for size in sizes
            if (size == 1) == outcome.sunk and outcome.size in (None, size)
            for position in self.density.board.through[size][outcome.cell]
            if (weight := weight_of(position))
        ]
        hypotheses: list[Hypothesis] = []
        for hypothesis in self.all:
            if hypothesis.occupied >> outcome.cell & 1:
                hypotheses += self._hit_again(hypothesis, outcome)
            else:
                hypotheses += _first_hit(hypothesis, outcome, new_ships)
        self._budget -= len(hypotheses)
        return hypotheses if self._budget > 0 else []

    def _hit_again(self, hypothesis: Hypothesis, outcome: Outcome) -> Iterator[Hypothesis]:
        name, position = next(ship for ship in hypothesis.damaged if outcome.cell in ship[1].cells)
        sunk = self.hits & position.mask == position.mask
        if name == outcome.name and sunk == outcome.sunk and outcome.size in (None, position.size):
            yield _sink(hypothesis, position) if sunk else hypothesis

    def _prune(self, hypotheses: list[Hypothesis], missed: dict[int, float]) -> list[Hypothesis]:
        """Weigh in the chance that each unfound ship was `missed`; merge, prune and normalise."""
        # Hypotheses that differ only in their sunk ships predict the same, so they are merged.
        merged: dict[object, tuple[float, Hypothesis]] = {}
        for hypothesis in hypotheses:
            chance = hypothesis.chance * prod(map(missed.__getitem__, hypothesis.unfound))
            key = hypothesis.unfound, hypothesis.damaged
            so_far, first = merged.get(key, (0.0, hypothesis))
            merged[key] = so_far + chance, first
        total = sum(chance for chance, _ in merged.values())
        kept = [
            Hypothesis(chance / total, *hypothesis[1:])
            for chance, hypothesis in merged.values()
            if chance > NEGLIGIBLE * total
        ]
        return sorted(kept, key=attrgetter("chance"), reverse=True)[: self._limit]


def _first_hit(
    hypothesis: Hypothesis, outcome: Outcome, new_ships: list[tuple[Position, float]]
) -> Iterator[Hypothesis]:
    for position, chance in new_ships:
        if position.size in hypothesis.unfound and not position.footprint & hypothesis.occupied:
            at = hypothesis.unfound.index(position.size)
            new = Hypothesis(
                hypothesis.chance * chance * hypothesis.unfound.count(position.size),
                hypothesis.unfound[:at] + hypothesis.unfound[at + 1 :],
                (*hypothesis.damaged, (outcome.name, position)),
                hypothesis.sunk_ships,
                hypothesis.occupied | position.mask,
            )
            yield _sink(new, position) if outcome.sunk else new


def _sink(hypothesis: Hypothesis, position: Position) -> Hypothesis:
    chance, unfound, damaged, sunk_ships, occupied = hypothesis
    damaged = tuple(ship for ship in damaged if ship[1] is not position)
    return Hypothesis(chance, unfound, damaged, (*sunk_ships, position), occupied & ~position.mask)
