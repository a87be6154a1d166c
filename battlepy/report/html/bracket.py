"""The knockout as the page draws and presents it. See assets/bracket.js."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from battlepy.report.html.roster import Roster
from battlepy.store.reading import SavedMatch
from battlepy.tournament.formats.knockout import BracketMatch, key_of

MOST_MATCH_POINTS = 4


class Progress(NamedTuple):
    """How a knockout match went. Games are numbered from 1."""

    winners: str
    """For each game: the side, or 2 for a draw."""
    match_points: list[int]
    """The first games that could decide it, which is known before each is played."""
    deciding: int | None
    """The game after which the loser could not draw level. A match settled by lot has none."""

    @classmethod
    def of(cls, winners: NDArray[np.int8], usual_games: int) -> Progress:
        gains = np.array([1, -1, 0])[winners]
        leads = gains.cumsum()
        numbers = np.arange(1, len(winners) + 1)
        left = np.where(numbers <= usual_games, usual_games - numbers, (numbers - usual_games) % 2)
        could_decide, decided = abs(leads - gains) + 1 > left, abs(leads) > left
        deciding = int(decided.argmax()) + 1 if decided.any() else None
        text = (winners + ord("0")).tobytes().decode()
        match_points = numbers[:deciding][could_decide[:deciding]][:MOST_MATCH_POINTS]
        return cls(text, match_points.tolist(), deciding)

    @property
    def shown_games(self) -> set[int]:
        return {*self.match_points, *filter(None, [self.deciding])}


def bracket_json(
    roster: Roster, matches: Sequence[SavedMatch], progress: Mapping[int, Progress], games: int
) -> dict[str, object] | None:
    """Agents are given by their places in the standings. `progress` is by match number."""
    numbers = {key_of(*m.tally.agents): m.number for m in matches if m.number in progress}

    def place(agent: str | None) -> int | None:
        return None if agent is None else roster.place_of(agent)

    def match_json(match: BracketMatch) -> list[object]:
        number = match.tally and numbers[key_of(*match.tally.agents)]
        return [list(map(place, match.agents)), place(match.winner), number]

    if not (bracket := roster.bracket).rounds:
        return None
    return {
        "games": games,
        "seeding": list(map(place, sorted(bracket.seeds, key=bracket.seeds.__getitem__))),
        "rounds": [[r.name, list(map(match_json, r.matches))] for r in bracket.rounds],
        "progress": progress,
    }
