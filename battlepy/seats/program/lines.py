"""The lines that the engine and a program say to each other. The program's are untrusted."""

import re
from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache
from math import isfinite

from battlepy.common.text import clip, counted
from battlepy.game.grid import Grid, Result
from battlepy.game.placements import DOWN, LEFT, RIGHT, UP, Cell, Placement, run_of_cells
from battlepy.game.rules import Rules
from battlepy.game.target import MISSED, ShotResult, hit_results
from battlepy.seats.shots import COORDINATES

VERSION = 1
MAX_ANSWER_BYTES, MAX_ANSWER_LINES = 2**15, 100
"""For one answer, with the empty lines and the remarks before it."""
SEEDS = 2**31
"""So that a seed fits the `int` of any language."""
REMARKS = ("explain", "heat")
BAD_HEAT = "[heat needs a number for each cell]"
NO_CELL = b"-1 -1 "
_DIRECTIONS = {"up": UP, "down": DOWN, "left": LEFT, "right": RIGHT}
_FORMS = {
    "ready": "`ready NAME`",
    "fleet": "`fleet random`, or `fleet` and X Y DIRECTION for each ship",
    "fire": "`fire X Y`",
    "ok": "`ok`",
}
_ASKED_BY = {"ready": "`start`", "fleet": "`game`", "fire": "`turn`", "ok": "`news` and `end`"}
_PRINTING = "Standard output is for answers. Print to standard error."
_OUT_OF_STEP = "Answer each `start`, `game`, `turn`, `news` and `end` once, and no other line."


def awaited(due: str) -> str:
    return f"the engine expected {_FORMS[due]}, the answer to {_ASKED_BY[due]}"


class WrongLineError(ValueError):
    def __init__(self, due: str, line: str, advice: str = _PRINTING) -> None:
        super().__init__(f"it wrote {clip(line.strip(), 120)!r}. ({advice})")
        self.place = f"the engine expected {_FORMS[due]}"


class Reader:
    """Puts lines together from the pieces in which they arrive."""

    def __init__(self, read: Callable[[], bytes]) -> None:
        self.unread = b""
        self._read = read

    def answer(self, due: str, on_remark: Callable[[str, str], None]) -> str:
        """What follows the word that is `due`. Raises `EOFError` if the program has ended."""
        room = MAX_ANSWER_BYTES
        for _ in range(MAX_ANSWER_LINES):
            while (end := self.unread.find(b"\n", 0, room)) < 0:
                if len(self.unread) >= room:
                    raise WrongLineError(due, self.unread[:200].decode(errors="replace"))
                if not (more := self._read()):
                    raise EOFError
                self.unread += more
            line = self.unread[:end].decode("utf-8-sig", "replace")
            self.unread, room = self.unread[end + 1 :], room - end - 1
            word, rest, *_ = *line.split(maxsplit=1), "", ""
            if word.lower() == due:
                return rest.strip()
            if word.lower() in REMARKS:
                on_remark(word.lower(), rest.strip())
            elif word.lower() in _FORMS:
                raise WrongLineError(due, line, _OUT_OF_STEP)
            elif word:
                raise WrongLineError(due, line)
        raise WrongLineError(due, f"{MAX_ANSWER_LINES} empty lines or remarks")


class Lines:
    """Tables for one set of rules, so that a turn on the board is a few look-ups."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.results: dict[ShotResult | None, bytes] = {None: b"none 0 ", MISSED: b"miss 0 "}
        # A caller of `serve` names no ship.
        self.results |= {ShotResult(Result.HIT): b"hit 0 ", ShotResult(Result.SUNK): b"sunk 0 "}
        for number, pair in enumerate(hit_results(rules), 1):
            for word, result in zip((b"hit", b"sunk"), pair, strict=True):
                self.results[result] = b"%b %d " % (word, number if result.name else 0)
        self.cells: dict[Cell | None, bytes] = {cell: b"%d %d " % cell for cell in rules.cells}
        self.shots = {
            b"fire %d %d%b" % (*cell, end): cell for cell in rules.cells for end in (b"\n", b"\r\n")
        }

    def greeting(self, seed: int, argstring: str | None, *, explaining: bool) -> bytes:
        rules = self._rules
        switches = (each.name for each in fields(rules) if each.metadata)
        lines = [
            f"battlepy {VERSION}",
            f"board {rules.width} {rules.height}",
            *(f"ship {size} {name}" for name, size in rules.fleet),
            *(f"rule {name.replace('_', '-')}" for name in switches if getattr(rules, name)),
            f"seed {seed % SEEDS}",
            *([f"args {' '.join(argstring.splitlines())}"] if argstring else []),
            *(["explaining"] if explaining else []),
            "start\n",
        ]
        return "\n".join(lines).encode(errors="replace")

    def news(self, result: ShotResult | None, incoming: Cell | None) -> bytes:
        """An agent hears nothing of a shot off the board."""
        return self.results[result] + self.cells.get(incoming, NO_CELL)

    def placed(self, grid: Grid) -> bytes:
        """The line that tells a program where `fleet random` has put its ships."""
        return b"placed " + b" ".join(map(_ship_words, grid.placements)) + b"\n"

    def read_shot(self, text: str) -> Cell:
        match list(map(_whole, text.split())):
            case [int(x), int(y)]:
                return x, y
        raise WrongLineError(
            "fire", f"fire {text}", "Give two whole numbers, with a space between."
        )

    def read_fleet(self, text: str) -> Grid | None:
        """`None` for `random`. One that is well written but illegal raises `GridError`."""
        rules, words = self._rules, text.lower().split()
        if words == ["random"]:
            return None
        ships = []
        for size, x, y, direction in zip(
            rules.sizes,
            map(_whole, words[::3]),
            map(_whole, words[1::3]),
            words[2::3],
            strict=False,
        ):
            if x is not None and y is not None and direction in _DIRECTIONS:
                ships.append(run_of_cells((x, y), _DIRECTIONS[direction], size))
        if len(words) != 3 * len(rules.fleet) or len(ships) != len(rules.fleet):
            advice = (
                f"These rules have {counted(len(rules.fleet), 'ship')}. X and Y are whole numbers, "
                "and DIRECTION is up, down, left or right."
            )
            raise WrongLineError("fleet", f"fleet {text}", advice)
        return Grid.of_cells(rules, ships)

    def read_heat(self, text: str) -> dict[Cell, float] | None:
        """`None` if it is malformed: an explanation never costs a game."""
        try:
            heat = dict(zip(self._rules.cells, map(float, text.split()), strict=True))
        except ValueError:
            return None
        return {cell: value for cell, value in heat.items() if isfinite(value)}


lines_for = lru_cache(maxsize=8)(Lines)


@lru_cache(maxsize=4096)
def _ship_words(placement: Placement) -> bytes:
    (x, y), (last_x, _) = min(placement.cells), max(placement.cells)
    return b"%d %d %b" % (x, y, b"up" if x == last_x else b"right")


def _whole(word: str) -> int | None:
    is_whole = re.fullmatch(r"[-+]?[0-9]{1,10}", word) and int(word) in COORDINATES
    return int(word) if is_whole else None
