"""The few games of each match that the page can play, as short strings. See assets/data.js."""

from typing import NamedTuple

import numpy as np

from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import SIDES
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
    length: int
    forfeit: tuple[str, str] | None
    strays: list[Cell]
    """The first of the shots that were off the board."""


class Replays:
    def __init__(self, results: ResultsFile, redactor: Redactor, matches: int) -> None:
        self._results, self._redactor = results, redactor
        cells = results.settings.options.rules.cells
        self.alphabet = "".join([*_ASCII, *map(chr, range(0xC0, 0xC0 + len(cells)))][: len(cells)])
        """A letter for each cell."""
        self._letters = dict(zip(cells, self.alphabet, strict=True))
        self._most_shots = max(MIN_SHOTS, SHOT_BUDGET // max(matches, 1))

    def of(self, match: SavedMatch, arrays: MatchArrays) -> list[Replay]:
        return [self._replay(match, *chosen) for chosen in sorted(_choose(arrays).items())]

    def _replay(self, match: SavedMatch, number: int, why: int) -> Replay:
        record = saved_game(self._results, match, number)
        kept, letter = record.shots[: self._most_shots], self._letters.get
        shots = "".join([letter(shot, OFF_BOARD) for shot in kept])
        strays = [shot for shot in kept if not letter(shot)] if OFF_BOARD in shots else []
        fault = record.forfeit
        return Replay(
            number,
            why,
            record.first,
            record.winner,
            self._fleet(record.fleets[0]),
            self._fleet(record.fleets[1]),
            shots,
            len(record.shots),
            fault and (fault.reason, self._redactor.text(fault.message)),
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
