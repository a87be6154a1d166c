"""Playing a good fleet again. Whether ships hide well together shows only in a whole game."""

from .board import Position

KEPT = 40
KEEP = 0.95
DOUBT = 3  # games of average results that every fleet's record starts with

type Fleet = tuple[Position, ...]


class Encore:
    def __init__(self) -> None:
        self._records: dict[Fleet, tuple[float, float]] = {}  # games, and the sum of rewards

    def best(self) -> Fleet | None:
        return max(self._records, key=self._merit, default=None)

    def reward(self, fleet: Fleet, value: float) -> None:
        games, total = self._records.get(fleet, (0, 0))
        self._records[fleet] = KEEP * games + 1, KEEP * total + value
        if len(self._records) > KEPT:
            del self._records[min(self._records, key=self._merit)]

    def _merit(self, fleet: Fleet) -> float:
        games, total = self._records[fleet]
        return total / (games + DOUBT)
