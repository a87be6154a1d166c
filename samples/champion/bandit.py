"""A multi-armed bandit: it chooses a style or a fleet by its results against this opponent."""

import random
from collections.abc import Mapping
from math import sqrt, sumprod

from .learning import Average

PRIOR_GAMES = 20  # the number of games that a prior estimate counts as
EXPLORATION = 0.6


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

    def advantage(self, choice: Choice) -> tuple[int, float]:
        """Its games, and their mean in standard deviations above the usual result."""
        usual, square = self._overall.values
        games, mean = self.records.get(choice, (0, usual))
        return games, (mean - usual) / sqrt(square - usual**2 + 1)

    def sample(self, priors: Mapping[Choice, float]) -> Choice:
        """Thompson sampling: each choice about as often as it is likely to be the best."""
        games, trust, surprise = {}, {}, {}
        for choice, prior in priors.items():
            games[choice], advantage = self.advantage(choice)
            trust[choice] = games[choice] / (games[choice] + PRIOR_GAMES)
            surprise[choice] = advantage - prior
        # Priors only compare the choices, so a surprise that all share says nothing of any one.
        shared = sumprod(trust.values(), surprise.values()) / (sum(trust.values()) or 1)

        def draw(choice: Choice) -> float:
            expected = priors[choice] + trust[choice] * (surprise[choice] - shared)
            return random.gauss(expected, EXPLORATION / sqrt(games[choice] + PRIOR_GAMES))

        return max(priors, key=draw)
