"""Playing a good fleet again. Whether ships hide well together shows only in a whole game."""

from .bandit import Results
from .board import Position

KEPT = 40
DOUBT = 3  # games of average results that every fleet's record starts with

type Fleet = tuple[Position, ...]


class Encore:
    def __init__(self) -> None:
        self._results = Results[Fleet](memory=20)

    def best(self) -> Fleet | None:
        return max(self._results.records, key=self._merit, default=None)

    def add(self, fleet: Fleet, result: float) -> None:
        self._results.add(fleet, result)
        records = self._results.records
        if len(records) > KEPT:
            del records[min(records, key=self._merit)]

    def _merit(self, fleet: Fleet) -> float:
        return self._results.merit(fleet, 0, DOUBT)
