"""Shooting alone: how many shots agents need to sink the same random fleets."""

import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise
from math import ceil, inf

from battlepy.authoring.score_block import AGENT, Block, play_block, skip_block
from battlepy.authoring.score_figures import BLOCK_SIZE, GAMES_FOR_AN_INTERVAL, Difference, Score
from battlepy.common.errors import LoadError, UsageError
from battlepy.common.text import plain
from battlepy.entries.gather import gather
from battlepy.entries.source import Source
from battlepy.game.record import Fault
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.match.api import Agent, source_of, spec_or_class
from battlepy.match.inspection import debug_stop
from battlepy.match.labels import numbered
from battlepy.match.match import check_games
from battlepy.match.opening import confinement_gap
from battlepy.match.seeds import seed_or_new
from battlepy.match.tally import SideTally
from battlepy.seats.options import DEFAULT_MEMORY_MIB, TOURNAMENT_OUTPUT_LIMIT, AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.tournament.streaming import Stream, StreamingJob, can_share
from battlepy.tournament.workers import Job, default_jobs

GAMES = 1000
MOST_AGENTS_IN_ALL_PAIRS = 30


class Scoring:
    """Every agent has a block of fleets before any has the next, so all have had the same."""

    def __init__(
        self,
        sources: Sequence[Source],
        options: AgentOptions,
        games: int,
        seed: int,
        disqualified: Mapping[str, str] | None = None,
    ) -> None:
        check_games(games)
        self.options, self.seed = options, seed
        self.games = 0
        """How many fleets every agent has fired at so far."""
        self.share_done = 0.0
        self.load_errors = {spec: LoadError(why) for spec, why in (disqualified or {}).items()}
        self._fleets = range(games)
        self.sources = sources
        self._scores = [
            Score(
                options.rules,
                SideTally.of(source),
                CapturedOutput(options.output_limit),
            )
            for source in sources
        ]
        self._spent: dict[str, Fault] = {}
        """Those who used up their budget in a block, and so forfeit the later ones too."""
        self._round: list[tuple[Score, Block]] = []
        self._lines_passed_on = 0
        self._latest: Score | None = None

    @property
    def scores(self) -> list[Score]:
        """In the order in which the agents were given."""
        return [score for score in self._scores if score.agent not in self.load_errors]

    @property
    def ranking(self) -> list[Score]:
        """The fewest mean shots first, with a fleet left afloat counted against the agent."""

        def shots(score: Score) -> float:
            return (score.sunk and score.over_all(self.games).mean.value) or inf

        return sorted(self.scores, key=shots)

    @property
    def differences(self) -> list[Difference]:
        """Every pair, or in a large field each agent and the next in the ranking."""
        few = len(self.scores) <= MOST_AGENTS_IN_ALL_PAIRS
        pairs = combinations(self.scores, 2) if few else pairwise(self.ranking)
        return [Difference(*pair) for pair in pairs]

    @property
    def disqualified(self) -> dict[str, str]:
        """Why each of the others could not be loaded."""
        return {agent: str(error) for agent, error in self.load_errors.items()}

    def new_output(self) -> list[str]:
        """The lines that agents have printed in the last step, each with its label."""
        if not (score := self._latest):
            return []
        return score.output.take(lambda _: score.agent if len(self.sources) > 1 else score.name)

    def play(self, jobs: int = 1) -> Generator[None]:
        """Yields as it goes. It raises `LoadError` if no agent can be loaded."""
        self._require_an_agent()
        count = ceil(len(self._fleets) / BLOCK_SIZE) * len(self.sources)
        stream = Stream(self.jobs(), count, jobs if can_share(self.sources) else 1)
        with closing(stream.steps()) as steps:
            for step in steps:
                if step:
                    self.add(*step)
                self.share_done = stream.share_done
                yield

    def jobs(self) -> Iterator[StreamingJob[Block]]:
        for start in self._fleets[::BLOCK_SIZE]:
            fleets = self._fleets[start : start + BLOCK_SIZE]
            probed = start == 0 and 1 < len(self._fleets) < GAMES_FOR_AN_INTERVAL
            play = partial(play_block, self.options, self.seed, fleets, probed)
            for source in self.sources:
                is_out = source.spec in self.load_errors or source.spec in self._spent
                yield Job(partial(skip_block, fleets) if is_out else play, (source,))

    def add(self, job: int, block: Block, is_last: bool) -> None:
        """Takes the steps of `jobs`, in their order."""
        score = self._latest = self._scores[job % len(self._scores)]
        if fault := self._spent.get(score.agent):
            # Even if a worker has played it already, or the result would depend on the jobs.
            block = Block.forfeited(self.sources[job % len(self.sources)], block.fleets, fault)
        elif is_last and (fault := block.spent_budget):
            self._spent[score.agent] = fault
        if score.agent not in self.load_errors:
            self._follow(score, block)
            if is_last and not block.load_error:
                self._round.append((score, block))
        if not is_last:
            return
        self._lines_passed_on = 0
        if score is self._scores[-1]:
            for played, whole in self._round:
                played.add(whole)
                self.games = whole.fleets.stop
            self._round.clear()

    def _follow(self, score: Score, block: Block) -> None:
        self._lines_passed_on = block.output.pass_on(score.output, self._lines_passed_on)
        if not block.fleets.start:
            played = block.tally.sides[AGENT]
            score.side.name, score.side.hints = played.name, played.hints
            score.side.memoryless = played.memoryless
        if block.load_error:
            self.load_errors[score.agent] = block.load_error
            self._require_an_agent()
        if self.options.debug:
            for cause in block.tally.sides[AGENT].causes.values():
                raise debug_stop(block.fleets.start + cause.first_game, score.name, cause.fault)

    def _require_an_agent(self) -> None:
        if self.scores:
            return
        if len(self.load_errors) == 1:
            raise next(iter(self.load_errors.values()))
        reasons = " ".join(list(self.disqualified.values())[:3])
        raise LoadError(f"no agent could be loaded. {reasons}")


def score_agents(
    *agents: Agent,
    games: int = GAMES,
    seed: int | None = None,
    rules: Rules = DEFAULT_RULES,
    trust: bool = False,
    memory: int = DEFAULT_MEMORY_MIB,
    jobs: int | None = None,
) -> Scoring:
    """Plays every game, as `battlepy score` does. See docs/api.md."""
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs={jobs} is not possible. Give 1 or more, or leave it out.")
    options = AgentOptions(rules, trust, memory=memory)
    scoring = scoring_of(agents, options, games, seed_or_new(seed))
    confinement_gap(scoring.sources, scoring.options)
    with closing(scoring.play(jobs or default_jobs())) as steps:
        for _ in steps:
            for line in scoring.new_output():
                print(line, file=sys.stderr)
    for agent, why in scoring.disqualified.items():
        print(plain(f"{agent} is disqualified: {why}"), file=sys.stderr)
    return scoring


def scoring_of(
    agents: Sequence[Agent],
    options: AgentOptions,
    games: int,
    seed: int,
    *,
    unconfined: bool = False,
    main: str | None = None,
) -> Scoring:
    """A spec may name a folder of entries. An agent that is given twice is scored once."""
    agents = list(dict.fromkeys(map(spec_or_class, agents)))
    specs = [agent for agent in agents if isinstance(agent, str)]
    entries = gather(specs, main=main, at_least_two=False)
    entries.freeze(trust=options.trust)
    classes = {agent: source_of(agent) for agent in agents if not isinstance(agent, str)}
    names = numbered({agent: source.spec for agent, source in classes.items()})
    sources: list[Source] = list(entries.sources.values())
    for agent, source in classes.items():
        sources.insert(agents.index(agent), replace(source, spec=names[agent]))
    if not (sources or entries.disqualified):
        raise UsageError(
            "there is no agent to score. Name one, or a folder with a .py file for each."
        )
    if entries.from_strangers:
        options = replace(
            options, output_limit=TOURNAMENT_OUTPUT_LIMIT, must_confine=not unconfined
        )
    return Scoring(sources, options, games, seed, entries.disqualified)
