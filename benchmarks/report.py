"""The report's size and time against its tournament's: `python -m benchmarks.report`."""

import os
import tempfile
from pathlib import Path

import click

from benchmarks.timing import battlepy, measure

FIELDS = ((20, 1000), (100, 100))
"""Entrants, and games a match."""


def timed(*arguments):
    """Wall seconds, and CPU seconds, which other work on the machine disturbs less."""
    before = os.times()
    seconds = measure(battlepy(*arguments)).seconds
    after = os.times()
    user = after.children_user - before.children_user
    return seconds, user + after.children_system - before.children_system


def run_field(entrants, games, folder):
    results, page = folder / f"{entrants}x{games}.db", folder / "page.html"
    # Light agents with no sandbox make a quick tournament, so the report's share is at its largest.
    agents = [f"light {number}" for number in range(entrants)]
    options = ["--games", games, "--seed", 1, "--trust", "--save", results]
    played = timed("tournament", *agents, *options)
    reported = timed("report", results, "-o", page)
    print(f"{entrants} entrants, {games:,} games a match: {page.stat().st_size / 1e6:.2f} MB")
    for clock, whole, part in zip(("wall", "CPU"), played, reported, strict=True):
        print(f"  {clock}: tournament {whole:.1f} s, report {part:.2f} s, {part / whole:.1%}")


@click.command()
@click.option("--field", type=(int, int), multiple=True, default=FIELDS, metavar="ENTRANTS GAMES")
def main(field):
    with tempfile.TemporaryDirectory() as folder:
        for entrants, games in field:
            run_field(entrants, games, Path(folder))


if __name__ == "__main__":
    main()
