"""Jobs that yield their outcome so far after each game, and go to workers only if that pays."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from time import perf_counter
from typing import NamedTuple, Protocol

from battlepy.entries.source import FileSource, Source
from battlepy.tournament.workers import Job, local_workers

SAMPLE_SECONDS, WORTH_SHARING_SECONDS = 0.05, 0.5
"""Workers are started once the pace over the first shows that more than the second is left."""
REPORT_SECONDS = 0.2


class SoFar(Protocol):
    @property
    def share_done(self) -> float: ...


type StreamingJob[Outcome] = Job[Generator[Outcome]]
"""It yields at least once. Running it again gives the same, so it can be moved when half done."""


class Step[Outcome](NamedTuple):
    job: int
    """Its place among the jobs."""
    outcome: Outcome
    is_last: bool


def whole[Outcome](job: StreamingJob[Outcome], number: int = 0) -> Job[Step[Outcome]]:
    """The job as any workers take it. Its outcome is its last step."""
    return Job(partial(_last_step, job.work, number, None), job.sources)


class Stream[Outcome: SoFar]:
    """Gives the steps of `count` jobs in the jobs' order, however many of them run at once."""

    def __init__(self, jobs: Iterable[StreamingJob[Outcome]], count: int, workers: int) -> None:
        self._jobs, self._count, self._workers = enumerate(jobs), count, workers
        self._next = 0
        self._waiting: dict[int, Step[Outcome]] = {}
        """The latest step of each job that has begun, from `_next` on."""

    @property
    def share_done(self) -> float:
        begun = (step.is_last or step.outcome.share_done for step in self._waiting.values())
        return (self._next + sum(begun)) / self._count

    def steps(self) -> Generator[Step[Outcome] | None]:
        """`None` says only that a later job has made progress."""
        with closing(self._as_they_come()) as steps:
            for step in steps:
                self._waiting[step.job] = step
                if step.job != self._next:
                    yield None
                    continue
                while ready := self._waiting.get(self._next):
                    yield ready
                    if not ready.is_last:
                        break
                    del self._waiting[self._next]
                    self._next += 1

    def _as_they_come(self) -> Generator[Step[Outcome]]:
        started = perf_counter()
        for number, job in self._jobs:
            workers = min(self._workers, self._count - number)
            with closing(_steps(job.run(), number)) as steps:
                for step in steps:
                    yield step
                    if workers > 1 and not step.is_last and self._is_long(started):
                        break
                else:
                    continue
            yield from _on_workers(chain([(number, job)], self._jobs), workers)

    def _is_long(self, started: float) -> bool:
        spent, share = perf_counter() - started, self.share_done
        return spent > SAMPLE_SECONDS and spent * (1 - share) > WORTH_SHARING_SECONDS * share


def can_share(sources: Iterable[Source]) -> bool:
    """A class lives in this process, and a server may keep one memory for all its games."""
    return all(isinstance(source, FileSource) for source in sources)


def _on_workers[Outcome](
    jobs: Iterator[tuple[int, StreamingJob[Outcome]]], count: int
) -> Iterator[Step[Outcome]]:
    from battlepy.tournament.pool import report

    with local_workers(count) as workers:
        yield from workers.run(
            Job(partial(_last_step, job.work, number, report), job.sources) for number, job in jobs
        )


def _steps[Outcome](outcomes: Generator[Outcome], number: int) -> Generator[Step[Outcome]]:
    with closing(outcomes):
        for outcome in outcomes:
            yield Step(number, outcome, False)
    yield Step(number, outcome, True)


def _last_step[Outcome](
    work: Callable[[tuple[Source, ...]], Generator[Outcome]],
    number: int,
    report: Callable[[Step[Outcome]], None] | None,
    sources: tuple[Source, ...],
) -> Step[Outcome]:
    due = perf_counter() + REPORT_SECONDS
    for step in _steps(work(sources), number):
        if report and not step.is_last and perf_counter() > due:
            report(step)
            due = perf_counter() + REPORT_SECONDS
    return step
