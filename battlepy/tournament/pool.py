"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.queues import SimpleQueue
from types import ModuleType
from typing import Any

from battlepy.common.errors import MachineError
from battlepy.tournament.workers import Job

POLL_SECONDS = 0.1
MOST_WORKERS_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more there."""

_reports: SimpleQueue[Any] | None = None
"""In a worker, the way to its pool."""


def report(outcome: object) -> None:
    """For a job that is under way. The pool yields this ahead of the job's own outcome."""
    if _reports:
        _reports.put(outcome)


class Pool:
    def __init__(self, size: int) -> None:
        if sys.platform == "win32":
            size = min(size, MOST_WORKERS_ON_WINDOWS)
        self._size = size
        # A fork starts in a few milliseconds, but is only safe while there is one thread.
        # The kernel is asked, since `threading` does not know those that a library has started.
        can_fork = sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        self._reports: SimpleQueue[Any] = context.SimpleQueue()
        self._executor = ProcessPoolExecutor(size, context, _serve_parent, (self._reports,))

    def run[Outcome](self, jobs: Iterable[Job[Outcome]]) -> Iterator[Outcome]:
        try:
            yield from as_they_end(map(self._submit, jobs), lambda: self._size, self._new_reports)
        except BrokenProcessPool:
            raise MachineError(
                "a worker process died. If you gave --trust, an agent may have ended it: run "
                "without --trust. With --save, the same command goes on from here."
            ) from None

    def close(self) -> None:
        self._executor.kill_workers()
        self._reports.close()

    def _submit[Outcome](self, job: Job[Outcome]) -> Future[Outcome]:
        with _main_module_hidden():
            return self._executor.submit(_run, job)

    def _new_reports(self) -> Iterator[Any]:
        while not self._reports.empty():
            yield self._reports.get()


def _run(job: Job[Any]) -> Any:
    outcome = job.run()
    if not isinstance(outcome, Generator):
        return outcome
    while True:
        try:
            report(next(outcome))
        except StopIteration as end:
            return end.value


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """A spawned worker would run the user's script again, and no job needs anything from it."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def as_they_end[Outcome](
    futures: Iterator[Future[Outcome]],
    workers: Callable[[], int],
    reports: Callable[[], Iterable[Outcome]] = tuple,
) -> Iterator[Outcome]:
    """Keeps a second job ready for each worker, and no more, so that memory stays flat."""
    running: set[Future[Outcome]] = set()
    while True:
        wanted = 2 * workers()
        while len(running) < wanted and (future := next(futures, None)):
            running.add(future)
        if not running:
            return
        done, running = wait(running, POLL_SECONDS, FIRST_COMPLETED)
        yield from reports()
        for future in sorted(done, key=lambda future: future.exception() is not None):
            yield future.result()


def _serve_parent(reports: SimpleQueue[Any]) -> None:
    """Ctrl-C is the parent's to handle, and a worker ends with it, even after `kill -9`."""
    global _reports
    _reports = reports
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
