"""A check: a short match against each opponent, with a fresh agent as in a tournament."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from battlepy.authoring.check.advice import Advice, Habits
from battlepy.authoring.check.findings import Finding
from battlepy.authoring.check.opponents import Opponent
from battlepy.authoring.check.trial import FindingKey, Trial, play_trial
from battlepy.common.errors import LoadError
from battlepy.entries.source import ClassSource, PythonSource, RemoteSource, Source
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.working_copy import DROPPED
from battlepy.tournament.streaming import Stream, StreamingJob, can_share
from battlepy.tournament.workers import Job

STALLED_MATCHES = 3
"""A stall ends its match, and this many end the check: each may take a whole clock."""
_DOES_NOT_REPEAT = (
    "it does not repeat: played twice with the same seed, game {game} went differently. So --seed "
    "cannot bring a fault back. Take its random numbers from {sources}."
)
_FOR_PYTHON = (
    "`random` or NumPy, and not from the time, `timeLeft`, `os.urandom`, `secrets` or the order "
    "of a set of objects"
)
_FOR_PROGRAMS = "a generator that is seeded by each `seed` line, and not from the time"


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
        self.output = CapturedOutput(options.output_limit)
        self.trials = [Trial.unplayed(source, options, kind, games) for kind in opponents]
        self.share_done = 0.0
        self.finished = False
        """Whether every opponent has been played."""
        self.stopped = False
        """Whether the rest of the opponents are left out."""
        self.load_error: LoadError | None = None
        self._lines_passed_on = 0

    @property
    def name(self) -> str:
        return self.trials[0].agent.name

    @property
    def games(self) -> int:
        return sum(trial.tally.games for trial in self.trials)

    @property
    def findings(self) -> list[Finding]:
        """A fault that forfeits games is not listed again for the times that it came too late."""
        found: dict[FindingKey, Finding] = {}
        for trial in self.trials:
            for key, finding in trial.findings.items():
                first = found.setdefault(key, replace(finding, counts=Counter()))
                first.counts.update(finding.counts)
        return [
            finding
            for (reason, place, late), finding in found.items()
            if not (late and (reason, place, False) in found)
        ]

    @property
    def advice(self) -> list[Advice]:
        options, habits = self.options, Habits(self.options.rules)
        for trial in self.trials:
            habits.extend(trial.habits)
        clock = (
            options.remote_clock if isinstance(self.source, RemoteSource) else options.rules.clock
        )
        hints = (
            Advice("dropped_files" if hint.endswith(DROPPED) else "misspelt_hook", hint)
            for hint in self.trials[0].agent.hints
        )
        is_python = isinstance(self.source, PythonSource | ClassSource)
        clock = float("inf") if options.debug else clock
        advice = [*hints, *habits.advice(clock, is_python=is_python)]
        if game := self.trials[0].first_difference:
            sources = _FOR_PYTHON if is_python else _FOR_PROGRAMS
            message = _DOES_NOT_REPEAT.format(game=game, sources=sources)
            advice.append(Advice("does_not_repeat", message))
        return advice

    def play(self, jobs: int = 1) -> Generator[None]:
        """Yields as it goes. It raises `LoadError` if the agent cannot be loaded."""
        stream = Stream(self.jobs(), len(self.trials), jobs if can_share([self.source]) else 1)
        with closing(stream.steps()) as steps:
            for step in steps:
                if step:
                    self.add(*step)
                self.share_done = stream.share_done
                yield
                if self.stopped:
                    return

    def jobs(self) -> Iterator[StreamingJob[Trial]]:
        for trial in self.trials:
            twice = trial is self.trials[0]
            work = partial(play_trial, self.options, self.seed, trial.opponent, trial.games, twice)
            yield Job(work, (self.source,))

    def add(self, job: int, trial: Trial, is_last: bool) -> None:
        """Takes the steps of `jobs`, in their order, until it has `stopped`."""
        self._lines_passed_on = trial.output.pass_on(self.output, self._lines_passed_on)
        if trial.load_error:
            self.load_error = trial.load_error
            raise trial.load_error
        self.trials[job] = trial
        if is_last:
            self._lines_passed_on = 0
            debugging = bool(self.options.debug and trial.faults)
            self.stopped = debugging or sum(t.stalled for t in self.trials) >= STALLED_MATCHES
            self.finished = job == len(self.trials) - 1 and not debugging
