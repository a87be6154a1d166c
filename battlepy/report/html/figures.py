"""The numbers that the page draws. Tuples become bare arrays, which assets/data.js names again."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from battlepy.game.record import SIDES
from battlepy.match.rounds import KNOCKOUT
from battlepy.match.tally import SideTally
from battlepy.report.html.bracket import Progress, bracket_json
from battlepy.report.html.pairs import Pairs
from battlepy.report.html.replays import GameChooser, Replay, ReplayWriter
from battlepy.report.html.roster import Roster
from battlepy.stats.intervals import Mean
from battlepy.store.match_arrays import DRAW, ArrayReader, Counts, MatchArrays
from battlepy.store.outcomes import saved_game
from battlepy.store.reading import ResultsFile, SavedMatch

MAX_BLOCKS, MIN_BLOCKS, STEADY_BLOCK = 25, 10, 10
MAX_BINS = 24
EARLY_SHARE = 0.1
"""Of the board's cells: how many of a side's shots count as early."""


class Cause(NamedTuple):
    kind: int
    """The same for the same fault in another match."""
    reason: str
    message: int
    """Its index in the page's list of messages, since an agent fails alike in every match."""
    games: int
    first_game: int
    late: bool


class Side(NamedTuple):
    agent: int
    wins: int
    low: float | None
    high: float | None
    mean_shots: float | None
    forfeits: int
    causes: list[Cause]
    block_wins: list[int]
    bin_wins: list[int]


class Match(NamedTuple):
    number: int
    repeat: int
    games: int
    finished: bool
    verdict: str
    bins: tuple[int, int]
    """The first bar's least number of shots, and how many numbers a bar spans."""
    sides: list[Side]
    replays: list[Replay]


class Figures:
    def __init__(
        self, results: ResultsFile, roster: Roster, pairs: Pairs, matches: Sequence[SavedMatch]
    ) -> None:
        self._rules = rules = results.settings.options.rules
        self._results, self._roster, self._pairs = results, roster, pairs
        self._early = ceil(EARLY_SHARE * len(rules.cells))
        self._reader = ArrayReader(results, self._early)
        self._chooser = GameChooser(len(matches))
        self._writer = ReplayWriter(rules, self._message)
        self._ships = np.zeros((len(roster.standings), len(rules.cells) + 1), np.int64)
        self._openings = np.zeros_like(self._ships)
        self._messages: dict[str, int] = {}
        self._kinds: dict[Hashable, int] = {}
        self._progress: dict[int, Progress] = {}
        self.matches = list(map(self._match, matches))
        self._knockout = bracket_json(roster, matches, self._progress, results.settings.games)

    def as_json(self) -> dict[str, object]:
        maps = zip(self._roster.standings, self._ships, self._openings, strict=True)
        return {
            "width": self._rules.width,
            "height": self._rules.height,
            "fleet": self._rules.fleet,
            "early": self._early,
            **self._writer.tables(),
            "blockEdges": {match.games: _block_edges(match.games) for match in self.matches},
            "agents": [
                {
                    "name": s.label,
                    "alias": self._roster.aliases[s.agent],
                    "rank": s.rank,
                    "ships": _heat(ships),
                    "opening": _heat(opening),
                }
                for s, ships, opening in maps
            ],
            "matches": self.matches,
            "knockout": self._knockout,
            "messages": list(self._messages),
        }

    def _match(self, match: SavedMatch) -> Match:
        arrays, games = self._reader.read(match), match.tally.games
        places = self._roster.places(match)
        self._ships[places] += arrays.ships
        self._openings[places] += arrays.openings
        block_wins = _wins_by_block(arrays)
        bins, bin_wins = _wins_by_shots(arrays)
        rates = [self._pairs.win_rate(match, side) for side in SIDES]
        sides = [
            self._side(places[side], played, rates[side], block_wins[side], bin_wins[side])
            for side, played in enumerate(match.tally.sides)
        ]
        presented: set[int] = set()
        if match.repeat == KNOCKOUT and match.finished:
            progress = Progress.of(arrays.winners, self._results.settings.games)
            self._progress[match.number], presented = progress, progress.shown_games
        replays = [
            self._writer.write(game, saved_game(self._results, match, game), places)
            for game in self._chooser.choose(match.tally, arrays, presented)
        ]
        verdict = self._pairs.sentence(match)
        return Match(
            match.number, match.repeat, games, match.finished, verdict, bins, sides, replays
        )

    def _side(
        self, place: int, played: SideTally, rate: Mean, block_wins: list[int], bin_wins: list[int]
    ) -> Side:
        mean = played.mean_shots_to_win
        commonest = sorted(played.causes.items(), key=lambda item: (item[1].late, -item[1].count))
        causes = [
            Cause(
                self._kinds.setdefault(kind, len(self._kinds)),
                c.fault.reason,
                self._message(place, c.fault.message),
                c.count,
                c.first_game,
                c.late,
            )
            for kind, c in commonest
        ]
        return Side(
            place,
            played.wins,
            rate.low and round(rate.low, 3),
            rate.high and round(rate.high, 3),
            mean and round(mean, 1),
            played.forfeits.total(),
            causes,
            block_wins,
            bin_wins,
        )

    def _message(self, place: int, text: str) -> int:
        return self._messages.setdefault(self._roster.message(place, text), len(self._messages))


def _heat(counts: Counts) -> dict[str, object]:
    return {"cells": counts[:-1].tolist(), "games": int(counts[-1])}


@lru_cache
def _block_edges(games: int) -> list[int]:
    """For the curve of wins. Blocks differ by a game at most, so no point is the noisiest."""
    blocks = min(MAX_BLOCKS, max(games // STEADY_BLOCK, min(MIN_BLOCKS, games // 2), 1))
    return [block * games // blocks for block in range(blocks + 1)]


def _wins_by_block(arrays: MatchArrays) -> list[list[int]]:
    wins = arrays.winners == np.array(SIDES)[:, None]
    starts = _block_edges(len(arrays.winners))[:-1]
    counts: list[list[int]] = np.add.reduceat(wins, starts, 1, int).tolist()
    return counts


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
