"""Is one side better? A test that may look after every match, whatever happens within one.

A claim about the mean share of games won is tested by betting against it, match after match. If
the claim is true the bets are fair, so a stake of 1 ever grows to 20 at most 5% of the time
(Ville's inequality). That needs only separate matches, and shares between 0 and 1.
"""

from collections import Counter
from math import ceil, exp, log

from battlepy.match.tally import Verdict
from battlepy.stats.intervals import Mean

FALSE_ALARMS = 0.05
"""How often, at most, one of two equal agents is called better."""
MISSES = 0.05
"""How often, at most, an agent that is better by the margin is not called so."""
DEFAULT_MARGIN = 0.05

_BETS = ((0.999, 0.6), (0.5, 0.2), (0.25, 0.1), (0.1, 0.07), (0.02, 0.03))
"""The share of its purse that a bettor risks on each match, and its share of the first stake.

The bold one gains most where matches end alike, and a careful one where they differ widely.
"""

type Shares = Counter[float]
"""How many matches ended with each share of the games won."""


def verdict_of(shares: Shares, margin: float) -> Verdict:
    """From player 1's shares. With a `margin` of 0.05, an agent that wins 55% is better."""
    theirs = _reverse(shares)
    for verdict, own in ((Verdict.P1, shares), (Verdict.P2, theirs)):
        if _is_above(own, 0.5, FALSE_ALARMS / 2):
            return verdict
    is_even = all(_is_above(own, 0.5 - margin, MISSES) for own in (shares, theirs))
    return Verdict.EVEN if is_even else Verdict.UNDECIDED


def fewest_matches() -> int:
    """That can give a verdict: those of an agent that wins every game."""
    risk, stake = _BETS[0]
    most = ceil(log(2 / FALSE_ALARMS / stake) / log(1 + risk))
    return next(n for n in range(1, most + 1) if _is_above(Counter({1: n}), 0.5, FALSE_ALARMS / 2))


def rate_at_any_stop(shares: Shares) -> Mean:
    """The mean share, with a 95% interval that holds even though the results chose when to stop."""
    mean = sum(share * count for share, count in shares.items()) / shares.total()
    return Mean(mean, _lower_bound(shares, mean), 1 - _lower_bound(_reverse(shares), 1 - mean))


def _lower_bound(shares: Shares, mean: float) -> float:
    low, high = 0.0, mean
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if _is_above(shares, middle, 0.025) else (low, middle)
    return low


def _is_above(shares: Shares, claim: float, error_rate: float) -> bool:
    """Whether the bets refute that the mean is `claim` or less."""
    purse = 0.0
    for risk, stake in _BETS:
        growth = sum(n * log(1 - risk + risk * share / claim) for share, n in shares.items())
        purse += stake * exp(min(growth, 100))
    return purse >= 1 / error_rate


def _reverse(shares: Shares) -> Shares:
    return Counter({1 - share: count for share, count in shares.items()})
