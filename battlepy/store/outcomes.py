"""How each game of a match ended, without unpacking each into a record."""

import json
import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from battlepy.game.record import SIDES, Fault, GameRecord
from battlepy.store.packing import read_fault
from battlepy.store.reading import ResultsFile, SavedMatch


class Outcome(NamedTuple):
    number: int
    winner: int | None
    shots: int
    """The winner's."""
    forfeit: Fault | None


def outcomes(results: ResultsFile, match: SavedMatch) -> Iterator[Outcome]:
    size = struct.calcsize(results.packer.shot_type)
    count = 0
    with results.parsing():
        for number, game in enumerate(results.packed_games(match.number, 1, match.tally.games), 1):
            require(game.winner in (*SIDES, None))
            shots = len(results.packer.shots_by(game, game.winner or 0)) // size
            yield Outcome(number, game.winner, shots, forfeit_in(game.faults))
            count = number
        require(count == match.tally.games)


def saved_game(results: ResultsFile, match: SavedMatch, number: int) -> GameRecord:
    """One game that the match's tally counts, checked so that it can be played through."""
    records = list(results.games(match.number, number, number))
    with results.parsing():
        (record,) = records
        require(record.first in SIDES and record.winner in (*SIDES, None))
        require(all(record.fleets) or not record.shots)
    return replace(record, explanations=results.explanations(match.number, number))


@lru_cache(maxsize=256)
def forfeit_in(faults: str | None) -> Fault | None:
    fields: Sequence[str] | None = json.loads(faults)["forfeit"] if faults else None
    return read_fault(fields) if fields else None


def require(is_sound: object) -> None:
    if not is_sound:
        raise ValueError("no referee makes such a game")
