"""A check: a short match against each opponent, with a fresh agent as in a tournament."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random

from battlepy.authoring.check.advice import Advice, Habits
from battlepy.authoring.check.findings import Finding, circumstances
from battlepy.authoring.check.opponents import Opponent
from battlepy.authoring.score import tally_against_script
from battlepy.entries.source import RemoteSource, Source
from battlepy.game.record import GameRecord, Reason
from battlepy.game.referee import Referee
from battlepy.match.match import play_games
from battlepy.match.opening import open_agent, pin_to_core
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import SideTally, Tally
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import FleetRevealingSeat, ScriptedSeat

GAMES = 100
FEWEST_GAMES, SECONDS_A_MATCH, DRAWS_A_MATCH = 3, 1.0, 3
"""Unless the games are given, a match ends early once it has had this much time or these draws."""
STALLED_MATCHES = 3
"""A stall ends its match, and this many end the check: each may take a whole clock."""
_STALLS = (Reason.CLOCK, Reason.CRASH, Reason.PROTOCOL)


@dataclass
class Trial:
    """The match against one opponent."""

    opponent: type[Opponent]
    tally: Tally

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


class Check:
    """A match follows from the seed and its opponent alone, so it can be repeated by itself."""

    def __init__(
        self,
        source: Source,
        options: AgentOptions,
        seed: int,
        opponents: Sequence[type[Opponent]],
        games: int | None = None,
    ) -> None:
        self.source, self.options, self.seed = source, options, seed
        self.name = source.spec
        self.output = CapturedOutput(options.output_limit)
        self.trials = [Trial(kind, tally_against_script(source.spec)) for kind in opponents]
        self.share_done = 0.0
        self.finished = False
        """Whether every opponent has been played."""
        self._games = games
        self._hints: list[str] = []
        self._findings: dict[tuple[Reason, str, bool], Finding] = {}
        clock = options.remote_clock if isinstance(source, RemoteSource) else options.rules.clock
        self._habits = Habits(options.rules, float("inf") if options.debug else clock)

    @property
    def games(self) -> int:
        return sum(trial.tally.games for trial in self.trials)

    @property
    def findings(self) -> list[Finding]:
        """A fault that forfeits games is not listed again for the times that it came too late."""
        return [
            finding
            for (reason, place, late), finding in self._findings.items()
            if not (late and (reason, place, False) in self._findings)
        ]

    @property
    def advice(self) -> list[Advice]:
        return [*(Advice("misspelt_hook", hint) for hint in self._hints), *self._habits.advice()]

    def play(self) -> Generator[None]:
        """Yields after each game."""
        for number, trial in enumerate(self.trials):
            if sum(earlier.stalled for earlier in self.trials) >= STALLED_MATCHES:
                return
            with ExitStack() as stack:
                for _ in self._match(trial, stack):
                    share_of_match = trial.tally.games / (self._games or GAMES)
                    self.share_done = (number + share_of_match) / len(self.trials)
                    yield
                    if self.options.debug and trial.faults:
                        return
                    if trial.stalled or (trial.is_long and not self._games):
                        break
        self.finished = True

    def _match(self, trial: Trial, stack: ExitStack) -> Iterator[None]:
        rules, kind = self.options.rules, trial.opponent
        agent = self._seat(kind, stack)
        opponent = kind(rules, Random(derive_seed(self.seed, "check opponent", kind.name)), agent)
        script = ScriptedSeat(kind.name, opponent.script)
        referee = Referee(rules, (script, agent) if trial.side else (agent, script))
        for record in play_games(referee, self._games or GAMES, trial.tally):
            opponent.learn(record.shots_by(trial.side))
            self._habits.add(record, trial.side)
            self._note_faults(trial, record)
            yield

    def _seat(self, kind: type[Opponent], stack: ExitStack) -> FleetRevealingSeat:
        stack.enter_context(pin_to_core([self.source], self.options))
        seed = derive_seed(self.seed, "check agent", kind.name)
        seat = stack.enter_context(open_agent(self.source, self.options, seed, self.output))
        self.name, self._hints = seat.name, seat.hints
        return FleetRevealingSeat(seat)

    def _note_faults(self, trial: Trial, record: GameRecord) -> None:
        for key, cause in trial.agent.causes.items():
            if key not in self._findings:
                self._findings[key] = Finding(
                    cause.fault,
                    cause.late,
                    trial.opponent,
                    cause.first_game,
                    record.fleets[1 - trial.side],
                    *circumstances(cause.fault, record, trial.side),
                )
            self._findings[key].counts[trial.opponent.name] = cause.count
