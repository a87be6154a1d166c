"""The axis on which the standings draw each rating's interval."""

from collections.abc import Sequence

from battlepy.stats.intervals import Estimate, Mean

MAX_WIDTH_RATIO = 4


class RatingScale:
    """It fits the well known ratings. One that hardly ever wins would squeeze those to dots."""

    def __init__(self, elos: Sequence[Mean]) -> None:
        ratings = [
            Estimate(elo, low, high)
            for elo, low, high in elos
            if elo is not None and low is not None and high is not None
        ]
        # Not the narrowest, which in a gauntlet has far more games than any other.
        usual = max(sorted(map(_width, ratings))[:2], default=0)
        fitted = [rating for rating in ratings if _width(rating) <= MAX_WIDTH_RATIO * usual]
        self._low = min([-1.0, *(rating.low for rating in fitted)])
        self._high = max([1.0, *(rating.high for rating in fitted)])
        self.is_overrun = any(map(self.overruns, ratings))

    def along(self, elo: float) -> str:
        return f"{min(max((elo - self._low) / (self._high - self._low), 0), 1):.2%}"

    def holds(self, elo: float) -> bool:
        return self._low <= elo <= self._high

    def overruns(self, rating: Estimate) -> list[str]:
        """The ends of the axis that its interval goes past."""
        return ["below"] * (rating.low < self._low) + ["above"] * (rating.high > self._high)


def _width(rating: Estimate) -> float:
    return rating.high - rating.low
