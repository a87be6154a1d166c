"""An agent's time for one game: its computing and sleeping, but not its waiting for a core."""

from math import inf
from threading import get_ident
from time import perf_counter, thread_time
from typing import NamedTuple

from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.sandbox.meter import Meter, this_thread
from battlepy.seats.watchdog import WATCHDOG

VIOLATION = "GameClockViolationException"
# The scheduler's figures, which are slow to read, are read again
# once they are this share of the clock out of date.
STALE_SHARE = 0.005
BRIEF_WAIT_SHARE = 0.005
"""How much of its clock a process may spend in a game on looking for its next request."""
FREE_SHARE = STALE_SHARE + BRIEF_WAIT_SHARE
"""Neither of those is the agent's thinking, so this much of a process's CPU time is free."""

BALANCE, CPU_DEADLINE, WALL_DEADLINE = range(3)
"""The places in `Clock.figures`."""


class Reading(NamedTuple):
    at: float
    computed: float
    """By the agent's process, or by the referee's thread if it has none."""
    excused: float
    """The time that either waited for a core, or that the engine was suspended."""
    watchdog_waited: float
    """While it waits for a core, the watchdog may be holding up the referee's thread."""


class Clock:
    """`balance` is the time used, and is negative exactly while the clock runs.

    A seat's `turn` does what `start` and `stop` do without calling them, for speed.
    """

    meter: type[Meter] = Meter
    """For the agent's process."""

    def __init__(self, *, enforced: bool, leeway: float = 0.0) -> None:
        self.leeway = leeway
        """The seconds of an overrun that are forgiven."""
        self.balance = 0.0
        self.allowance = self._limit = inf
        self.figures = memoryview(bytearray(24)).cast("d")
        """What the agent's process needs to work out its time left: see `AgentClock`."""
        self._enforced = enforced
        self._thread = get_ident()
        self.referee = Meter(this_thread())
        self._process = Meter(None)
        self._may_sleep = True
        self._excess = 0.0
        self._base = self._latest = self._read()

    def follow(self, pid: int | str | None) -> None:
        """Meters the agent's own process from here on, if it has one."""
        with WATCHDOG.lock:
            self._process.close()
            self._process = self.meter(pid)
            self._may_sleep = not self._process.works
            self._base = self._latest = self._read()

    def reset(self, allowance: float) -> None:
        """Starts from the last `check`, so that CPU burnt between games counts too."""
        with WATCHDOG.lock:
            if perf_counter() - (latest := self._latest).at > allowance * STALE_SHARE:
                # A wait for a core since then excuses nothing in this game.
                self._latest = self._read()._replace(at=latest.at, computed=latest.computed)
            self.balance = self._excess = 0.0
            self.allowance = self._limit = allowance
            self._base = self._latest
            self._publish()

    def start(self) -> None:
        self.figures[BALANCE] = self.balance = self.balance - perf_counter()

    def stop(self) -> None:
        self.balance += perf_counter()

    @property
    def running(self) -> bool:
        return self.balance < 0

    def runs_in_this_thread(self) -> bool:
        return self.running and self._thread == get_ident()

    def time_left(self) -> float:
        return 0.0 if self._excess else max(0.0, self._limit - self._charged_now())

    def watch(self, channel: tuple[int, ...]) -> None:
        """Looks whether the process sleeps while the referee is blocked on these descriptors.

        Until it does, its CPU time is all that it has used, and no delay can be held against it.
        """
        self._publish()
        balance = self.balance
        if balance < 0 and not self._may_sleep:
            # Twice, since either may wake the other between two looks.
            self._may_sleep = all(
                not self._process.is_runnable()
                and self.referee.may_be_blocked_on(channel)
                and self.balance == balance
                for _ in range(2)
            )

    def excess(self) -> float:
        """The seconds by which the agent is over its time. A later wait takes none of them back."""
        if self._enforced and perf_counter() - self._base.at >= self._limit:
            with WATCHDOG.lock:
                self._excess = max(self._excess, self._charged_now() - self._limit - self.leeway)
        return self._excess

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
            self._excess = 0.0
            self._limit = self._charged_now() + self.allowance
            self._publish()

    @property
    def overrun(self) -> str:
        return f"it used more than its {self.allowance:g} s"

    @property
    def seconds(self) -> float:
        """The time used, for the record."""
        if self._latest is self._base:
            return self.balance
        fair = max(0.0, self._charged(self.balance, self._latest))
        if self._process.works:
            return max(fair, min(self.balance, self._latest.computed - self._base.computed))
        return fair if self.balance > self.allowance * STALE_SHARE else self.balance

    def close(self) -> None:
        self._process.close()
        self.referee.close()

    def _publish(self) -> None:
        base, limit = self._base, -inf if self._excess else self._limit
        self.figures[CPU_DEADLINE] = base.computed + limit if self._process.works else inf
        self.figures[WALL_DEADLINE] = limit + WATCHDOG.seconds_suspended() - base.excused

    def _read(self) -> Reading:
        at = perf_counter()
        computed, waited = self.referee.read()
        if self._process.works:
            computed, process_waited = self._process.read()
            waited += process_waited
        elif self.referee.works and self._thread == get_ident():
            # The scheduler's figure for a running task is up to a tick old.
            computed = thread_time()
        return Reading(
            at, computed, waited + WATCHDOG.seconds_suspended(), WATCHDOG.meter.read()[1]
        )

    def _charged_now(self) -> float:
        # The time is taken before the waits are read, so that a delay in between is not charged.
        now, wall = perf_counter(), self.balance
        if wall < 0 and self._thread != get_ident():
            now = min(now, self.referee.counted_until(), self._process.counted_until())
        return self._charged(wall + now if wall < 0 else wall, self._read())

    def _charged(self, wall: float, now: Reading) -> float:
        base = self._base
        computed, awaited = now.computed - base.computed, wall - (now.excused - base.excused)
        if self._process.works:
            charged = max(min(computed, awaited), computed - self.allowance * FREE_SHARE)
        else:
            # The thread also computes for others, but for no longer than this clock stood still.
            charged = min(wall, computed - (now.at - base.at - wall))
        if self._may_sleep:
            charged = max(charged, awaited - max(0, now.watchdog_waited - base.watchdog_waited))
        return charged
