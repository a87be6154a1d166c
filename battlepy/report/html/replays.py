"""The few games of each match that the page can play, as short strings. See assets/data.js."""

from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import SIDES
from battlepy.game.target import MISSED, hit_results
from battlepy.report.html.privacy import Redactor
from battlepy.store.match_arrays import DRAW, MatchArrays
from battlepy.store.outcomes import saved_game
from battlepy.store.reading import ResultsFile, SavedMatch

FIRST, LAST, SHORTEST, FORFEITED = 1, 2, 4, 8
OFF_BOARD = " "
MAX_STRAYS = 30
SHOT_BUDGET, MIN_SHOTS = 500_000, 400
"""A replay is cut at its match's share of the budget, so that long games cannot swell a page."""
# One byte each in UTF-8, with no escape in JSON or HTML. Larger boards go on into Latin-1.
_ASCII = [chr(code) for code in range(33, 127) if chr(code) not in "\"&'/<>\\"]


class Replay(NamedTuple):
    number: int
    why: int
    """The reasons for which it was chosen, as bits."""
    first: int
    winner: int | None
    fleet1: str
    fleet2: str
    """The two end cells of each ship. Empty if there was no fleet."""
    shots: str
    results: str
    """For each shot, a letter for who fired it and what it did."""
    length: int
    forfeit: tuple[str, str] | None
    strays: list[Cell]
    """The first of the shots that were off the board."""


class Replays:
    def __init__(self, results: ResultsFile, redactor: Redactor, matches: int) -> None:
        self._results, self._redactor = results, redactor
        rules = results.settings.options.rules
        outcomes = list(product(SIDES, [MISSED, *chain.from_iterable(hit_results(rules))]))
        self.outcomes = [
            (side, result.ship, result.kind is Result.SUNK) for side, result in outcomes
        ]
        size = max(len(rules.cells), len(outcomes))
        self.alphabet = "".join([*_ASCII, *map(chr, range(0xC0, 0xC0 + size))][:size])
        """A letter for each cell, and for each of `outcomes`."""
        self._letters = dict(zip(rules.cells, self.alphabet, strict=False))
        self._codes = dict(zip(outcomes, self.alphabet, strict=False))
        self._most_shots = max(MIN_SHOTS, SHOT_BUDGET // max(matches, 1))

    def of(self, match: SavedMatch, arrays: MatchArrays) -> list[Replay]:
        return [self._replay(match, *chosen) for chosen in sorted(_choose(arrays).items())]

    def _replay(self, match: SavedMatch, number: int, why: int) -> Replay:
        record = saved_game(self._results, match, number)
        kept, letter = record.shots[: self._most_shots], self._letters.get
        shots = "".join([letter(shot, OFF_BOARD) for shot in kept])
        strays = [shot for shot in kept if not letter(shot)] if OFF_BOARD in shots else []
        results, fault = islice(record.results(), len(kept)), record.forfeit
        return Replay(
            number,
            why,
            record.first,
            record.winner,
            self._fleet(record.fleets[0]),
            self._fleet(record.fleets[1]),
            shots,
            "".join([self._codes[side, result] for side, _, result in results]),
            len(record.shots),
            (fault.reason, self._redactor.text(fault.message)) if fault else None,
            strays[:MAX_STRAYS],
        )

    def _fleet(self, grid: Grid | None) -> str:
        ships = [placement.cells for placement in grid.placements if placement] if grid else []
        return "".join([self._letters[cells[0]] + self._letters[cells[-1]] for cells in ships])


def _choose(arrays: MatchArrays) -> dict[int, int]:
    """The first, the last, the quickest sinking, and each side's first forfeit."""
    choices = [(0, FIRST), (len(arrays.winners) - 1, LAST)]
    sinkings = np.flatnonzero(~arrays.forfeited & (arrays.winners != DRAW))
    if len(sinkings):
        choices.append((int(sinkings[arrays.shots[sinkings].argmin()]), SHORTEST))
    for side in SIDES:
        forfeits = np.flatnonzero(arrays.forfeited & (arrays.winners == side))
        choices += [(int(index), FORFEITED) for index in forfeits[:1]]
    chosen: dict[int, int] = {}
    for index, why in choices:
        chosen[index + 1] = chosen.get(index + 1, 0) | why
    return chosen
