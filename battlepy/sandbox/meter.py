"""What Linux's scheduler knows of a task: its computing, its waits for a core, and its sleep."""

import os
import sys
from contextlib import suppress
from time import perf_counter


def this_thread() -> str | None:
    """Its name under /proc, by which other threads and processes can meter it."""
    with suppress(OSError):
        return os.readlink("/proc/thread-self")
    return None


class Meter:
    """Without Linux, or without a task, every figure stays at zero."""

    def __init__(self, task: int | str | None) -> None:
        self.task = task
        self._file: int | None = None
        if task is not None:
            with suppress(OSError):
                self._file = os.open(f"/proc/{task}/schedstat", os.O_RDONLY)
        self.works = self._file is not None
        self._last = 0.0, 0.0
        self._ran_after = self._looked_at = perf_counter()
        self._computed_then = 0.0

    def read(self) -> tuple[float, float]:
        """Seconds computing, and seconds waiting. A task that has ended keeps its last figures."""
        if sys.platform == "linux" and self._file is not None:
            try:
                computed, waited, _ = os.pread(self._file, 128, 0).split()
            except OSError:
                return self._last
            self._last = int(computed) / 1e9, int(waited) / 1e9
        return self._last

    def counted_until(self) -> float:
        """A moment before which every wait of the task is in the next `read`.

        The kernel adds a wait only when it ends (`sched_info_arrive`). One that is still going
        on began after the task last ran.
        """
        now = perf_counter()
        if not self.is_runnable():
            self._ran_after = now
        elif (computed := self.read()[0]) != self._computed_then:
            self._ran_after, self._computed_then = self._looked_at, computed
        self._looked_at = now
        return self._ran_after

    def is_runnable(self) -> bool:
        """Whether it is on a core or waiting for one."""
        return self._text("stat").rpartition(b")")[2].startswith(b" R")

    def may_be_blocked_on(self, descriptors: tuple[int, ...]) -> bool:
        """For a thread of this process: false if it is known to be doing something else."""
        call = self._text("syscall").split()
        return not call or (len(call) > 1 and int(call[1], 16) in descriptors)

    def close(self) -> None:
        if self._file is not None:
            file, self._file = self._file, None
            os.close(file)

    def _text(self, name: str) -> bytes:
        if self.works:
            with suppress(OSError), open(f"/proc/{self.task}/{name}", "rb", 0) as file:
                return file.read(1024)
        return b""
