"""The bytes between the engine and an agent's process, both ways.

A request is a kind, a result's number and perhaps a shot. A reply is a kind and its content.
Replies are untrusted: they are parsed here, strictly, and never unpickled.
"""

import json
import struct
from collections.abc import Callable
from dataclasses import astuple
from functools import lru_cache
from typing import NamedTuple

from battlepy.common.text import clip
from battlepy.game.grid import Grid, GridError
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, Reason
from battlepy.game.rules import Rules
from battlepy.game.target import MISSED, ShotResult, hit_results
from battlepy.loading.faults import MAX_MESSAGE, MAX_TRACEBACK
from battlepy.seats.local import MAX_NAME_LENGTH

START, TURN = b"s", b"t"
VERDICTS: dict[bool | None, bytes] = {True: b"w", False: b"l", None: b"n"}
SHOT, FLEET, DONE, NOTE = b"x", b"f", b"k", b"j"
READ_SIZE = 128
"""Holds any message but a note, and is small enough for Python's quick allocator."""
MAX_NOTE_BYTES = 100_000
MAX_HINTS = 10

_CELL = struct.Struct("<ii")
_LENGTH = struct.Struct("<I")


class GarbledError(ValueError):
    """These bytes are no reply."""


class Ready(NamedTuple):
    name: str
    hints: list[str]


class Failed(NamedTuple):
    fault: Fault
    in_verdict: bool = False


type Reply = Cell | Grid | Ready | Failed | None


class Wire:
    """Tables for one set of rules, so that coding a turn on the board is a few look-ups."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._fleet = struct.Struct(f"<{len(rules.fleet)}H")
        hits = [result for pair in hit_results(rules) for result in pair]
        # Numbered by what an agent may know, so that a hidden ship's index never crosses.
        told = {result: ShotResult(result.kind, result.name) for result in hits}
        self._results = [None, MISSED, *dict.fromkeys(told.values())]
        self.result_bytes = {
            result: bytes([self._results.index(result and told.get(result, result))])
            for result in (*self._results, *hits)
        }
        self.turn_bytes = {result: TURN + code for result, code in self.result_bytes.items()}
        self.cell_bytes = {cell: write_cell(cell) for cell in (None, *rules.cells)}
        self.shot_bytes = {cell: write_shot(cell) for cell in rules.cells}
        self.shots = {code: cell for cell, code in self.shot_bytes.items()}

    def read_news(self, request: bytes) -> tuple[ShotResult | None, Cell | None]:
        return self._results[request[1]], _CELL.unpack(request[2:]) if request[2:] else None

    def write_fleet(self, grid: Grid) -> bytes:
        return FLEET + self._fleet.pack(
            *[placement.number for placement in grid.placements if placement]
        )

    def read_reply(self, data: bytes, read_more: Callable[[int], bytes]) -> Reply:
        """`data` is what the first read gave. Only a note may need more."""
        kind, content = data[:1], data[1:]
        try:
            if data == DONE:
                return None
            if kind == SHOT:
                return _CELL.unpack(content)
            if kind == FLEET:
                numbers = zip(self._rules.placements, self._fleet.unpack(content), strict=True)
                return Grid.of_placements(
                    self._rules, [placements[number] for placements, number in numbers]
                )
            if kind == NOTE:
                return _read_note(json.loads(read_sized(content, read_more, MAX_NOTE_BYTES)))
        except (struct.error, IndexError, GridError, ValueError, RecursionError) as error:
            raise GarbledError from error
        raise GarbledError


wire_for = lru_cache(maxsize=8)(Wire)


def write_cell(cell: Cell | None) -> bytes:
    return _CELL.pack(*cell) if cell else b""


def write_shot(shot: Cell) -> bytes:
    return SHOT + write_cell(shot)


def sized(content: bytes) -> bytes:
    return _LENGTH.pack(len(content)) + content


def read_sized(start: bytes, read_more: Callable[[int], bytes], limit: int) -> bytes:
    """The reverse of `sized`, given at least its first four bytes."""
    (length,) = _LENGTH.unpack(start[:4])
    content = bytearray(start[4:])
    while len(content) < length <= limit and (more := read_more(length - len(content))):
        content += more
    if len(content) != length:
        raise GarbledError
    return bytes(content)


def write_note(note: Ready | Failed) -> bytes:
    fields = note if isinstance(note, Ready) else [*astuple(note.fault), note.in_verdict]
    return NOTE + sized(json.dumps(fields).encode())


def _read_note(fields: object) -> Ready | Failed:
    match fields:
        case [str(name), list(hints)] if all(isinstance(hint, str) for hint in hints):
            return Ready(clip(name, MAX_NAME_LENGTH), [clip(h, 200) for h in hints[:MAX_HINTS]])
        case [str(reason), str(message), str(traceback), str(place), str(hook), bool(in_verdict)]:
            texts = clip(message, 2 * MAX_MESSAGE), clip(traceback, MAX_TRACEBACK)
            return Failed(
                Fault(Reason(reason), *texts, clip(place, MAX_MESSAGE), clip(hook, 20)), in_verdict
            )
    raise GarbledError
