"""The few games of each match that the page can play, as short strings. See assets/data.js."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from battlepy.game.explanation import read_explanations
from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import SIDES, GameRecord
from battlepy.game.rules import Rules
from battlepy.game.target import MISSED
from battlepy.match.tally import Tally
from battlepy.report.game_json import heat_by_cell
from battlepy.store.match_arrays import MatchArrays

OFF_BOARD = " "
MAX_STRAYS = 30
MAX_RUN = 16
SHOT_BUDGET = 2_000_000
"""Shared among the matches. Games that the page can do without are kept only within it."""
EXPLANATION_BUDGET = 2_000_000
"""Bytes, as they are saved. The page has those of the first games that fit."""
# One byte each in UTF-8, with no escape in JSON or HTML. Further letters come from Latin-1 on.
_ASCII = [chr(code) for code in range(33, 127) if chr(code) not in "\"&'/<>\\"]

type Run = tuple[tuple[int, int | None, bool], ...]
"""Shots up to and including a hit: who fired each, the ship that it hit, and whether that sank."""
type Explained = dict[int, tuple[int, list[float | None] | None]]
"""By a side's own shots, from 1: the index of the text among the messages, and the heat."""


class Replay(NamedTuple):
    number: int
    first: int
    winner: int | None
    fleet1: str
    fleet2: str
    """The two end cells of each ship. Empty if there was no fleet."""
    shots: str
    results: str
    """A letter for each `Run`, which takes a third of the room of a letter for each shot."""
    faults: list[tuple[int, str, int, bool]]
    """The side, the reason, the message's index, and whether it came after the end."""
    strays: list[Cell]
    """The first of the shots that were off the board."""
    explanations: list[Explained] | None
    """Of each side, unless neither has any. `None` if they are left out."""


class ReplayWriter:
    def __init__(self, rules: Rules, message_index: Callable[[int, str], int]) -> None:
        """`message_index` takes an agent's place in the standings, and its message."""
        self._rules, self._message_index = rules, message_index
        self._room = EXPLANATION_BUDGET
        self._cells = {cell: _letter(index) for index, cell in enumerate(rules.cells)}
        self._runs: dict[Run, str] = {}

    def tables(self) -> dict[str, object]:
        """What the letters stand for, in all the replays that have been written."""
        runs = {letter: run for run, letter in self._runs.items()}
        return {"alphabet": "".join(self._cells.values()), "runs": runs}

    def write(self, number: int, record: GameRecord, places: Sequence[int]) -> Replay:
        letter = self._cells.get
        shots = "".join([letter(shot, OFF_BOARD) for shot in record.shots])
        strays = [shot for shot in record.shots if not letter(shot)] if OFF_BOARD in shots else []
        forfeit = record.forfeit
        faults = [
            (
                side,
                fault.reason.value,
                self._message_index(places[side], fault.message),
                fault is not forfeit,
            )
            for side, fault in record.faults
        ]
        return Replay(
            number,
            record.first,
            record.winner,
            self._fleet(record.fleets[0]),
            self._fleet(record.fleets[1]),
            shots,
            "".join(map(self._run_letter, _runs_of(record))),
            faults,
            strays[:MAX_STRAYS],
            self._explanations(record, places) if any(record.explanations) else [],
        )

    def _explanations(self, record: GameRecord, places: Sequence[int]) -> list[Explained] | None:
        if (size := sum(map(len, record.explanations))) > self._room:
            return None
        self._room -= size
        return [
            {
                shot: (self._message_index(place, said.text), heat_by_cell(said, self._rules))
                for shot, said in read_explanations(packed, self._rules).items()
            }
            for place, packed in zip(places, record.explanations, strict=True)
        ]

    def _run_letter(self, run: Run) -> str:
        return self._runs.get(run) or self._runs.setdefault(run, _letter(len(self._runs)))

    def _fleet(self, grid: Grid | None) -> str:
        ships = [placement.cells for placement in grid.placements if placement] if grid else []
        return "".join([self._cells[cells[0]] + self._cells[cells[-1]] for cells in ships])


class GameChooser:
    """Says which games of each match are kept. A game is kept whole or not at all."""

    def __init__(self, matches: int) -> None:
        self._share = SHOT_BUDGET // max(matches, 1)
        self._shown_causes: set[Hashable] = set()

    def choose(self, tally: Tally, arrays: MatchArrays, needed: Iterable[int]) -> list[int]:
        """Game numbers, from 1."""

        def shots(game: int) -> int:
            return 2 * int(arrays.shots[game - 1])

        kept = {*needed, *_wins(arrays), *self._new_causes(tally)}
        room = self._share - sum(map(shots, kept))
        causes = [cause.first_game for side in tally.sides for cause in side.causes.values()]
        for game in *causes, 1, tally.games:
            if game not in kept and shots(game) <= room:
                kept.add(game)
                room -= shots(game)
        return sorted(kept)

    def _new_causes(self, tally: Tally) -> Iterator[int]:
        """So that each way in which an agent fails has a replay somewhere in the page."""
        for side in tally.sides:
            for kind, cause in side.causes.items():
                if (side.agent, kind) not in self._shown_causes:
                    self._shown_causes.add((side.agent, kind))
                    yield cause.first_game


def _wins(arrays: MatchArrays) -> Iterator[int]:
    """Each side's quickest win by sinking, and its first win by forfeit."""
    for side in SIDES:
        won = arrays.winners == side
        if len(sinkings := np.flatnonzero(won & ~arrays.forfeited)):
            yield int(sinkings[arrays.shots[sinkings].argmin()]) + 1
        if len(forfeits := np.flatnonzero(won & arrays.forfeited)):
            yield int(forfeits[0]) + 1


def _runs_of(record: GameRecord) -> Iterator[Run]:
    run = []
    for side, _, result in record.results():
        run.append((side, result.ship, result.kind is Result.SUNK))
        if result is not MISSED or len(run) == MAX_RUN:
            yield tuple(run)
            run.clear()
    if run:
        yield tuple(run)


def _letter(index: int) -> str:
    return _ASCII[index] if index < len(_ASCII) else chr(0xC0 + index - len(_ASCII))
