"""Choosing among policies by how they have done against this opponent: Thompson sampling."""

import random
from collections.abc import Mapping
from math import sqrt

KEEP = 0.995  # old results fade, since the opponent may adapt
HUNCH = 4  # the number of games that a policy's starting value is worth
DARING = 0.7


class Bandit[Policy]:
    """Rewards should have mean 0 and spread 1. `hunches` gives each policy's starting value."""

    def __init__(self, hunches: Mapping[Policy, float]) -> None:
        self.hunches = hunches
        self.plays = dict.fromkeys(hunches, 0.0)
        self.rewards = dict.fromkeys(hunches, 0.0)
        self.policy = max(hunches, key=hunches.__getitem__)

    def choose(self) -> None:
        self.policy = max(self.hunches, key=self._draw)

    def reward(self, value: float) -> None:
        for policy in self.hunches:
            self.plays[policy] *= KEEP
            self.rewards[policy] *= KEEP
        self.plays[self.policy] += 1
        self.rewards[self.policy] += value

    def _draw(self, policy: Policy) -> float:
        games = self.plays[policy] + HUNCH
        mean = (self.rewards[policy] + HUNCH * self.hunches[policy]) / games
        return random.gauss(mean, DARING / sqrt(games))
