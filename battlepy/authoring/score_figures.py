"""What scoring finds: each agent's shots, and the differences between agents."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched

from battlepy.authoring.score_block import AGENT, Block
from battlepy.game.rules import Rules
from battlepy.match.tally import SideTally
from battlepy.seats.output import CapturedOutput
from battlepy.stats.grouped import mean_of_groups
from battlepy.stats.intervals import Mean, mean_of, quantile

BLOCK_SIZE = 50
"""The fleets that one instance of an agent fires at."""
FEWEST_BLOCKS = 10
"""With fewer, their spread may not show how much the instances of an agent differ."""
GAMES_FOR_AN_INTERVAL = BLOCK_SIZE * FEWEST_BLOCKS


@dataclass
class Score:
    """One agent's games. Means cover only those in which it sank the fleet."""

    rules: Rules
    side: SideTally
    """Its name, time, forfeits and hints."""
    output: CapturedOutput
    shots: Counter[int] = field(default_factory=Counter)
    """How many fleets it sank with each number of shots."""
    unfinished: int = 0
    """Games in which the fleet was still afloat at the limit of shots."""
    by_fleet: array[int] = field(default_factory=partial(array, "H"), repr=False)
    """What each fleet took to sink, or 0 if it stayed afloat."""

    @property
    def agent(self) -> str:
        """As it was given."""
        return self.side.spec

    @property
    def name(self) -> str:
        return self.side.name

    @property
    def sunk(self) -> int:
        return self.shots.total()

    @property
    def mean(self) -> Mean:
        values = (shots or None for shots in self.by_fleet)
        return _mean(values, sum(self.rules.sizes), self.rules.shot_limit, self.side.memoryless)

    @property
    def median(self) -> float | None:
        return quantile(self.shots, 0.5) if self.shots else None

    @property
    def ms_per_game(self) -> float:
        return 1000 * self.side.seconds / max(len(self.by_fleet), 1)

    def over_all(self, fleets: int) -> Score:
        """As if each fleet left afloat took a shot at every cell, so that giving up never pays."""
        cells = self.rules.width * self.rules.height
        by_fleet = array("H", (shots or cells for shots in self.by_fleet))
        by_fleet.extend([cells] * (fleets - len(by_fleet)))
        return replace(self, shots=Counter(by_fleet), by_fleet=by_fleet)

    def add(self, block: Block) -> None:
        played = block.tally.sides[AGENT]
        self.side.seconds += played.seconds
        self.side.profile.add(played.profile)
        self.unfinished += block.tally.draws
        for cause in played.causes.values():
            game = block.fleets.start + cause.first_game
            self.side.note(cause.fault, game, late=cause.late, count=cause.count)
        self.shots.update(filter(None, block.shots))
        self.by_fleet.extend(block.shots)


@dataclass
class Difference:
    """`first`'s shots less `second`'s, on the fleets that both sank."""

    first: Score
    second: Score

    @property
    def games(self) -> int:
        return sum(value is not None for value in self._by_fleet())

    @property
    def mean(self) -> Mean:
        limit = self.first.rules.shot_limit
        memoryless = self.first.side.memoryless and self.second.side.memoryless
        return _mean(self._by_fleet(), -limit, limit, memoryless)

    def _by_fleet(self) -> Iterator[int | None]:
        pairs = zip(self.first.by_fleet, self.second.by_fleet, strict=True)
        return (a - b if a and b else None for a, b in pairs)


def _mean(by_fleet: Iterable[int | None], least: int, most: int, memoryless: bool | None) -> Mean:
    """One instance's games may depend on each other, unless it is `memoryless`. Blocks do not."""
    counts, groups = Counter[int](), []
    for block in batched(by_fleet, BLOCK_SIZE, strict=False):
        if values := [value for value in block if value is not None]:
            counts.update(values)
            groups.append((sum(values), len(values)))
    if len(groups) >= FEWEST_BLOCKS:
        return mean_of_groups(groups, least, most)
    mean = mean_of(counts, least, most)
    return mean if memoryless else Mean(mean.value)
