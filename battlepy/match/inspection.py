"""Fetching, after each game, what the user wants to know of the agents besides their moves."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from battlepy.game.record import GameRecord
from battlepy.game.seat import FaultError, Seat, explanations_of


def with_explanations(games: Iterator[GameRecord], seats: Sequence[Seat]) -> Iterator[GameRecord]:
    for record in games:
        packed = [b"", b""]
        for side, seat in enumerate(seats):
            with suppress(FaultError):
                packed[side] = explanations_of(seat)
        yield replace(record, explanations=(packed[0], packed[1]))
