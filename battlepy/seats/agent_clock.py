"""The clock in an agent's process. It decides nothing, and shows the referee's."""

from time import perf_counter, process_time

from battlepy.seats.clock import BALANCE, CPU_DEADLINE, WALL_DEADLINE, Clock


class AgentClock(Clock):
    """Make it before confinement, while it can still open the scheduler's figures."""

    def __init__(self, referee_figures: memoryview[float], referee_thread: str | None) -> None:
        super().__init__(enforced=False)
        self._referee_figures = referee_figures
        # The same two tasks as the referee's clock meters, so it excuses the same waits.
        self.follow(referee_thread)

    def time_left(self) -> float:
        """By the harsher of the referee's two measures, whichever of them it goes by."""
        figures = self._referee_figures
        wall = figures[BALANCE] - self._read().excused + perf_counter()
        left = min(figures[WALL_DEADLINE] - wall, figures[CPU_DEADLINE] - process_time())
        return max(0.0, left)
