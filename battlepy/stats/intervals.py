"""95% intervals."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import ceil, floor, pow, sqrt
from typing import NamedTuple

Z95 = 1.959963984540054
MIN_MATCHES = 3
"""Fewer say too little of the spread between matches."""
_EXACT_T95 = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(wins: int, games: int) -> Estimate:
    """The win rate of independent games. It stays honest for few games and for a shutout."""
    return _wilson(wins / games, Z95**2 / games) if games else Estimate(0.0, 0.0, 1.0)


def _wilson(rate: float, spread: float) -> Estimate:
    centre = (rate + spread / 2) / (1 + spread)
    reach = sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return Estimate(rate, centre - reach if rate else 0.0, centre + reach if rate < 1 else 1.0)


def t95(freedom: float) -> float:
    """Student's t for 95%. Beyond the table, the Cornish-Fisher series is right to 0.001."""
    if (below := floor(freedom)) in _EXACT_T95:
        # Its logarithm is nearly straight in the reciprocal.
        share = (1 - below / freedom) * (below + 1)
        return _EXACT_T95[below] * pow(_EXACT_T95.get(below + 1, t95(5)) / _EXACT_T95[below], share)
    z = Z95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / pow(freedom, power) for power, term in enumerate(terms, 1))


class Mean(NamedTuple):
    """Each is `None` where there are too few values: a mean needs one, and an interval two."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def mean_of(counts: Counter[int], least: float, most: float) -> Mean:
    """The mean of counted values, which cannot lie outside `least` to `most`."""
    if not (size := counts.total()):
        return Mean()
    mean = sum(value * count for value, count in counts.items()) / size
    if size == 1:
        return Mean(mean)
    squares = sum((value - mean) ** 2 * count for value, count in counts.items())
    reach = t95(size - 1) * sqrt(squares / (size - 1) / size)
    return Mean(mean, max(mean - reach, least), min(mean + reach, most))


def rate_over_matches(rates: Sequence[float], games: int) -> Mean:
    """The mean win rate of separate matches of `games` each, with an interval from their spread.

    It is Wilson's, for as many independent games as would spread so, and never more than were
    played.
    """
    size = len(rates)
    rate = sum(rates) / size
    if size < MIN_MATCHES:
        return Mean(rate)
    variance = sum((each - rate) ** 2 for each in rates) / (size - 1)
    spread = variance and t95(size - 1) ** 2 * variance / (rate * (1 - rate))
    _, low, high = _wilson(rate, max(spread, Z95**2 / games) / size)
    # A run of near shutouts has no spread, though one match in a few may go wholly the other way.
    unseen = (1 - 0.025 ** (1 / size)) * abs(2 * rate - 1) ** 3
    if rate > 0.5:
        return Mean(rate, min(low, rate * (1 - unseen)), high)
    return Mean(rate, low, max(high, rate + (1 - rate) * unseen))


def quantile(counts: Counter[int], share: float) -> float:
    """Interpolates between neighbours, so a share of 0.5 gives the usual median."""
    values = sorted(counts)
    ends = list(accumulate(counts[value] for value in values))
    place = share * (ends[-1] - 1)
    below, above = (values[bisect(ends, rank)] for rank in (floor(place), ceil(place)))
    return below + (above - below) * (place % 1)
