"""A game's record as one small row."""

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import Any, NamedTuple

from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, GameRecord, Reason, turns_of
from battlepy.game.rules import Rules
from battlepy.store import migration

_STRAY = struct.Struct("<ii")
_NO_FAULTS: dict[str, Any] = {"forfeit": None, "late": ()}


class PackedGame(NamedTuple):
    first: int
    winner: int | None
    fleet1: bytes | None
    fleet2: bytes | None
    """Each ship's placement number, in two bytes."""
    shots: bytes
    """Each shot's cell number. The number after the last cell's stands for the next stray."""
    strays: bytes | None
    """The shots that were off the board."""
    microseconds1: int
    microseconds2: int
    faults: str | None
    explanations: tuple[tuple[int, bytes], ...] = ()
    """For each side that has any, compressed. They have a table of their own."""


class Packer:
    """Tables for one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._fleet = struct.Struct(f"<{len(rules.fleet)}H")
        self._numbers = {cell: number for number, cell in enumerate(rules.cells)}
        self.off_board = len(rules.cells)
        self.shot_type = "B" if self.off_board < 256 else "H"
        """How one shot is held, as `struct` and NumPy name it. It is little-endian."""

    def pack(self, record: GameRecord) -> PackedGame:
        faults = None
        if record.forfeit or record.late_faults:
            faults = json.dumps(
                {"forfeit": record.forfeit, "late": record.late_faults}, default=write_fault
            )
        return PackedGame(
            record.first,
            record.winner,
            self._pack_fleet(record.fleets[0]),
            self._pack_fleet(record.fleets[1]),
            *self._pack_shots(record.shots),
            round(record.seconds[0] * 1e6),
            round(record.seconds[1] * 1e6),
            faults,
            _compressed(record.explanations) if any(record.explanations) else (),
        )

    def unpack(self, game: PackedGame) -> GameRecord:
        faults = json.loads(game.faults) if game.faults else _NO_FAULTS
        return GameRecord(
            game.first,
            (self._unpack_fleet(game.fleet1), self._unpack_fleet(game.fleet2)),
            self._unpack_shots(game),
            game.winner,
            faults["forfeit"] and read_fault(faults["forfeit"]),
            tuple((side, read_fault(fault)) for side, fault in faults["late"]),
            (game.microseconds1 / 1e6, game.microseconds2 / 1e6),
        )

    def shots_by(self, game: PackedGame, side: int) -> bytes:
        """One side's shots, still packed. Most rules need no record for that, which is slow."""
        if self._rules.fire_again:
            return self._pack_shots(self.unpack(game).shots_by(side))[0]
        if self.shot_type == "B":
            return game.shots[turns_of(side, game.first)]
        return memoryview(game.shots).cast("H")[turns_of(side, game.first)].tobytes()

    def _pack_shots(self, shots: Sequence[Cell]) -> tuple[bytes, bytes | None]:
        try:
            numbers, strays = list(map(self._numbers.__getitem__, shots)), None
        except KeyError:
            numbers = [self._numbers.get(shot, self.off_board) for shot in shots]
            strays = b"".join([_STRAY.pack(*shot) for shot in shots if shot not in self._numbers])
        return struct.pack(f"<{len(numbers)}{self.shot_type}", *numbers), strays

    def _pack_fleet(self, grid: Grid | None) -> bytes | None:
        return grid and self._fleet.pack(
            *[placement.number for placement in grid.placements if placement]
        )

    def _unpack_fleet(self, data: bytes | None) -> Grid | None:
        if data is None:
            return None
        numbers = zip(self._rules.placements, self._fleet.unpack(data), strict=True)
        return Grid.of_placements(
            self._rules, [placements[number] for placements, number in numbers]
        )

    def _unpack_shots(self, game: PackedGame) -> tuple[Cell, ...]:
        count = len(game.shots) // struct.calcsize(self.shot_type)
        numbers = struct.unpack(f"<{count}{self.shot_type}", game.shots)
        strays = list(_STRAY.iter_unpack(game.strays or b""))[::-1]
        cells = self._rules.cells
        return tuple([strays.pop() if n == self.off_board else cells[n] for n in numbers])


packer_for = lru_cache(maxsize=8)(Packer)


def _compressed(explanations: Sequence[bytes]) -> tuple[tuple[int, bytes], ...]:
    return tuple((side, zlib.compress(data, 1)) for side, data in enumerate(explanations) if data)


def write_fault(fault: Fault) -> Sequence[str]:
    return astuple(fault)


def read_fault(fields: Sequence[str]) -> Fault:
    reason, *texts = migration.fault_fields(fields)
    return Fault(Reason(reason), *texts)
