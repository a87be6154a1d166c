"""`--profile` in a terminal."""

from collections.abc import Iterator

import click

from battlepy.common.text import counted, plain
from battlepy.seats.profile import Profile
from battlepy.terminal.wording import milliseconds, table_lines

FUNCTIONS_SHOWN = 10


def profile_lines(label: str, profile: Profile) -> Iterator[str]:
    yield ""
    if not (spent := sum(cost.own for cost in profile.functions.values())):
        yield f"{plain(label)} has no profile: none of its own Python was seen to run."
        return

    def figures(seconds: float) -> tuple[str, str]:
        return milliseconds(1000 * seconds / profile.games), f"{seconds / spent:.0%}"

    games = counted(profile.games, "game")
    yield click.style(f"Where the time of {plain(label)} goes: the mean of {games}", bold=True)
    hooks = sorted(profile.hooks.items(), key=lambda item: -item[1])
    yield from table_lines([("Hook", "Time", "Share"), *((h, *figures(s)) for h, s in hooks)])
    yield ""
    rows = [("Function", "Own time", "Share", "With inner calls", "Calls")]
    for (name, file, line), cost in profile.dearest(FUNCTIONS_SHOWN):
        calls = f"{cost.calls / profile.games:,.1f}"
        rows.append((f"{name} ({file}:{line})", *figures(cost.own), figures(cost.total)[0], calls))
    yield from table_lines(rows)
