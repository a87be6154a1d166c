"""The one board for terminals. `Board` and `Boards` are rich renderables.

console.print(Boards(Board(mine, their_shots, "You"), Board(theirs, my_shots, "Them", hidden=True)))
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from battlepy.common.text import plain
from battlepy.game.grid import ROW_LETTERS, Grid
from battlepy.game.placements import Cell
from battlepy.game.target import Target

ROOMY, TIGHT, TINY = 3, 2, 1
"""Columns to a cell."""
GAP = 3
MIN_NAME_WIDTH, MAX_NAME_WIDTH = 8, 30
KEY = "o miss  x hit  * sunk  [ ] last shot"

type Line = list[Segment]


class Mark(NamedTuple):
    """How a cell looks. The symbol alone tells it all, for a terminal with no colour."""

    symbol: str
    style: Style


# Both colours are set, so that a board looks the same on a light terminal and on a dark one.
WATER = Mark(".", Style.parse("color(31) on color(17)"))
MISS = Mark("o", Style.parse("color(153) on color(17)"))
SHIP = Mark("#", Style.parse("color(16) on color(250)"))
HIT = Mark("x", Style.parse("bold color(16) on color(208)"))
SUNK = Mark("*", Style.parse("bold color(231) on color(124)"))
_HEAT_COLOURS = (18, 24, 30, 36, 42, 78, 114, 157, 194)
HEAT = {
    level: Mark(str(level), Style.parse(f"color({16 if level > 3 else 110}) on color({colour})"))
    for level, colour in enumerate(_HEAT_COLOURS, 1)
}
"""The coldest tenth has no mark, since a 0 is hard to tell from a miss."""
_HULL = Style(bold=True, underline=True)
_LAST = Style.parse("bold color(16) on color(226)")
_AXIS, _TITLE = Style(dim=True), Style(bold=True)


@dataclass(frozen=True)
class Board:
    """One grid, and the shots that were fired at it. A ship shows as its initial."""

    grid: Grid
    """It may be partly placed, or empty. A shot at one of its ships shows as a hit."""
    shots: Sequence[Cell] = ()
    """In order, so the last is marked. Repeats and shots off the board are fine."""
    title: str = ""
    """Untrusted text is fine. It is cut to the board's width."""
    hidden: bool = False
    """Show a ship only where it has been hit."""
    wrecks: bool = True
    """Mark the ships that have sunk."""
    lettered: bool = False
    """Rows A, B, ... from the top, as people name them, in place of `y` from the bottom."""
    simple: bool = False
    """Only `.`, `x` and `o`, one space apart: sunk ships and the last shot are not marked."""
    heat: Mapping[Cell, float] = field(default_factory=dict)
    """From 0 to 1. Where no shot has fallen, it shows as a colour, and on water as a digit too."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Boards(self)

    def width(self, pitch: int) -> int:
        return self._margin + self._pitch(pitch) * self.grid.rules.width + 1

    def lines(self, pitch: int) -> Iterator[Line]:
        """Each is `width(pitch)` columns wide."""
        rules, width, pitch = self.grid.rules, self.width(pitch), self._pitch(pitch)
        if self.title:
            indent = " " * (self._margin + 1)
            title = indent + _fitted(self.title, width - len(indent))
            yield [Segment(set_cell_size(title, width), _TITLE)]
        axis = [Segment(self._column_labels(pitch).ljust(width), _AXIS)]
        if self.lettered:
            yield axis
        marks = self._marks()
        for row, y in enumerate(reversed(range(rules.height))):
            label = ROW_LETTERS[row] if self.lettered else str(y)
            cells = self._row([marks.get((x, y), WATER) for x in range(rules.width)], y, pitch)
            yield [Segment(label.rjust(self._margin), _AXIS), *Segment.simplify(cells)]
        if not self.lettered:
            yield axis

    @property
    def _margin(self) -> int:
        return 1 if self.lettered else len(str(self.grid.rules.height - 1))

    def _pitch(self, wanted: int) -> int:
        return TIGHT if self.simple else wanted

    def _column_labels(self, pitch: int) -> str:
        columns = range(self.grid.rules.width)
        labels = [str(x if pitch == ROOMY else x % 10).rjust(pitch) for x in columns]
        return " " * (self._margin + (pitch == TINY)) + "".join(labels)

    def _marks(self) -> dict[Cell, Mark]:
        marks = dict.fromkeys(self.shots, MISS)
        target = Target(self.grid)
        for shot in (*self.grid.hits, *self.shots):
            target.fire(shot)
        grid = target.with_hits()
        for ship, (name, _) in enumerate(self.grid.rules.fleet):
            cells = self.grid.cells_of(ship)
            hit = SUNK if grid.is_sunk(ship) and self.wrecks and not self.simple else HIT
            whole = WATER if self.hidden else _ship_mark(name)
            marks |= {cell: hit if cell in grid.hits else whole for cell in cells}
        for cell in self.heat.keys() - self.shots:
            if warm := HEAT.get(min(int(self.heat[cell] * 10), 9)):
                under = marks.get(cell, WATER)
                marks[cell] = warm if under is WATER else Mark(under.symbol, warm.style + _HULL)
        return marks

    def _row(self, marks: list[Mark], y: int, pitch: int) -> Line:
        last = self.shots[-1] if self.shots and not self.simple else None
        x = last[0] if last and last[1] == y and self.grid.rules.on_board(last) else None
        if pitch == TINY:
            styled = [Segment(m.symbol, _LAST if n == x else m.style) for n, m in enumerate(marks)]
            return [Segment(" "), *styled]
        # One segment to a column, so that the brackets can replace a cell's two neighbours.
        line = [Segment(" ")] if pitch == ROOMY else []
        for symbol, style in marks:
            line += [Segment(text, style) for text in f" {symbol} "[:pitch]]
        if pitch == TIGHT:
            line.append(Segment(" ", marks[-1].style))
        if x is not None:
            middle = pitch * (x + 1) - 1
            line[middle - 1 : middle + 2] = [Segment(f"[{marks[x].symbol}]", _LAST)]
        return line


class Boards:
    """Boards side by side: with narrower cells if need be, and stacked if that is not enough."""

    def __init__(self, *boards: Board, max_height: int | None = None) -> None:
        """Rather than stack past `max_height` lines, they shrink to one column a cell."""
        self._boards = boards
        stacked = sum(board.grid.rules.height + bool(board.title) + 2 for board in boards) - 1
        too_tall = max_height is not None and stacked > max_height
        self._pitches = (ROOMY, TIGHT, TINY) if too_tall else (ROOMY, TIGHT)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self._lines(options.max_width):
            yield from (*line, Segment.line())

    def _lines(self, room: int) -> Iterator[Line]:
        for pitch in self._pitches:
            if sum(board.width(pitch) + GAP for board in self._boards) - GAP <= room:
                yield from self._side_by_side(pitch)
                return
        for number, board in enumerate(self._boards):
            if number:
                yield []
            yield from board.lines(ROOMY if board.width(ROOMY) <= room else TIGHT)

    def _side_by_side(self, pitch: int) -> Iterator[Line]:
        for parts in zip_longest(*(board.lines(pitch) for board in self._boards)):
            line = []
            for board, part in zip(self._boards, parts, strict=True):
                line += [Segment(" " * GAP), *(part or [Segment(" " * board.width(pitch))])]
            yield line[1:]


def short_name(name: str, width: int = MAX_NAME_WIDTH) -> str:
    return _fitted(name, max(MIN_NAME_WIDTH, min(width, MAX_NAME_WIDTH)))


def _fitted(text: str, width: int) -> str:
    """Safe to print. It is cut in the middle, since labels often differ only at their ends."""
    text = plain(text)
    if cell_len(text) <= width:
        return text
    tail = set_cell_size(text[::-1], (width - 1) // 2)[::-1]
    return set_cell_size(text, width // 2) + "~" + tail


def _ship_mark(name: str) -> Mark:
    initial = name[0].upper()
    # An O or an X would pass for a shot, and a letter outside ASCII may be two columns wide.
    usable = initial.isascii() and initial.isalnum() and len(initial) == 1 and initial not in "OX"
    return SHIP._replace(symbol=initial) if usable else SHIP
