"""Reuses the fleet with the best results, since only a game shows how well ships hide together."""

from .bandit import Results
from .board import Position

MAX_FLEETS = 40
PRIOR_GAMES = 3  # games of average results that every fleet's record starts with

type Fleet = tuple[Position, ...]


class BestFleets:
    def __init__(self) -> None:
        self._results = Results[Fleet](memory=20)

    def best(self) -> Fleet | None:
        return max(self._results.records, key=self._score, default=None)

    def add(self, fleet: Fleet, result: float) -> None:
        self._results.add(fleet, result)
        records = self._results.records
        if len(records) > MAX_FLEETS:
            del records[min(records, key=self._score)]

    def _score(self, fleet: Fleet) -> float:
        games, advantage = self._results.advantage(fleet)
        return advantage * games / (games + PRIOR_GAMES)
