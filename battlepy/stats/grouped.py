"""The mean of values that come in independent groups."""

from collections.abc import Sequence
from math import sqrt

from battlepy.stats.intervals import Mean, t95


def mean_of_groups(groups: Sequence[tuple[int, int]], least: float, most: float) -> Mean:
    """From each group's sum and size. Only the groups need be independent, not their values."""
    size = sum(count for _, count in groups)
    mean = sum(total for total, _ in groups) / size
    squares = sum((total - mean * count) ** 2 for total, count in groups)
    freedom = len(groups) - 1
    reach = t95(freedom) * sqrt(squares * len(groups) / freedom) / size
    return Mean(mean, max(mean - reach, least), min(mean + reach, most))
