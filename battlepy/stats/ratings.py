"""Elo ratings from one Bradley-Terry fit of all games."""

from collections.abc import Callable, Collection, Sequence
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from battlepy.match.tally import Tally
from battlepy.stats.intervals import Z95, Mean
from battlepy.stats.spread import Array, FittedMatches, match_variances

ELO_PER_UNIT = 400 / log(10)
PRIOR_ELO = 1000
"""The spread of a normal prior. It keeps a shutout finite, and is too wide to matter otherwise."""
PRIOR_PRECISION = (ELO_PER_UNIT / PRIOR_ELO) ** 2


class Ratings:
    """Zero is the average of the main field. A draw counts as half a win for each side.

    `memoryless` holds the agents that are known to keep nothing between games.
    """

    def __init__(
        self, agents: Sequence[str], tallies: Sequence[Tally], memoryless: Collection[str] = ()
    ) -> None:
        self._index = {agent: number for number, agent in enumerate(agents)}
        size, tallies = len(agents), [tally for tally in tallies if tally.games]
        numbers = [self._index[side.agent] for tally in tallies for side in tally.sides]
        sides = np.array(numbers, np.intp).reshape(-1, 2).T
        games = np.array([tally.games for tally in tallies], float)
        wins = np.array([tally.sides[0].wins + tally.draws / 2 for tally in tallies], float)
        self._wins = np.zeros((size, size))
        np.add.at(self._wins, (sides[0], sides[1]), wins)
        np.add.at(self._wins, (sides[1], sides[0]), games - wins)

        self._strengths = _fit(sides, games, wins, size)
        chances = _chance(self._strengths[sides[0]] - self._strengths[sides[1]])
        binomial = games * chances * (1 - chances)
        self._curvature = _with_prior(_laplacian(sides, binomial, size))
        inverse = np.linalg.inv(self._curvature)
        leverage = binomial * _of_difference(inverse, sides[0], sides[1])
        variances, too_few = match_variances(
            FittedMatches(sides, games, wins, chances, leverage),
            np.array([agent not in memoryless for agent in agents]),
        )
        field = _main_field(self._wins)
        self._centre = float(field @ self._strengths)
        influence = inverse - field @ inverse
        self._covariance = influence @ _with_prior(_laplacian(sides, variances, size)) @ influence.T
        # The part of the covariance that is a worst case, for want of matches to tell the spread.
        self._guessed = influence @ _laplacian(sides, variances * too_few, size) @ influence.T

    def elo(self, agent: str) -> Mean:
        """It has no interval if it rests on too few matches to tell their spread."""
        number = self._index[agent]
        elo = ELO_PER_UNIT * (float(self._strengths[number]) - self._centre)
        variance = float(self._covariance[number, number])
        has_played = self._curvature[number, number] > PRIOR_PRECISION
        if not has_played or self._guessed[number, number] > variance / 2:
            return Mean(elo)
        reach = Z95 * ELO_PER_UNIT * sqrt(max(variance, 0))
        return Mean(elo, elo - reach, elo + reach)

    def is_clearly_above(self, agent: str, other: str) -> bool:
        """A likelihood-ratio test at 5%, since intervals are too wide to show even a shutout.

        The other ratings are held still, which makes it quick. The ratio is then scaled from the
        variance that this assumes to the real one.
        """
        pair = one, two = self._index[agent], self._index[other]
        if self._strengths[one] <= self._strengths[two]:
            return False
        real = _of_difference(self._covariance, one, two)
        if _of_difference(self._guessed, one, two) > real / 2:
            return False
        assumed = _of_difference(np.linalg.inv(self._curvature[np.ix_(pair, pair)]), 0, 1)
        return bool(2 * self._gain_over_equals(one, two) * assumed > Z95**2 * real)

    def _gain_over_equals(self, one: int, two: int) -> float:
        """How much the log posterior falls when the two must share one strength."""
        pair = [one, two]
        met = np.flatnonzero((self._wins[pair] + self._wins.T[pair]).any(axis=0))
        wins, losses = self._wins[np.ix_(pair, met)], self._wins.T[np.ix_(pair, met)]
        is_other = (met != one) & (met != two)

        def height(own: Array) -> float:
            rivals = np.where(is_other, self._strengths[met], own[(met == two).astype(int)])
            # Their games with each other stand in both rows.
            shares = np.where(is_other, 1, 0.5)
            return _log_posterior(own[:, None] - rivals, wins * shares, losses * shares, own)

        def step(shared: Array) -> Array:
            chances = _chance(shared - self._strengths[met])
            games = (wins + losses) * is_other
            slope = (wins * is_other - games * chances).sum() - 2 * PRIOR_PRECISION * shared
            change: Array = slope / ((games * chances * (1 - chances)).sum() + 2 * PRIOR_PRECISION)
            return change

        fitted = self._strengths[pair]
        shared = _climb(lambda shared: height(shared.repeat(2)), step, fitted.mean(keepdims=True))
        return height(fitted) - height(shared.repeat(2))


def _fit(sides: NDArray[np.intp], games: Array, wins: Array, size: int) -> Array:
    def height(strengths: Array) -> float:
        leads = strengths[sides[0]] - strengths[sides[1]]
        return _log_posterior(leads, wins, games - wins, strengths)

    def step(strengths: Array) -> Array:
        chances = _chance(strengths[sides[0]] - strengths[sides[1]])
        surplus = wins - games * chances
        slope = np.bincount(sides[0], surplus, size) - np.bincount(sides[1], surplus, size)
        curvature = _with_prior(_laplacian(sides, games * chances * (1 - chances), size))
        return np.linalg.solve(curvature, slope - PRIOR_PRECISION * strengths).astype(float)

    return _climb(height, step, np.zeros(size))


def _climb(height: Callable[[Array], float], step: Callable[[Array], Array], start: Array) -> Array:
    """Newton's method, for a concave `height`. A step that overshoots is halved."""
    place, reached = start, height(start)
    while True:
        change = step(place)
        while (higher := height(place + change)) < reached and abs(change).max() > 1e-12:
            change /= 2
        place = place + change
        if higher - reached < 1e-9:
            return place
        reached = higher


def _chance(leads: Array) -> Array:
    return np.exp(-np.logaddexp(0, -leads))


def _log_posterior(leads: Array, wins: Array, losses: Array, strengths: Array) -> float:
    surprise = wins * np.logaddexp(0, -leads) + losses * np.logaddexp(0, leads)
    return -float(surprise.sum() + PRIOR_PRECISION * strengths @ strengths / 2)


def _laplacian(sides: NDArray[np.intp], weights: Array, size: int) -> Array:
    """The matrix whose quadratic form sums each match's weight times its lead squared."""
    links = np.bincount(sides[0] * size + sides[1], weights, size * size).reshape(size, size)
    links = links + links.T
    return (np.diag(links.sum(axis=1)) - links).astype(float)


def _with_prior(matrix: Array) -> Array:
    return matrix + PRIOR_PRECISION * np.eye(len(matrix))


def _of_difference[Index: (int, NDArray[np.intp])](matrix: Array, one: Index, two: Index) -> Array:
    """From a covariance matrix, the variance of one strength minus another."""
    variance: Array = matrix[one, one] + matrix[two, two] - 2 * matrix[one, two]
    return variance


def _main_field(wins: Array) -> Array:
    """Weights that average the largest group in which wins lead from everyone to everyone.

    Nobody knows how weak an agent is that never wins. In the average, it would blur every rating.
    """
    reaches = (wins + np.eye(len(wins))) > 0
    while ((further := (steps := reaches.astype(np.float32)) @ steps > 0) != reaches).any():
        reaches = further
    group_sizes = (reaches & reaches.T).sum(axis=1)
    members = group_sizes == group_sizes.max()
    weights: Array = members / members.sum()
    return weights
