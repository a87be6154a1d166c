"""Phrases and plain tables that several commands share. It needs no heavy import."""

import re
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import combining, east_asian_width

import click

from battlepy.common.text import counted, plain, plain_lines
from battlepy.entries.source import is_url
from battlepy.game.rules import Rules
from battlepy.match.budget import SPENT
from battlepy.match.lineup import Entrant
from battlepy.match.tally import Cause, SideTally


def milliseconds(value: float) -> str:
    return f"{value:.{2 if value < 10 else 0}f} ms"


def cause_lines(label: str, cause: Cause, where: str, command: str = "") -> Iterator[str]:
    """One cause of forfeits, with the agent's own traceback and the command that repeats it."""
    games = counted(cause.count, "game")
    did = f"failed after {games} had ended" if cause.late else f"forfeited {games}"
    heading = f"{plain(label)} {did} ({cause.fault.reason}), first {where}:"
    yield click.style(heading, fg="yellow" if cause.late else "red")
    yield f"  {plain(cause.fault.message)}"
    yield from (f"    {line}" for line in plain_lines(cause.fault.traceback))
    if command and cause.fault.message != SPENT:
        yield from ("  Play that game again, and stop in it:", f"    {plain(command)}")


def hint_lines(label: str, hints: Iterable[str]) -> Iterator[str]:
    return (click.style(plain(f"Hint for {label}: {hint}"), fg="yellow") for hint in hints)


def mixed_contest_lines(agents: Iterable[str], rules: Rules) -> Iterator[str]:
    if not rules.hide_ship_names and len(set(map(is_url, agents))) > 1:
        yield "A URL is never told which ship it hit. --hide-ship-names levels the field."


def table_lines(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first row is the heading, and the first column is text; the others align right."""
    cells = [list(map(plain, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:], strict=True)]
        yield click.style("  ".join(padded).rstrip(), bold=number == 0 or None)


def _width(text: str) -> int:
    """Not `rich.cells.cell_len`, because a short battle does without importing rich."""
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)


def file_lines(agents: Iterable[Entrant | SideTally]) -> Iterator[str]:
    """Which file played, for each agent whose id does not say so."""
    for spec, agent, file in dict.fromkeys((a.spec, a.agent, a.file) for a in agents):
        stem = re.escape((file or "").removesuffix(".py"))
        if file and file != "__init__.py" and not re.search(rf"(^|[./]){stem}(\.py)?( |$)", agent):
            yield plain(f"{spec} played {file}")
