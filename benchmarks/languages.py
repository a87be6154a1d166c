"""The starters in other languages: `python -m benchmarks.languages --peer DIR`."""

import tempfile
from pathlib import Path

import click

from battlepy.languages.table import LANGUAGES, starter_of
from benchmarks.rest import served
from benchmarks.speed import CHECKOUT, battle, on_original
from benchmarks.timing import ENVIRONMENT, measure, side_by_side

GAMES, SERVED_GAMES = 5000, 25
SAMPLE = "samples.random_player"


@click.command()
@click.option("--peer", required=True, type=CHECKOUT, help="A checkout of kyokley/BattlePyEngine.")
@click.option("--rounds", default=3, help="The median of this many runs is shown.")
@click.argument("keys", nargs=-1, type=click.Choice(list(LANGUAGES)))
def main(peer, rounds, keys):
    """Times whole commands, with their start-up. The starters are built beforehand."""
    starters = {LANGUAGES[key].name: starter_of(LANGUAGES[key]) for key in keys or LANGUAGES}
    with tempfile.TemporaryDirectory() as cache, served("samples.rando_shotdrissian") as url:
        ENVIRONMENT["XDG_CACHE_HOME"] = cache
        for file in starters.values():
            first, later = (measure(battle(file, SAMPLE, 1)).seconds for _ in range(2))
            print(
                f"One game of {Path(file).name}: {first:.2f} s with its build, then {later:.2f} s"
            )
        runs = {
            "Two Python agents, original engine": on_original(
                peer / "src", GAMES, "light", "anywhere"
            ),
            **{f"{name} starter": battle(file, SAMPLE, GAMES) for name, file in starters.items()},
        }
        *times, remote = side_by_side(
            *runs.values(), battle(url, SAMPLE, SERVED_GAMES), rounds=rounds
        )
    rates = {title: GAMES / seconds for title, seconds in zip(runs, times, strict=True)}
    original, over_http = GAMES / times[0], SERVED_GAMES / remote
    print(f"{'':<36}{'Games a second':>14}{'Original':>10}{'Served':>10}")
    for title, rate in (rates | {"A served agent": over_http}).items():
        print(f"{title:<36}{rate:14,.1f}{rate / original:9.2f}x{rate / over_http:9.0f}x")


if __name__ == "__main__":
    main()
