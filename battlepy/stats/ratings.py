"""Elo ratings from one Bradley-Terry fit of all games."""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from battlepy.match.tally import Tally
from battlepy.stats.intervals import Z95, Estimate

type Array = NDArray[np.float64]

ELO_PER_UNIT = 400 / log(10)
PRIOR_ELO = 1000
"""The spread of a normal prior. It keeps a shutout finite, and is too wide to matter otherwise."""
PRIOR_PRECISION = (ELO_PER_UNIT / PRIOR_ELO) ** 2


class Ratings:
    """Zero is the average of the main field. A draw counts as half a win for each side."""

    def __init__(self, agents: Sequence[str], tallies: Sequence[Tally]) -> None:
        self._index = {agent: number for number, agent in enumerate(agents)}
        self._wins = np.zeros((len(agents), len(agents)))
        for tally in tallies:
            first, second = (self._index[agent] for agent in tally.agents)
            self._wins[first, second] += tally.sides[0].wins + tally.draws / 2
            self._wins[second, first] += tally.sides[1].wins + tally.draws / 2
        everyone = np.eye(len(agents))
        self._strengths = _fit(self._wins, everyone, np.zeros(len(agents)))
        centring = everyone - _main_field(self._wins)
        self._centred = centring @ self._strengths
        spread = np.linalg.inv(_curvature(self._wins, self._strengths))
        self._covariance = centring @ spread @ centring.T

    def elo(self, agent: str) -> Estimate:
        number = self._index[agent]
        elo = ELO_PER_UNIT * float(self._centred[number])
        reach = Z95 * ELO_PER_UNIT * max(float(self._covariance[number, number]), 0) ** 0.5
        return Estimate(elo, elo - reach, elo + reach)

    def is_clearly_above(self, agent: str, other: str) -> bool:
        """A likelihood-ratio test at 5%, since intervals are too wide to show even a shutout."""
        one, two = self._index[agent], self._index[other]
        if self._strengths[one] <= self._strengths[two]:
            return False
        as_equals = np.eye(len(self._index))
        as_equals[two] = as_equals[one]
        as_equals = np.delete(as_equals, two, axis=1)
        equal = _fit(self._wins, as_equals, np.delete(self._strengths, two))
        gain = _log_posterior(self._wins, self._strengths) - _log_posterior(self._wins, equal)
        return 2 * gain > Z95**2


def _main_field(wins: Array) -> Array:
    """Weights that average the largest group in which wins lead from everyone to everyone.

    Nobody knows how weak an agent is that never wins. In the average, it would blur every rating.
    """
    reaches = (wins + np.eye(len(wins))) > 0
    for _ in range(len(wins).bit_length()):
        reaches = reaches.astype(float) @ reaches > 0
    group_sizes = (reaches & reaches.T).sum(axis=1)
    members = group_sizes == group_sizes.max()
    weights: Array = members / members.sum()
    return weights


def _log_chances(strengths: Array) -> Array:
    """Of each row's agent beating each column's."""
    return -np.logaddexp(0, strengths[None, :] - strengths[:, None])


def _log_posterior(wins: Array, strengths: Array) -> float:
    return float(
        (wins * _log_chances(strengths)).sum() - PRIOR_PRECISION * strengths @ strengths / 2
    )


def _curvature(wins: Array, strengths: Array) -> Array:
    chances = np.exp(_log_chances(strengths))
    weights = (wins + wins.T) * chances * chances.T
    curvature: Array = np.diag(weights.sum(axis=1) + PRIOR_PRECISION) - weights
    return curvature


def _fit(wins: Array, sharing: Array, start: Array) -> Array:
    """Newton's method, over the strengths `sharing @ free`. The posterior is concave."""
    strengths: Array = sharing @ start
    height = _log_posterior(wins, strengths)
    while True:
        upsets = wins * np.exp(_log_chances(strengths)).T
        slope = upsets.sum(axis=1) - upsets.sum(axis=0) - PRIOR_PRECISION * strengths
        curvature = sharing.T @ _curvature(wins, strengths) @ sharing
        step = sharing @ np.linalg.solve(curvature, sharing.T @ slope)
        while (reached := _log_posterior(wins, strengths + step)) < height and step.any():
            step /= 2
        strengths += step
        if reached - height < 1e-9:
            return strengths
        height = reached
