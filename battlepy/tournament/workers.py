"""Where jobs run: in this process, or in a pool of others."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from typing import NamedTuple, Protocol

from battlepy.entries.source import Source
from battlepy.sandbox.quota import usable_cores


class Job[Outcome](NamedTuple):
    """The agents are apart from the work, so that a cluster can move them."""

    work: Callable[[tuple[Source, ...]], Outcome]
    sources: tuple[Source, ...]

    def run(self) -> Outcome:
        return self.work(self.sources)


class Workers(Protocol):
    def run[Outcome](self, jobs: Iterable[Job[Outcome]]) -> Iterator[Outcome]:
        """Yields outcomes as they come, and takes each job only shortly before it is run.

        A job may be a generator that returns its outcome. Local workers pass on what it yields.
        """


class ThisProcess:
    def run[Outcome](self, jobs: Iterable[Job[Outcome]]) -> Iterator[Outcome]:
        for job in jobs:
            outcome = job.run()
            yield (yield from outcome) if isinstance(outcome, Generator) else outcome


def default_jobs() -> int:
    return usable_cores()


def local_workers(jobs: int) -> AbstractContextManager[Workers]:
    if jobs == 1:
        return nullcontext(ThisProcess())
    from battlepy.tournament.pool import Pool

    return closing(Pool(jobs))
