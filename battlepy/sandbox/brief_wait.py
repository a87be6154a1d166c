"""Deciding whether it pays to watch the mailbox before blocking."""

from battlepy.sandbox.cores import move_apart, move_together

SAVING_SECONDS = 3e-6
"""By an answer that is seen without blocking."""
FIRST_CREDIT_SECONDS = 500e-6
MAX_CREDIT_SECONDS = 5e-3
FIRST_REST, MAX_REST = 500, 500_000


class BriefWait:
    """Tries it now and then, and goes on for as long as it saves more time than it loses.

    It needs a core for each side. Blocking is quickest when they share one.
    """

    def __init__(self, pid: int) -> None:
        self.rest = self._last_rest = FIRST_REST
        """How many questions are left before the next try; 0 during one."""
        self.answered = 0
        """The answers seen without blocking, since the last one that was not."""
        self._pid = pid
        self._credit = self._gain = 0.0

    def try_again(self) -> bool:
        self._credit, self._gain = FIRST_CREDIT_SECONDS, 0.0
        if not move_apart(self._pid):
            self._take_rest()
        return not self.rest

    def still_pays(self, seconds_blocked: float) -> bool:
        saved, self.answered = self.answered * SAVING_SECONDS, 0
        self._gain += saved - seconds_blocked
        self._credit = min(self._credit + saved, MAX_CREDIT_SECONDS) - seconds_blocked
        if self._credit < 0:
            move_together(self._pid)
            self._take_rest()
        return not self.rest

    def _take_rest(self) -> None:
        """Each try that fails makes the next rest longer, so all of them together cost little."""
        longer = min(4 * self._last_rest, MAX_REST)
        self.rest = self._last_rest = FIRST_REST if self._gain > 0 else longer
