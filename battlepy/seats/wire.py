"""What the engine and an agent's process say to each other.

A step of a game is one number each way, which fits the mailbox. Anything else is a message: a
kind and its content. Replies are untrusted: they are parsed here, strictly, and never unpickled.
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
from battlepy.sandbox.mailbox import LOWEST_ANSWER
from battlepy.seats.local import MAX_NAME_LENGTH

LOAD, GET_STATE, GET_EXPLANATIONS, GET_PROFILE = b"l", b"g", b"e", b"p"
QUIT = b"q"
"""The reply of an agent whose debugger the user has left."""
SHOT, FLEET, NOTE = b"x", b"f", b"j"
STATE = b"r"
"""Bytes that the seat does not look inside. An agent's random state goes both ways like this."""
CELL_NUMBERS = 1024
"""A question is a multiple of this for the result, plus the number of the opponent's cell."""
TURN_AFTER_A_MISS = CELL_NUMBERS
FIRST_TELLING = 1024 * CELL_NUMBERS
"""A multiple of this is added to a question that gives a verdict, and asks for no shot."""
DONE = -CELL_NUMBERS
"""The answer to that. A shot on the board is answered with its cell's number, negated."""
_VERDICTS = (None, False, True)
START = FIRST_TELLING * (1 + len(_VERDICTS))
"""Is answered with a fleet's number, counted down from `DONE`."""
MAX_NOTE_BYTES = 100_000
MAX_STATE_BYTES = 1_000_000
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


type Reply = Cell | Grid | Ready | Failed | bytes


class Wire:
    """Tables for one set of rules, so that coding a turn on the board is a few look-ups."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        hits = [result for pair in hit_results(rules) for result in pair]
        # Numbered by what an agent may know, so that a hidden ship's index never crosses.
        told = {result: ShotResult(result.kind, result.name) for result in hits}
        self.results = [None, MISSED, None, *dict.fromkeys(told.values())]
        """The first is not used, since a question is positive."""
        self.turns = {
            result: CELL_NUMBERS * self.results.index(result and told.get(result, result), 1)
            for result in (None, MISSED, *hits, *told.values())
        }
        self.cells = [None, *rules.cells]
        """An agent hears nothing of a shot off the board, so that has the number of none."""
        self.cell_numbers = {cell: number for number, cell in enumerate(self.cells)}
        self.shot_answers = {cell: -self.cell_numbers[cell] for cell in rules.cells}
        self.shots: dict[int | bytes, Cell] = {n: cell for cell, n in self.shot_answers.items()}

    def telling(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> int:
        verdict = FIRST_TELLING * (1 + _VERDICTS.index(won))
        return verdict + self.turns[result] + self.cell_numbers.get(incoming, 0)

    def read_telling(self, question: int) -> tuple[ShotResult | None, Cell | None, bool | None]:
        verdict, news = divmod(question, FIRST_TELLING)
        result, cell = divmod(news, CELL_NUMBERS)
        return self.results[result], self.cells[cell], _VERDICTS[verdict - 1]

    def write_fleet(self, grid: Grid) -> int | bytes:
        """As one number, with a digit for each ship. A large fleet's needs a message."""
        number = 0
        for choices, placement in zip(self._rules.placements, grid.placements, strict=True):
            assert placement is not None
            number = number * len(choices) + placement.number
        if (answer := DONE - 1 - number) >= LOWEST_ANSWER:
            return answer
        return FLEET + number.to_bytes(number.bit_length() // 8 + 1)

    def read_reply(self, data: int | bytes, read_more: Callable[[int], bytes]) -> Reply:
        """`data` is an answer, or what the first read gave. A note or a state may need more."""
        try:
            if isinstance(data, int):
                return self._read_fleet(DONE - 1 - data)
            kind, content = data[:1], data[1:]
            if kind == SHOT:
                return _CELL.unpack(content)
            if kind == FLEET:
                return self._read_fleet(int.from_bytes(content))
            if kind == STATE:
                return read_sized(content, read_more, MAX_STATE_BYTES)
            if kind == NOTE:
                return _read_note(json.loads(read_sized(content, read_more, MAX_NOTE_BYTES)))
        except (struct.error, GridError, ValueError, RecursionError) as error:
            raise GarbledError from error
        raise GarbledError

    def _read_fleet(self, number: int) -> Grid:
        placements = []
        for choices in reversed(self._rules.placements):
            number, digit = divmod(number, len(choices))
            placements.append(choices[digit])
        if number:
            raise GarbledError
        return Grid.of_placements(self._rules, placements[::-1])


wire_for = lru_cache(maxsize=8)(Wire)


def write_shot(shot: Cell) -> bytes:
    return SHOT + _CELL.pack(*shot)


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
