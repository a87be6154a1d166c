"""A check's result in a terminal."""

from collections.abc import Callable, Iterator
from itertools import batched
from textwrap import wrap

import click

from battlepy.authoring.check.findings import Finding
from battlepy.authoring.check.run import Check
from battlepy.authoring.check.trial import Trial
from battlepy.common.text import counted, plain, plain_lines
from battlepy.game.grid import WATER, Grid
from battlepy.terminal.wording import file_lines, table_lines

_LINE_WIDTH = 80


def check_lines(check: Check, command_for: Callable[[Finding], str]) -> Iterator[str]:
    yield from table_lines([("Opponent", "Games", "Faults"), *map(_row, check.trials)])
    for finding in check.findings:
        yield ""
        yield from _finding_lines(finding, command_for(finding))
    for advice in check.advice:
        yield ""
        for line in wrap(plain(f"Advice: {advice.message}"), _LINE_WIDTH, subsequent_indent="  "):
            yield click.style(line, fg="yellow")
    yield ""
    yield from file_lines([check.trials[0].agent])
    yield click.style(plain(_conclusion(check)), bold=True)
    yield f"{counted(check.games, 'game')}. Play them again with --seed {check.seed}"


def _row(trial: Trial) -> tuple[str, str, str]:
    title = f"{trial.opponent.name:12}{trial.opponent.habit}"
    if not trial.tally.games:
        return title, "-", "-"
    return title, f"{trial.tally.games:,}", f"{trial.faults:,}"


def _conclusion(check: Check) -> str:
    if check.findings:
        rest = "" if check.finished else " The check stopped early, so there may be more."
        return f"{check.name} has {counted(len(check.findings), 'fault')} to mend.{rest}"
    if check.finished:
        return f"{check.name} passed: it forfeited no game."
    return f"{check.name} had no fault so far, but the check did not finish."


def _finding_lines(finding: Finding, command: str) -> Iterator[str]:
    games, opponent = counted(finding.counts.total(), "game"), finding.opponent
    did = f"Failed after {games} had been decided" if finding.late else f"Forfeited {games}"
    yield click.style(f"{did} ({finding.fault.reason}):", fg="red")
    yield f"  {plain(finding.fault.message)}"
    yield from (f"    {line}" for line in plain_lines(finding.fault.traceback))
    yield f"  First in game {finding.game} against '{opponent.name}', which {opponent.habit}."
    if finding.circumstance:
        yield f"  {finding.circumstance}"
    if opponent.fleet_matters and finding.fleet:
        yield "  The opponent's fleet, with (0, 0) at the bottom left:"
        yield from (f"    {row}" for row in _picture(finding.fleet))
    yield f"  To repeat it: {plain(command)}"


def _picture(grid: Grid) -> Iterator[str]:
    cells = grid.to_string().replace(WATER, ".")
    return map(" ".join, batched(cells, grid.rules.width, strict=True))
