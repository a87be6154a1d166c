"""Shooting alone: how many shots agents need to sink the same random fleets."""

from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from random import Random

from battlepy.entries.locate import locate
from battlepy.entries.source import Source
from battlepy.game.grid import Grid
from battlepy.game.record import Ending, GameRecord
from battlepy.game.referee import Referee
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.match.match import check_games, play_games
from battlepy.match.opening import open_agent, pin_to_core
from battlepy.match.seeds import derive_seed, seed_or_new
from battlepy.match.tally import SideTally, Tally
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import FleetRevealingSeat, ScriptedSeat, sparing_shots
from battlepy.stats.intervals import Mean, mean_of, quantile

GAMES = 1000
AGENT = 0
"""The side on which an agent meets a script."""


def tally_against_script(spec: str) -> Tally:
    return Tally((SideTally(spec, spec), SideTally("script", "script")))


@dataclass
class Score:
    """One agent's games. Means cover only those in which it sank the fleet."""

    rules: Rules
    tally: Tally
    output: CapturedOutput
    shots: Counter[int] = field(default_factory=Counter)
    """How many fleets it sank with each number of shots."""

    @property
    def side(self) -> SideTally:
        """Its spec, name, forfeits and hints."""
        return self.tally.sides[AGENT]

    @property
    def sunk(self) -> int:
        return self.shots.total()

    @property
    def unfinished(self) -> int:
        """Games in which the fleet was still afloat at the limit of shots."""
        return self.tally.draws

    @property
    def mean(self) -> Mean:
        return mean_of(self.shots, sum(self.rules.sizes), self.rules.shot_limit)

    @property
    def median(self) -> float | None:
        return quantile(self.shots, 0.5) if self.shots else None

    @property
    def ms_per_game(self) -> float:
        return self.tally.ms_per_game(AGENT)

    def add(self, record: GameRecord) -> int | None:
        """Returns the shots that it took, if it sank the fleet."""
        self.tally.add(record)
        if record.ending is not Ending.SUNK:
            return None
        shots = len(record.shots_by(AGENT))
        self.shots[shots] += 1
        return shots


@dataclass
class Difference:
    """`first`'s shots less `second`'s, on the fleets that both sank."""

    first: Score
    second: Score
    shots: Counter[int] = field(default_factory=Counter)

    @property
    def mean(self) -> Mean:
        limit = self.first.rules.shot_limit
        return mean_of(self.shots, -limit, limit)


class Scoring:
    """Each fleet goes to every agent before the next is drawn, so only counts need be kept."""

    def __init__(
        self, sources: Sequence[Source], options: AgentOptions, games: int, seed: int
    ) -> None:
        check_games(games)
        self.options, self.seed = options, seed
        self.games = 0
        """How many fleets every agent has fired at so far."""
        self._games_wanted = games
        self._sources = list({source.spec: source for source in sources}.values())
        self._fleet = Grid()
        self.scores = [
            Score(
                options.rules,
                tally_against_script(source.spec),
                CapturedOutput(options.output_limit),
            )
            for source in self._sources
        ]
        self.differences = [Difference(*pair) for pair in combinations(self.scores, 2)]

    def play(self) -> Generator[None]:
        """Yields after each fleet. It raises `LoadError` before the first, if at all."""
        with ExitStack() as stack:
            stack.enter_context(pin_to_core(self._sources, self.options))
            matches = list(map(partial(self._open, stack), self._sources, self.scores, strict=True))
            for number in range(self._games_wanted):
                generator = Random(derive_seed(self.seed, "score fleet", number))
                self._fleet = Grid.random(generator, self.options.rules)
                self._add(list(map(next, matches)))
                yield

    def _open(self, stack: ExitStack, source: Source, score: Score) -> Iterator[GameRecord]:
        seed = derive_seed(self.seed, "score agent", source.spec)
        seat = stack.enter_context(open_agent(source, self.options, seed, score.output))
        score.side.name, score.side.hints = seat.name, seat.hints
        shooter = FleetRevealingSeat(seat)
        target = ScriptedSeat("target", lambda: (self._fleet, sparing_shots(shooter)))
        referee = Referee(self.options.rules, (shooter, target))
        # Not the score's own tally, which must not count a fleet until every agent has had it.
        return play_games(referee, self._games_wanted, tally_against_script(source.spec))

    def _add(self, records: Sequence[GameRecord]) -> None:
        shots = list(map(Score.add, self.scores, records, strict=True))
        for difference, (a, b) in zip(self.differences, combinations(shots, 2), strict=True):
            if a is not None and b is not None:
                difference.shots[a - b] += 1
        self.games += 1


def score_agents(
    *specs: str,
    games: int = GAMES,
    seed: int | None = None,
    rules: Rules = DEFAULT_RULES,
    trust: bool = False,
) -> Scoring:
    """Plays every game, as `battlepy score` does. Read `scores` and `differences` of the result."""
    sources = list(map(locate, specs))
    scoring = Scoring(sources, AgentOptions(rules, trust), games, seed_or_new(seed))
    deque(scoring.play(), maxlen=0)
    return scoring
