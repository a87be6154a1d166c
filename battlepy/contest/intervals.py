"""95% intervals."""

from math import sqrt
from typing import NamedTuple

Z95 = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(wins: int, games: int) -> Estimate:
    """A win rate, with an interval that stays honest for few games and for a shutout."""
    if not games:
        return Estimate(0.0, 0.0, 1.0)
    rate, spread = wins / games, Z95**2 / games
    centre = (rate + spread / 2) / (1 + spread)
    reach = sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return Estimate(rate, centre - reach if wins else 0.0, centre + reach if wins < games else 1.0)
