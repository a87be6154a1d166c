"""A battle's result in a terminal."""

from collections.abc import Iterator

import click

from battlepy.common.text import counted, plain
from battlepy.game.record import SIDES
from battlepy.match.labels import side_labels
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Verdict
from battlepy.stats.intervals import wilson
from battlepy.stats.sequential import FALSE_ALARMS, MISSES
from battlepy.terminal.wording import (
    cause_lines,
    file_lines,
    hint_lines,
    milliseconds,
    mixed_contest_lines,
    table_lines,
)

_HEADING = ("", "Wins", "Rate", "95% interval", "Shots to win", "Time a game")


def battle_lines(tally: Tally, settings: Settings) -> Iterator[str]:
    names = side_labels(tally)
    yield from table_lines([_HEADING, *(_row(tally, side, names[side]) for side in SIDES)])
    yield ""
    if tally.games:
        yield click.style(plain(_conclusion(tally, names, settings.margin)), bold=True)
    if settings.margin:
        yield (
            f"This test calls one of two equals better at most {FALSE_ALARMS:.0%} of the time, and "
            f"misses an agent that wins {50 + 100 * settings.margin:g}% at most {MISSES:.0%}."
        )
    yield from file_lines(tally.sides)
    yield from mixed_contest_lines(tally.agents, settings.options.rules)
    draws = f", {counted(tally.draws, 'draw')}" if tally.draws else ""
    yield f"{counted(tally.games, 'game')}{draws}. Play them again with --seed {settings.seed}"
    for name, side in zip(names, tally.sides, strict=True):
        for cause in side.causes.values():
            yield ""
            yield from cause_lines(name, cause, f"in game {cause.first_game}")
        yield from hint_lines(name, side.hints)


def _row(tally: Tally, side: int, name: str) -> tuple[str, ...]:
    played = tally.sides[side]
    rate = wilson(played.wins, tally.games)
    shots = played.mean_shots_to_win
    return (
        name,
        f"{played.wins:,}",
        f"{rate.value:.1%}",
        f"{rate.low:.1%} to {rate.high:.1%}",
        "-" if shots is None else f"{shots:.1f}",
        milliseconds(tally.ms_per_game(side)),
    )


def _conclusion(tally: Tally, names: tuple[str, str], margin: float | None) -> str:
    match tally.verdict:
        case Verdict.P1 | Verdict.P2:
            return f"Decided: {names[tally.verdict is Verdict.P2]} is better."
        case Verdict.EVEN if margin:
            return f"Decided: they are even, to within {100 * margin:g} points of 50%."
        case Verdict.UNDECIDED:
            return "Not decided yet. Allow more --games, or a wider --margin."
    if (leader := tally.leader) is None:
        return "The match is drawn."
    wins = tally.sides[leader].wins
    is_clear = wilson(wins, tally.games - tally.draws).low > 0.5
    return f"{names[leader]} wins{'' if is_clear else ', but by no more than luck could give'}."
