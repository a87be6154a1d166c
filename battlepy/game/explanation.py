"""What an agent says of its shots. It is kept as bytes, which are untrusted, until it is shown."""

import struct
from collections.abc import Mapping
from contextlib import suppress
from math import isfinite, nan
from typing import Any, NamedTuple

from battlepy.common.text import clip
from battlepy.game.placements import Cell
from battlepy.game.rules import Rules

MAX_TEXT = 200
"""Characters for one shot."""
MAX_BYTES = 500_000
"""For one agent in one game."""
FULL = f"[No more is kept of this game: the limit is {MAX_BYTES // 1000} kB.]"

_HEADER = struct.Struct("<IHH")
"""The shot's number, and the sizes of the text and the heat that follow."""


class Explanation(NamedTuple):
    text: str
    heat: dict[Cell, float]

    def shares(self) -> dict[Cell, float]:
        """The heat from 0 for the lowest number to 1 for the highest. Equals are 1 if positive."""
        low, high = min(self.heat.values(), default=0), max(self.heat.values(), default=0)
        if low == high:
            return dict.fromkeys(self.heat, float(high > 0))
        return {cell: (value - low) / (high - low) for cell, value in self.heat.items()}


class ExplanationLog:
    """Collects one agent's explanations for the game in hand."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._cells = rules, frozenset(rules.cells)
        self._numbers = _numbers_of(rules)
        self.new_game()

    def new_game(self) -> None:
        self._packed = bytearray()
        self._room, self._shot = MAX_BYTES - _HEADER.size - len(FULL), 1
        self._text, self._heat = "", b""

    def add(self, text: object, heat: object = None) -> None:
        """A shot's texts are joined, and its last heat counts.

        A mistake becomes part of the text. Raising it would make watching change the game.
        """
        if self._room < 0:
            return
        parts = [self._text]
        try:
            parts.append("" if text is None else str(text))
            if heat is not None:
                self._heat = self._pack_heat(heat)
        except Exception as error:
            parts.insert(0, f"[explain failed: {_words_of(error)}]")
        self._text = clip("; ".join(filter(None, parts)), MAX_TEXT)

    def next_shot(self) -> None:
        if self._text or self._heat:
            self._finish_shot()
        self._shot += 1

    def take(self) -> bytes:
        """What has not been taken yet, even of a shot that was never fired."""
        if self._text or self._heat:
            self._finish_shot()
        packed, self._packed = bytes(self._packed), bytearray()
        return packed

    def _finish_shot(self) -> None:
        text, heat = self._text.encode(), self._heat
        self._text, self._heat = "", b""
        self._room -= _HEADER.size + len(text) + len(heat)
        if self._room < 0:
            text, heat = FULL.encode(), b""
        self._packed += _HEADER.pack(self._shot, len(text), len(heat)) + text + heat

    def _pack_heat(self, heat: Any) -> bytes:
        rules = self._rules
        if isinstance(heat, Mapping):
            if strays := heat.keys() - self._cells:
                raise ValueError(f"heat has {strays.pop()!r}, which is no cell of the board")
            values = list(map(heat.get, rules.cells))
        else:
            columns = heat.tolist() if hasattr(heat, "tolist") else heat
            if not _has_length(columns, rules.width) or not all(
                _has_length(column, rules.height) for column in columns
            ):
                raise ValueError(
                    f"heat must be a dict by (x, y), or {rules.width} lists of {rules.height} "
                    "numbers, as heat[x][y]"
                )
            values = [columns[x][y] for x, y in rules.cells]
        try:
            return self._numbers.pack(*[nan if value is None else value for value in values])
        except struct.error, OverflowError:
            raise ValueError("heat must hold numbers, from -1e38 to 1e38") from None


def read_explanations(packed: bytes, rules: Rules) -> dict[int, Explanation]:
    """By the number of the agent's own shot, from 1. It stops at bytes that make no sense."""
    found, numbers, at = {}, _numbers_of(rules), 0
    while at + _HEADER.size <= len(packed):
        shot, text_size, heat_size = _HEADER.unpack_from(packed, at)
        heat_at = at + _HEADER.size + text_size
        at = heat_at + heat_size
        if at > len(packed) or heat_size not in (0, numbers.size):
            break
        text = packed[heat_at - text_size : heat_at].decode(errors="replace")
        values = numbers.unpack_from(packed, heat_at) if heat_size else ()
        heat = {cell: v for cell, v in zip(rules.cells, values, strict=False) if isfinite(v)}
        found[shot] = Explanation(clip(text, MAX_TEXT), heat)
    return found


def _words_of(error: Exception) -> str:
    """An agent's own exception may fail to print, too."""
    with suppress(Exception):
        return str(error) or type(error).__name__
    return type(error).__name__


def _numbers_of(rules: Rules) -> struct.Struct:
    return struct.Struct(f"<{len(rules.cells)}f")


def _has_length(value: Any, length: int) -> bool:
    is_list = isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) == 1
    return is_list and len(value) == length
