"""Checking and scoring many entries on any workers. Each has a check and a score to itself."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import ceil
from typing import Any, NamedTuple

from battlepy.authoring.check.opponents import OPPONENTS
from battlepy.authoring.check.run import Check
from battlepy.authoring.grade.examination import Examination, Sighting
from battlepy.authoring.score import Scoring
from battlepy.authoring.score_figures import BLOCK_SIZE
from battlepy.common.errors import LoadError, MachineError
from battlepy.entries.source import FileSource, Source
from battlepy.game.record import Fault, Reason
from battlepy.match.opening import confinement_gap
from battlepy.match.seeds import derive_seed
from battlepy.match.settings import Settings
from battlepy.seats.options import AgentOptions
from battlepy.tournament.streaming import Step, whole
from battlepy.tournament.workers import Job, Workers


def practice_seed(seed: int) -> int:
    """For the games that a student may play again. It tells nothing of the graded ones."""
    return derive_seed(seed, "practice") % 10**9


class _Done(NamedTuple):
    spec: str
    outcome: Step[Any] | MachineError


class Examiner:
    def __init__(self, settings: Settings, fleets: int, sources: Sequence[Source]) -> None:
        self.spoilt: dict[str, str] = {}
        """By spec: why an examination was given up, by no fault of the entry's."""
        self._settings, self._fleets, self._sources = settings, fleets, sources
        self._begun: dict[str, _Candidate] = {}
        self._ended = 0

    @property
    def share_done(self) -> float:
        begun = sum(candidate.share_done for candidate in self._begun.values())
        return (self._ended + begun) / max(len(self._sources), 1)

    def play(self, workers: Workers) -> Generator[Examination | None]:
        """Yields each examination as it ends, and `None` for other progress."""
        for spec, outcome in workers.run(self._jobs()):
            if not (candidate := self._begun.get(spec)):
                continue
            if isinstance(outcome, MachineError):
                self.spoilt[spec] = str(outcome)
            else:
                candidate.add(outcome)
            if spec in self.spoilt or candidate.is_done:
                del self._begun[spec]
                self._ended += 1
            yield candidate.examination() if candidate.is_done else None

    def _jobs(self) -> Iterator[Job[_Done]]:
        for source in self._sources:
            candidate = self._begun[source.spec] = _Candidate(source, self._settings, self._fleets)
            for job in candidate.jobs():
                if source.spec in self.spoilt:
                    break
                yield Job(partial(_run_job, self._settings.options, job.work), job.sources)


def _run_job(
    options: AgentOptions,
    work: Callable[[tuple[Source, ...]], Step[Any]],
    sources: tuple[Source, ...],
) -> _Done:
    (source,) = sources
    confinement_gap(sources, options)
    # Seeds go by the id. With one id for all, the same code gets the same figures.
    nameless = replace(source, id="entry") if isinstance(source, FileSource) else source
    try:
        step = work((nameless,))
    except MachineError as error:
        return _Done(source.spec, error)
    unreachable = step.outcome.load_error
    return _Done(source.spec, unreachable if isinstance(unreachable, MachineError) else step)


class _Candidate:
    """One entry's jobs, the check's and then the score's. They count in that order."""

    def __init__(self, source: Source, settings: Settings, fleets: int) -> None:
        options, seed = settings.options, settings.seed
        self._check = Check(source, options, practice_seed(seed), list(OPPONENTS.values()))
        self._scoring = Scoring([source], options, fleets, seed)
        self._result = Examination(source.id, source.file, source.fingerprint, fleets)
        self._trials = len(self._check.trials)
        self._count = self._trials + ceil(fleets / BLOCK_SIZE)
        self._next = 0
        self._waiting: dict[int, Any] = {}

    @property
    def share_done(self) -> float:
        return self._next / self._count

    @property
    def is_done(self) -> bool:
        return self._next == self._count

    def jobs(self) -> Iterator[Job[Step[Any]]]:
        all_jobs: Iterator[Job[Any]] = chain(self._check.jobs(), self._scoring.jobs())
        for number, job in enumerate(all_jobs):
            if number >= self._next:
                yield whole(job, number)

    def add(self, step: Step[Any]) -> None:
        self._waiting[step.job] = step.outcome
        while outcome := self._waiting.pop(self._next, None):
            if self._next < self._trials:
                self._add_trial(outcome)
            else:
                self._add_block(outcome)

    def examination(self) -> Examination:
        result, check = self._result, self._check
        result.check_games, result.check_finished = check.games, check.finished
        result.check_faults[:0] = map(Sighting.of, check.findings)
        result.advice = check.advice
        for score in self._scoring.scores:
            graded = score.over_all(result.fleets)
            result.sunk = score.sunk
            result.mean_shots, result.median_shots = graded.mean, graded.median
            causes = score.side.causes.values()
            result.score_faults = [Sighting(c.fault, c.late, c.count, c.first_game) for c in causes]
        return result

    def _add_trial(self, trial: Any) -> None:
        try:
            self._check.add(self._next, trial, True)
        except LoadError as error:
            self._result.check_faults.append(_not_loaded(error, trial.opponent.name))
        self._next = self._trials if self._check.stopped or trial.load_error else self._next + 1

    def _add_block(self, block: Any) -> None:
        try:
            self._scoring.add(self._next - self._trials, block, True)
        except LoadError as error:
            self._result.score_faults.append(_not_loaded(error))
        self._next = self._count if block.load_error else self._next + 1


def _not_loaded(error: LoadError, opponent: str = "") -> Sighting:
    """For an entry that loads only now and then."""
    fault = Fault.of(Reason.CRASH, "it did not load", str(error), error.traceback)
    return Sighting(fault, False, 1, 1, opponent)
