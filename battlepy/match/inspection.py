"""Fetching, after each game, what the user wants to know of the agents besides their moves."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from battlepy.common.errors import DebugStop
from battlepy.game.record import Fault, GameRecord
from battlepy.game.seat import FaultError, Seat, explanations_of
from battlepy.match.tally import SideTally
from battlepy.seats.profile import Profile


def with_explanations(games: Iterator[GameRecord], seats: Sequence[Seat]) -> Iterator[GameRecord]:
    for record in games:
        packed = [b"", b""]
        for side, seat in enumerate(seats):
            with suppress(FaultError):
                packed[side] = explanations_of(seat)
        yield replace(record, explanations=(packed[0], packed[1])) if any(packed) else record


def profiled(games: Iterator[GameRecord], seat: Seat, side: SideTally) -> Iterator[GameRecord]:
    """Only a seat with Python in it has a profile."""
    take = getattr(seat, "profile", bytes)
    for record in games:
        with suppress(FaultError):
            side.profile.add(Profile.of_game(take()))
        yield record


def debug_stop(game: int, name: str, fault: Fault) -> DebugStop:
    words = f"--debug stopped at game {game}, where {name} failed ({fault.reason}): {fault.message}"
    return DebugStop(words, fault.traceback)
