"""Linux: metering and limiting a process that has threads."""

import os
import sys
import time
from contextlib import suppress
from threading import Lock

from battlepy.sandbox.meter import Meter
from battlepy.sandbox.status import ending_signal, status_of, used_mib

MAX_THREADS = 64
_LONGEST_WAIT_SECONDS = 1.0
_PROCESS_CLOCK = 2


class ThreadsMeter(Meter):
    """Of all the threads of a process together, those that have ended included."""

    def __init__(self, task: int | str | None) -> None:
        super().__init__(task)
        self._threads: dict[str, Meter] = {}
        self._waits: dict[str, float] = {}
        self._lock = Lock()
        self._read_at, self._room = time.perf_counter(), 0.0

    def read(self) -> tuple[float, float]:
        if sys.platform == "linux" and self.works:
            with self._lock, suppress(OSError):
                # The number that clock_getcpuclockid(3) gives.
                computed = time.clock_gettime(~int(self.task or 0) << 3 | _PROCESS_CLOCK)
                self._last = computed, self._last[1] + self._new_waiting()
        return self._last

    def is_runnable(self) -> bool:
        with self._lock:
            return any(thread.is_runnable() for thread in self._current().values())

    def close(self) -> None:
        with self._lock:
            self.works = False
            while self._threads:
                self._threads.popitem()[1].close()
        super().close()

    def _new_waiting(self) -> float:
        """Threads wait side by side, and for each other, but excuse no more time than passes."""
        waits = {name: thread.read()[1] for name, thread in self._current().items()}
        waited = sum(max(0, wait - self._waits.get(name, 0)) for name, wait in waits.items())
        now = time.perf_counter()
        room = min(self._room, _LONGEST_WAIT_SECONDS) + now - self._read_at
        waited = min(waited, room)
        self._waits, self._read_at, self._room = waits, now, room - waited
        return waited

    def _current(self) -> dict[str, Meter]:
        names: list[str] = []
        if self.works:
            with suppress(OSError):
                names = os.listdir(f"/proc/{self.task}/task")[:MAX_THREADS]
        for name in self._threads.keys() - names:
            self._threads.pop(name).close()
        for name in names - self._threads.keys():
            self._threads[name] = Meter(f"{self.task}/task/{name}")
        return self._threads


class ThreadsLimit:
    """Runtimes reserve far more memory than they use, so the kernel's limit would not suit."""

    def __init__(self, memory_mib: int) -> None:
        self._memory_mib = memory_mib
        self._without_main_thread: int | None = None

    def passed_by(self, pid: int) -> str | None:
        """Which limit the process has passed, if any."""
        status = status_of(pid)
        threads = int(status.get(b"Threads", 0))
        if threads > MAX_THREADS:
            return f"it had more than {MAX_THREADS} threads"
        if used_mib(status) > self._memory_mib:
            return f"it passed the memory limit of {self._memory_mib} MiB: see --memory"
        # Linux shows nothing of its memory and files then. One that is dying looks so for a moment.
        if threads > 1 and status[b"State"] == b"Z" and not ending_signal(pid):
            if self._without_main_thread == pid:
                return "its main thread ended"
            self._without_main_thread = pid
        return None
