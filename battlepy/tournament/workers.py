"""Where a tournament's jobs run: in this process, or in a pool of others."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, closing, nullcontext
from typing import NamedTuple, Protocol

from battlepy.common.errors import BattlePyError
from battlepy.entries.source import Source


class Job[Outcome](NamedTuple):
    """The agents are apart from the work, so that a cluster can move them."""

    work: Callable[[tuple[Source, ...]], Outcome]
    sources: tuple[Source, ...]

    def run(self) -> Outcome:
        return self.work(self.sources)


class Workers(Protocol):
    def run[Outcome](self, jobs: Iterable[Job[Outcome]]) -> Iterator[Outcome]:
        """Yields outcomes as they come, and takes each job only shortly before it is run."""


class ThisProcess:
    def run[Outcome](self, jobs: Iterable[Job[Outcome]]) -> Iterator[Outcome]:
        return (job.run() for job in jobs)


class Pool:
    def __init__(self, size: int) -> None:
        self._size = size
        # A fork starts in a few milliseconds, but is only safe while there is one thread.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        self._executor = ProcessPoolExecutor(size, context, initializer=_serve_parent)

    def run[Outcome](self, jobs: Iterable[Job[Outcome]]) -> Iterator[Outcome]:
        try:
            futures = (self._executor.submit(job.run) for job in jobs)
            yield from as_they_end(futures, lambda: self._size)
        except BrokenProcessPool:
            raise BattlePyError(
                "a worker process died. If you gave --trust, an agent may have ended it: run "
                "without --trust. With --save, the same command goes on from here."
            ) from None

    def close(self) -> None:
        self._executor.kill_workers()


def local_workers(jobs: int) -> AbstractContextManager[Workers]:
    return nullcontext(ThisProcess()) if jobs == 1 else closing(Pool(jobs))


def as_they_end[Outcome](
    futures: Iterator[Future[Outcome]], workers: Callable[[], int]
) -> Iterator[Outcome]:
    """Keeps a second job ready for each worker, and no more, so that memory stays flat."""
    running: set[Future[Outcome]] = set()
    while True:
        wanted = 2 * workers()
        while len(running) < wanted and (future := next(futures, None)):
            running.add(future)
        if not running:
            return
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for future in sorted(done, key=lambda future: future.exception() is not None):
            yield future.result()


def _serve_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker ends with it, even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
