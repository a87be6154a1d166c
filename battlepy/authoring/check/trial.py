"""The job that a check consists of: a fresh instance of the agent meets one opponent."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from random import Random

from battlepy.authoring.check.advice import Habits
from battlepy.authoring.check.findings import Finding, circumstances
from battlepy.authoring.check.opponents import Opponent
from battlepy.authoring.score_block import tally_against_script
from battlepy.common.errors import LoadError
from battlepy.entries.source import FileSource, Source
from battlepy.game.record import GameRecord, Reason
from battlepy.game.referee import Referee
from battlepy.match.match import play_games
from battlepy.match.opening import AgentSeat, open_agent, pin_to_core
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import SideTally, Tally
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import FleetRevealingSeat, ScriptedSeat

GAMES = 100
FEWEST_GAMES, SECONDS_A_MATCH, DRAWS_A_MATCH = 3, 1.0, 3
"""Unless the games are given, a match ends early once it has had this much time or these draws."""
_STALLS = (Reason.CLOCK, Reason.CRASH, Reason.PROTOCOL)

type FindingKey = tuple[Reason, str, bool]


@dataclass
class Trial:
    """The match against one opponent."""

    opponent: type[Opponent]
    games: int | None
    """As the user gave them."""
    tally: Tally
    habits: Habits
    output: CapturedOutput
    findings: dict[FindingKey, Finding] = field(default_factory=dict)
    load_error: LoadError | None = None
    first_difference: int | None = None
    """The first game, from 1, that went otherwise when the match was played again."""

    @classmethod
    def unplayed(
        cls, source: Source, options: AgentOptions, opponent: type[Opponent], games: int | None
    ) -> Trial:
        tally, output = tally_against_script(source), CapturedOutput(options.output_limit)
        tally.sides = tally.sides[::-1] if opponent.fires_first else tally.sides
        return cls(opponent, games, tally, Habits(options.rules), output)

    @property
    def side(self) -> int:
        """The agent's."""
        return int(self.opponent.fires_first)

    @property
    def agent(self) -> SideTally:
        return self.tally.sides[self.side]

    @property
    def faults(self) -> int:
        return sum(cause.count for cause in self.agent.causes.values())

    @property
    def stalled(self) -> bool:
        return any(cause.fault.reason in _STALLS for cause in self.agent.causes.values())

    @property
    def is_long(self) -> bool:
        slow = self.agent.seconds > SECONDS_A_MATCH and self.tally.games >= FEWEST_GAMES
        return slow or self.tally.draws >= DRAWS_A_MATCH

    @property
    def share_done(self) -> float:
        return self.tally.games / (self.games or GAMES)

    def add(self, record: GameRecord) -> None:
        """The tally has counted it already."""
        self.habits.add(record, self.side)
        for key, cause in self.agent.causes.items():
            if key not in self.findings:
                self.findings[key] = Finding(
                    cause.fault,
                    cause.late,
                    self.opponent,
                    cause.first_game,
                    record.fleets[1 - self.side],
                    *circumstances(cause.fault, record, self.side),
                )
            self.findings[key].counts[self.opponent.name] = cause.count


def play_trial(
    options: AgentOptions,
    seed: int,
    opponent: type[Opponent],
    games: int | None,
    twice: bool,
    sources: tuple[Source, ...],
) -> Generator[Trial]:
    """Yields the trial after each game, and once more when the agent has closed."""
    (source,) = sources
    trial = Trial.unplayed(source, options, opponent, games)
    agent_seed = derive_seed(seed, "check agent", opponent.name)
    records: list[GameRecord] = []
    with ExitStack() as stack:
        stack.enter_context(pin_to_core(sources, options))
        try:
            seat = stack.enter_context(open_agent(source, options, agent_seed, trial.output))
        except LoadError as error:
            trial.load_error = error
        else:
            trial.agent.name, trial.agent.hints = seat.name, seat.hints
            for record in _games(trial, seat, options, seed):
                trial.add(record)
                if len(records) < GAMES and not trial.stalled:
                    records.append(record)
                yield trial
                if (
                    trial.stalled
                    or (options.debug and trial.faults)
                    or (trial.is_long and not games)
                ):
                    break
    if twice and records and isinstance(source, FileSource) and not options.debug:
        again = Trial.unplayed(source, options, opponent, len(records))
        trial.first_difference = 1
        with (
            suppress(LoadError),
            pin_to_core(sources, options),
            open_agent(source, options, agent_seed, again.output) as seat,
        ):
            pairs = zip(records, _games(again, seat, options, seed), strict=True)
            differing = (number for number, (old, new) in enumerate(pairs, 1) if _differ(old, new))
            trial.first_difference = next(differing, None)
    yield trial


def _differ(one: GameRecord, other: GameRecord) -> bool:
    """Not by a fault's words, which may hold an object's address."""
    return (one.fleets, one.shots, one.winner) != (other.fleets, other.shots, other.winner)


def _games(trial: Trial, seat: AgentSeat, options: AgentOptions, seed: int) -> Iterator[GameRecord]:
    kind, agent = trial.opponent, FleetRevealingSeat(seat)
    opponent = kind(options.rules, Random(derive_seed(seed, "check opponent", kind.name)), agent)
    script = ScriptedSeat(kind.name, opponent.script)
    referee = Referee(options.rules, (script, agent) if trial.side else (agent, script))
    for record in play_games(referee, trial.games or GAMES, trial.tally):
        opponent.learn(record.shots_by(trial.side))
        yield record
