"""Is one side better? Sobel and Wald's test, which may look after every pair of games.

It is two sequential probability ratio tests: "equal" against "player 1 is better by the margin",
and the same for player 2. A draw counts as half a win.
"""

from math import log

from battlepy.match.tally import Tally, Verdict

FALSE_ALARMS = 0.05
"""How often, at most, one of two equal agents is called better."""
MISSES = 0.05
"""How often, at most, an agent that is better by the margin is not called so."""
DEFAULT_MARGIN = 0.05

# Wald's strict bounds, not his approximate ones, so that the two rates above are guarantees.
_BETTER = -log(FALSE_ALARMS / 2)
_NOT_BETTER = log(MISSES)


class SequentialTest:
    def __init__(self, margin: float) -> None:
        """With a `margin` of 0.05, an agent that wins 55% of games is better."""
        self._for, self._against = log(1 + 2 * margin), log(1 - 2 * margin)
        self._open = {0: Verdict.P1, 1: Verdict.P2}

    def look(self, tally: Tally) -> Verdict:
        """Call it after each game."""
        # Only once each side has fired first equally often.
        if tally.games % 2 == 0:
            for side, verdict in list(self._open.items()):
                points = tally.sides[side].wins + tally.draws / 2
                evidence = points * self._for + (tally.games - points) * self._against
                if evidence >= _BETTER:
                    return verdict
                if evidence <= _NOT_BETTER:
                    del self._open[side]
        return Verdict.UNDECIDED if self._open else Verdict.EVEN
