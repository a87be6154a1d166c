"""Choosing by results: what each style or fleet has earned against this opponent."""

import random
from collections.abc import Mapping
from math import sqrt

from .learning import Average

HUNCH = 20  # the number of games that a hunch is worth
DARING = 0.6


class Results[Choice]:
    """Each choice's average over its last `memory` games, since the opponent may adapt."""

    def __init__(self, memory: int) -> None:
        self.memory = memory
        self.records: dict[Choice, tuple[int, float]] = {}  # games, and their mean
        self._overall = Average([0.0, 0.0], memory=100)  # of the results, and of their squares

    def add(self, choice: Choice, result: float) -> None:
        games, mean = self.records.get(choice, (0, 0.0))
        games = min(games + 1, self.memory)
        self.records[choice] = games, mean + (result - mean) / games
        self._overall.add([result, result**2])

    def merit(self, choice: Choice, hunch: float, doubt: float) -> float:
        """Standard deviations above the usual result. The hunch counts as `doubt` games."""
        usual, square = self._overall.values
        games, mean = self.records.get(choice, (0, 0.0))
        lead = (mean - usual) / sqrt(square - usual**2 + 1)
        return (games * lead + doubt * hunch) / (games + doubt)

    def sample(self, hunches: Mapping[Choice, float]) -> Choice:
        """Thompson sampling: each choice about as often as it is likely to be the best."""

        def draw(choice: Choice) -> float:
            games, _ = self.records.get(choice, (0, 0.0))
            merit = self.merit(choice, hunches[choice], HUNCH)
            return random.gauss(merit, DARING / sqrt(games + HUNCH))

        return max(hunches, key=draw)
