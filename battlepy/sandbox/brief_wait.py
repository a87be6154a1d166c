"""Deciding whether it pays to watch the mailbox before blocking."""

from battlepy.sandbox.cores import move_apart, move_together

RESTING, ALONE, SHARING = range(3)
"""A process does not wait briefly, or does so on its own core, or on one with its opponent."""
SAVING_SECONDS = 3e-6
"""By an answer that is seen without blocking."""
LONG_TURN_SECONDS, LONG_TURN_WEIGHT = 500e-6, 4
"""Such a turn suggests a busy machine, where both sides also lose time that is not seen."""
FIRST_CREDIT_SECONDS = 500e-6
MAX_CREDIT_SECONDS = 10e-3
SHORTEST_REST, LONGEST_REST, REST_PER_SECOND_LOST = 1000, 200_000, 6e6
"""In questions."""


class BriefWait:
    """Tries it now and then, and goes on for as long as it saves more time than it loses.

    It needs a core for each side. Blocking is quickest when they share one.
    """

    def __init__(self, pid: int) -> None:
        self.manner = RESTING
        self.rest = SHORTEST_REST
        """How many questions are left until the next try, or 0 during one."""
        self.answered = 0
        """The answers seen without blocking, since the last one that was not."""
        self._pid = pid
        self._credit = self._gain = 0.0

    def try_again(self) -> None:
        self._credit, self._gain = FIRST_CREDIT_SECONDS, 0.0
        if cores_each := move_apart(self._pid):
            self.rest, self.manner = 0, SHARING if cores_each < 1 else ALONE
        else:
            self._take_rest()

    def count_blocked(self, seconds: float) -> None:
        if seconds > LONG_TURN_SECONDS:
            seconds *= LONG_TURN_WEIGHT
        saved, self.answered = self.answered * SAVING_SECONDS, 0
        self._gain += saved - seconds
        self._credit = min(self._credit + saved, MAX_CREDIT_SECONDS) - seconds
        if self._credit < 0:
            move_together(self._pid)
            self._take_rest()

    def _take_rest(self) -> None:
        """It is long enough for tries that fail to cost about a fiftieth of a match's time."""
        self.manner = RESTING
        self.rest = min(
            SHORTEST_REST + int(max(0, -self._gain) * REST_PER_SECOND_LOST), LONGEST_REST
        )
