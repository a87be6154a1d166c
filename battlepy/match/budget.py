"""How much an agent's failures may hold up one match.

Prices are fixed, never measured, so that the same failures end a match at the same game on any
machine. They are counted in clocks, each the time that an agent has for one game.
"""

from battlepy.game.record import SIDES, Fault, GameRecord, Reason
from battlepy.game.seat import Seat, must_reload

BUDGET, GAMES_A_CLOCK = 10, 4
"""The budget starts at so many clocks, and grows by one for each so many games played."""
OVERRUN_PRICE, RELOAD_PRICE = 1, 2
SPENT = "not played, since its overruns and crashes had used up its budget for the match"


class Budgets:
    """Those of both sides."""

    def __init__(self, seats: tuple[Seat, Seat]) -> None:
        self._seats = seats
        self._spent = [0, 0]
        self._reasons = [Reason.CRASH, Reason.CRASH]

    def charge(self, record: GameRecord) -> None:
        for side, fault in record.faults:
            if fault.reason is Reason.CLOCK:
                self._spent[side] += OVERRUN_PRICE
            if fault.reason in (Reason.CLOCK, Reason.CRASH):
                self._reasons[side] = fault.reason
        for side in SIDES:
            self._spent[side] += RELOAD_PRICE * must_reload(self._seats[side])

    def overdrawn(self, games: int) -> dict[int, Fault]:
        """For each side that is over its budget after these games, its forfeit of the others."""
        budget = BUDGET + games // GAMES_A_CLOCK
        if max(self._spent) <= budget:
            return {}
        return {s: Fault(self._reasons[s], SPENT) for s in SIDES if self._spent[s] > budget}
