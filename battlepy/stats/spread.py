"""How far the result of each match of a tournament may lie from what the ratings expect."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from battlepy.stats.intervals import Z95, t95

type Array = NDArray[np.float64]

MIN_FREEDOM = 1.6
"""The degrees of freedom that an agent's matches must have, beyond fixing the ratings.

Three matches of one pair have 2, and a round robin of four gives each agent 1.5.
"""
_FEW_MATCHES = 4


class FittedMatches(NamedTuple):
    """One item for each match."""

    agents: NDArray[np.intp]
    """Two rows: the numbers of player 1 and of player 2."""
    games: Array
    wins: Array
    """Player 1's."""
    chances: Array
    """Of player 1 winning a game, by the ratings."""
    leverage: Array
    """How much of its own result the ratings follow, from 0 to 1."""


def match_variances(
    matches: FittedMatches, has_memory: NDArray[np.bool_]
) -> tuple[Array, NDArray[np.bool_]]:
    """The variance of each match's wins, and whether there are too few matches to tell it.

    Two agents with no memory play independent games. One with a memory widens all its matches by
    as much as they stray from the ratings, and by Student's t for how few they are. Where they
    are too few, the variance is the worst possible: that of a match whose games all go one way.
    """
    agents, games, wins, chances, leverage = matches
    size = len(has_memory)

    def by_agent(values: Array) -> Array:
        return np.bincount(agents.ravel(), np.tile(values, 2), size) + 1e-300

    binomial = games * chances * (1 - chances)
    free = np.clip(1 - leverage, 1e-9, 1)
    squares = (wins - games * chances) ** 2
    expected = by_agent(binomial * free)
    freedom = expected**2 / by_agent(binomial**2 * free)
    # Near shutouts hardly stray, though one match in a few may go wholly the other way.
    lopsided = by_agent(binomial * (2 * wins / games - 1) ** 2) / by_agent(binomial)
    unseen = games.max(initial=1) * lopsided**3 * _FEW_MATCHES / np.maximum(freedom, _FEW_MATCHES)
    student = np.array([t95(max(each, 1)) for each in freedom.tolist()])
    widening = np.maximum(by_agent(squares) / expected, unseen) * (student / Z95) ** 2
    factor = np.maximum(widening * has_memory, 1)[agents].max(axis=0)
    too_few = (has_memory & (freedom < MIN_FREEDOM))[agents].any(axis=0)
    variances = np.where(too_few, games * binomial, np.maximum(factor * binomial, squares))
    return np.where(has_memory[agents].any(axis=0), variances, binomial), too_few
