"""An agent's time for one game: its computing and sleeping, but not its waiting for a core."""

from threading import get_ident
from time import perf_counter
from typing import NamedTuple

from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.sandbox.meter import THIS_THREAD, Meter
from battlepy.seats.watchdog import WATCHDOG

VIOLATION = "GameClockViolationException"
# The scheduler's figures, which are slow to read, are read again
# once they are this share of the clock out of date.
STALE_SHARE = 0.01


class Reading(NamedTuple):
    at: float
    computed: float
    excused: float


class Clock:
    """`balance` is the time used, and is negative exactly while the clock runs.

    A seat's `turn` does what `start` and `stop` do without calling them, for speed.
    """

    def __init__(self, *, enforced: bool) -> None:
        self.balance = 0.0
        self.allowance = self._limit = float("inf")
        self._enforced = enforced
        self._thread = get_ident()
        self._engine = Meter(THIS_THREAD)
        self._process: Meter | None = None
        self._base = self._latest = self._read()

    def follow(self, pid: int | None) -> None:
        """Meters the agent's own process from here on, if it has one."""
        with WATCHDOG.lock:
            if self._process:
                self._process.close()
            self._process = None if pid is None else Meter(pid)
            self._base = self._latest = self._read()

    def reset(self, allowance: float) -> None:
        """Starts from the last `check`, so that CPU burnt between games counts too."""
        with WATCHDOG.lock:
            self.balance = 0.0
            self.allowance = self._limit = allowance
            self._base = self._latest

    def start(self) -> None:
        self.balance -= perf_counter()

    def stop(self) -> None:
        self.balance += perf_counter()

    @property
    def running(self) -> bool:
        return self.balance < 0

    def runs_in_this_thread(self) -> bool:
        return self.running and self._thread == get_ident()

    def time_left(self) -> float:
        return max(0.0, self._limit - self._charged(self._read()))

    def excess(self) -> float:
        """The seconds by which the agent is over its time; not positive if it is not."""
        if not self._enforced or perf_counter() - self._base.at < self._limit:
            return 0.0
        return self._charged(self._read()) - self._limit

    def check(self, *, in_verdict: bool = False) -> None:
        """Raises the forfeit if the agent is over its time."""
        if perf_counter() - self._latest.at > self.allowance * STALE_SHARE:
            self._latest = self._read()
        if self.excess() > 0:
            self.extend()
            raise FaultError(Fault.of(Reason.CLOCK, VIOLATION, self.overrun), in_verdict=in_verdict)

    def settle(self) -> None:
        """Puts all that has happened so far on the account that is ending."""
        self._latest = self._read()

    def extend(self) -> None:
        """Gives an agent that has lost on time enough to hear that it lost."""
        with WATCHDOG.lock:
            self.settle()
            self._limit = self._charged(self._latest) + self.allowance

    @property
    def overrun(self) -> str:
        return f"it used more than its {self.allowance:g} s"

    @property
    def seconds(self) -> float:
        """The time used, for the record."""
        fair = self._charged(self._latest)
        return fair if fair > self.allowance * STALE_SHARE else self.balance

    def close(self) -> None:
        self.follow(None)
        self._engine.close()

    def _read(self) -> Reading:
        computed, waited = self._process.read() if self._process else (0.0, 0.0)
        excused = waited + self._engine.read()[1] + WATCHDOG.seconds_suspended()
        return Reading(perf_counter(), computed, excused)

    def _charged(self, now: Reading) -> float:
        wall = self.balance
        if wall < 0:
            wall += now.at
        return max(now.computed - self._base.computed, wall - (now.excused - self._base.excused))
