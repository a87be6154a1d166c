"""The numbers that the page draws. Tuples become bare arrays, which assets/data.js names again."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from battlepy.game.record import SIDES
from battlepy.match.tally import SideTally
from battlepy.report.html.replays import Replay, Replays
from battlepy.report.html.roster import Roster
from battlepy.stats.intervals import wilson
from battlepy.store.match_arrays import DRAW, ArrayReader, Counts, MatchArrays
from battlepy.store.reading import ResultsFile, SavedMatch

MAX_BLOCKS, MIN_BLOCKS, STEADY_BLOCK = 25, 10, 10
MAX_BINS = 24
MAX_CAUSES = 8
EARLY_SHARE = 0.1
"""Of the board's cells: how many of a side's shots count as early."""


class Cause(NamedTuple):
    reason: str
    message: int
    """Its index in the page's list of messages, since an agent fails alike in every match."""
    games: int
    first_game: int
    late: bool


class Side(NamedTuple):
    agent: int
    wins: int
    low: float
    high: float
    mean_shots: float | None
    forfeits: int
    causes: list[Cause]
    block_wins: list[int]
    bin_wins: list[int]


class Match(NamedTuple):
    number: int
    games: int
    finished: bool
    block: int
    """Games to a point on the curve of wins."""
    bins: tuple[int, int]
    """The first bar's least number of shots, and how many numbers a bar spans."""
    sides: list[Side]
    replays: list[Replay]


class Figures:
    def __init__(self, results: ResultsFile, roster: Roster, matches: Sequence[SavedMatch]) -> None:
        self._rules = rules = results.settings.options.rules
        self._roster = roster
        self._early = ceil(EARLY_SHARE * len(rules.cells))
        self._reader = ArrayReader(results, self._early)
        self._replays = Replays(results, roster.redactor, len(matches))
        self._ships = np.zeros((len(roster.standings), len(rules.cells) + 1), np.int64)
        self._openings = np.zeros_like(self._ships)
        self._messages: dict[str, int] = {}
        self._matches = list(map(self._match, matches))

    def as_json(self) -> dict[str, object]:
        maps = zip(self._roster.standings, self._ships, self._openings, strict=True)
        return {
            "width": self._rules.width,
            "height": self._rules.height,
            "fleet": self._rules.fleet,
            "early": self._early,
            "alphabet": self._replays.alphabet,
            "outcomes": self._replays.outcomes,
            "agents": [
                {"name": s.label, "rank": s.rank, "ships": _heat(ships), "opening": _heat(opening)}
                for s, ships, opening in maps
            ],
            "matches": self._matches,
            "messages": list(self._messages),
        }

    def _match(self, match: SavedMatch) -> Match:
        arrays, games = self._reader.read(match), match.tally.games
        places = self._roster.places(match)
        self._ships[places] += arrays.ships
        self._openings[places] += arrays.openings
        block, block_wins = _wins_by_block(arrays)
        bins, bin_wins = _wins_by_shots(arrays)
        sides = [
            self._side(places[side], played, games, block_wins[side], bin_wins[side])
            for side, played in enumerate(match.tally.sides)
        ]
        replays = self._replays.of(match, arrays)
        return Match(match.number, games, match.finished, block, bins, sides, replays)

    def _side(
        self, place: int, played: SideTally, games: int, block_wins: list[int], bin_wins: list[int]
    ) -> Side:
        rate, mean = wilson(played.wins, games), played.mean_shots_to_win
        commonest = sorted(played.causes.values(), key=lambda cause: (cause.late, -cause.count))
        causes = [
            Cause(c.fault.reason, self._message(c.fault.message), c.count, c.first_game, c.late)
            for c in commonest[:MAX_CAUSES]
        ]
        return Side(
            place,
            played.wins,
            round(rate.low, 3),
            round(rate.high, 3),
            mean and round(mean, 1),
            played.forfeits.total(),
            causes,
            block_wins,
            bin_wins,
        )

    def _message(self, text: str) -> int:
        return self._messages.setdefault(self._roster.redactor.text(text), len(self._messages))


def _heat(counts: Counts) -> dict[str, object]:
    return {"cells": counts[:-1].tolist(), "games": int(counts[-1])}


def _wins_by_block(arrays: MatchArrays) -> tuple[int, list[list[int]]]:
    games = len(arrays.winners)
    block = max(ceil(games / MAX_BLOCKS), min(STEADY_BLOCK, ceil(games / MIN_BLOCKS)))
    wins = arrays.winners == np.array(SIDES)[:, None]
    return block, np.add.reduceat(wins, np.arange(0, games, block), 1, int).tolist()


def _wins_by_shots(arrays: MatchArrays) -> tuple[tuple[int, int], list[list[int]]]:
    """Of the games that were won by sinking the fleet."""
    sunk = ~arrays.forfeited & (arrays.winners != DRAW)
    shots, winners = arrays.shots[sunk], arrays.winners[sunk]
    if not len(shots):
        return (0, 1), [[], []]
    least, most = int(shots.min()), int(shots.max())
    span = ceil((most - least + 1) / MAX_BINS)
    bars = (most - least) // span + 1
    counts = np.bincount((shots - least) // span * 2 + winners, minlength=2 * bars)
    return (least, span), counts.reshape(bars, 2).T.tolist()
