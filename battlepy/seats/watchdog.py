"""One thread that looks in on every open seat, so that no turn needs a timer of its own."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from time import perf_counter, process_time

from battlepy.sandbox.meter import Meter, this_thread

TICK_SECONDS = 0.025
SUSPENSION_SECONDS = 0.25


class Watchdog:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Held during each round, so that whoever holds it is not judged on half-changed state."""
        self.meter = Meter(None)
        """Of its own thread."""
        self._watchers: list[Callable[[], None]] = []
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._last_round: tuple[float, float, float] | None = None
        """Wall time, CPU time, and seconds suspended so far."""

    @contextmanager
    def watching(self, watcher: Callable[[], None]) -> Iterator[None]:
        """Calls `watcher` at every tick. The thread lives only while something is watched."""
        with self.lock:
            self._watchers.append(watcher)
            if not self._thread:
                self._stop = threading.Event()
                self._last_round = perf_counter(), process_time(), 0.0
                self._thread = threading.Thread(target=self._run, args=[self._stop], daemon=True)
                self._thread.start()
        try:
            yield
        finally:
            finished = None
            with self.lock:
                self._watchers.remove(watcher)
                if not self._watchers:
                    finished, self._thread, self._last_round = self._thread, None, None
                    self._stop.set()
            if finished and not sys.is_finalizing():
                finished.join()

    def seconds_suspended(self) -> float:
        """How long the whole engine has stood still, as after Ctrl-Z: no agent's fault."""
        if not (last_round := self._last_round):
            return 0.0
        wall, cpu, suspended = last_round
        gap = perf_counter() - wall
        return suspended + (max(0, gap - (process_time() - cpu)) if gap > SUSPENSION_SECONDS else 0)

    def _run(self, stop: threading.Event) -> None:
        with closing(Meter(this_thread())) as self.meter:
            while not stop.wait(TICK_SECONDS):
                with self.lock:
                    if not stop.is_set():
                        self._last_round = perf_counter(), process_time(), self.seconds_suspended()
                        for watcher in self._watchers:
                            watcher()


WATCHDOG = Watchdog()
