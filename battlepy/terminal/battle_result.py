"""A battle's result in a terminal."""

from collections.abc import Callable, Iterator

import click

from battlepy.common.text import counted, plain
from battlepy.game.record import SIDES
from battlepy.match.labels import side_labels
from battlepy.match.settings import Settings
from battlepy.stats.conclusion import conclusion
from battlepy.stats.sequential import FALSE_ALARMS, MISSES
from battlepy.stats.series import Series
from battlepy.terminal.profile_result import profile_lines
from battlepy.terminal.wording import (
    cause_lines,
    file_lines,
    hint_lines,
    milliseconds,
    mixed_contest_lines,
    table_lines,
)

_HEADING = ("", "Wins", "Rate", "95% interval", "Shots to win", "Time a game")


def battle_lines(
    series: Series,
    settings: Settings,
    interval_command: str | None,
    repeat_command: Callable[..., str],
) -> Iterator[str]:
    """`repeat_command` takes the keywords `game`, `side` and `repeat`."""
    tally, matches = series.total, len(series.matches)
    names = side_labels(tally)
    yield from table_lines([_HEADING, *(_row(series, side, names[side]) for side in SIDES)])
    yield ""
    if tally.games < settings.games:
        yield f"The match has no winner: it stopped short of its {counted(settings.games, 'game')}."
    else:
        yield click.style(plain(conclusion(series, names)), bold=True)
    if tally.games and interval_command:
        yield f"{_why_no_interval(series, names)} For an interval, run:"
        yield f"  {plain(interval_command)}"
    if settings.margin:
        yield (
            f"This test calls one of two equals better at most {FALSE_ALARMS:.0%} of the time, and "
            f"misses an agent that wins {50 + 100 * settings.margin:g}% at most {MISSES:.0%}."
        )
    yield from file_lines(tally.sides)
    yield from mixed_contest_lines(tally.agents, settings.options.rules)
    draws = f", {counted(tally.draws, 'draw')}" if tally.draws else ""
    games = counted(tally.games, "game") + f" in {matches:,} matches" * (matches > 1)
    them = "it" if tally.games == 1 else "them"
    yield f"{games}{draws}. Play {them} again with --seed {settings.seed}"
    for number, name, side in zip(SIDES, names, tally.sides, strict=True):
        for cause in side.causes.values():
            yield ""
            match, game = divmod(cause.first_game - 1, settings.games)
            where = f"in game {game + 1}" + f" of match {match + 1}" * (matches > 1)
            command = repeat_command(game=game + 1, side=number, repeat=match)
            yield from cause_lines(name, cause, where, command)
        yield from hint_lines(name, side.hints)
        if settings.options.profile:
            yield from profile_lines(name, side.profile)


def _row(series: Series, side: int, name: str) -> tuple[str, ...]:
    tally, rate = series.total, series.win_rate(side)
    played = tally.sides[side]
    shots = played.mean_shots_to_win
    return (
        name,
        f"{played.wins:,}",
        f"{rate.value:.1%}",
        "-" if rate.low is None else f"{rate.low:.1%} to {rate.high:.1%}",
        "-" if shots is None else f"{shots:.1f}",
        milliseconds(tally.ms_per_game(side)),
    )


def _why_no_interval(series: Series, names: tuple[str, str]) -> str:
    if len(series.matches) > 1:
        return "These matches are too few to tell how far they spread."
    if series.total.sides[1].memoryless is None:
        return "Nothing shows that these games are independent."
    sides = zip(names, series.total.sides, strict=True)
    doubted = plain(" and ".join(name for name, side in sides if not side.memoryless))
    return f"{doubted} may keep something between games, so one match cannot measure luck."
