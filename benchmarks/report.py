"""The report's size and time against its tournament's: `python -m benchmarks.report`."""

import tempfile
from pathlib import Path

import click

from benchmarks.timing import battlepy, measure, side_by_side

FIELDS = ((20, 1000), (100, 100))
"""Entrants, and games a match."""


def run_field(entrants, games, folder):
    results, page = folder / f"{entrants}x{games}.db", folder / "page.html"
    # Light agents with no sandbox make the quickest tournament, and so the hardest comparison.
    agents = [f"light {number}" for number in range(entrants)]
    options = ["--games", games, "--seed", 1, "--trust", "--save", results]
    played = measure(battlepy("tournament", *agents, *options)).seconds
    (reported,) = side_by_side(battlepy("report", results, "-o", page), rounds=3)
    print(
        f"{entrants} entrants, {games:,} games a match: tournament {played:.1f} s, report "
        f"{reported:.2f} s ({reported / played:.1%}), {page.stat().st_size / 1e6:.2f} MB"
    )


@click.command()
@click.option("--field", type=(int, int), multiple=True, default=FIELDS, metavar="ENTRANTS GAMES")
def main(field):
    with tempfile.TemporaryDirectory() as folder:
        for entrants, games in field:
            run_field(entrants, games, Path(folder))


if __name__ == "__main__":
    main()
