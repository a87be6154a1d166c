"""A multi-armed bandit: it chooses a style or a fleet by its results against this opponent."""

import random
from collections.abc import Mapping
from math import sqrt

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

    def score(self, choice: Choice, prior: float, prior_games: float) -> float:
        """Standard deviations above the usual result. `prior` counts as `prior_games` games."""
        usual, square = self._overall.values
        games, mean = self.records.get(choice, (0, 0.0))
        advantage = (mean - usual) / sqrt(square - usual**2 + 1)
        return (games * advantage + prior_games * prior) / (games + prior_games)

    def sample(self, priors: Mapping[Choice, float]) -> Choice:
        """Thompson sampling: each choice about as often as it is likely to be the best."""

        def draw(choice: Choice) -> float:
            games, _ = self.records.get(choice, (0, 0.0))
            score = self.score(choice, priors[choice], PRIOR_GAMES)
            return random.gauss(score, EXPLORATION / sqrt(games + PRIOR_GAMES))

        return max(priors, key=draw)
