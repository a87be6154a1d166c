"""Each command on a usual input and on a large one: `python -m benchmarks.commands [PART]...`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.timing import battlepy, measure

API = "from battlepy import play_match; sum(1 for _ in play_match('light', 'samples.follower', {}))"


def battle(agent, *options):
    return lambda games: battlepy(
        "battle", "--p1", agent, "--p2", "samples.random_player", "--games", games, *options
    )


def sizes(folder):
    def saved(games):
        return folder / f"{games}.db"

    cases = [
        ("battle, the two random samples", 1000, lambda n: battlepy("battle", "--games", n)),
        ("battle, a sandboxed agent", 1000, battle("light")),
        ("battle, a 20x20 board", 1000, battle("light", "--board", "20x20")),
        ("battle, a NumPy agent", 1000, battle("with_numpy")),
        ("battle, a chatty agent", 1000, battle("chatty")),
        ("battle, an agent that always forfeits", 1000, battle("failing")),
        ("play_match, a sandboxed agent", 1000, lambda n: [sys.executable, "-c", API.format(n)]),
        ("score, a sandboxed agent", 1000, lambda n: battlepy("score", "light", "--games", n)),
        ("check", 100, lambda n: battlepy("check", "light", "--games", n)),
        ("tournament --save, the samples", 100, lambda n: tournament(n, saved(n))),
        ("the same, with nothing left to play", 100, lambda n: tournament(n, saved(n))),
        (
            "replay, one game",
            100,
            lambda n: battlepy("replay", saved(n), "--match", 9, "--game", n),
        ),
        ("report", 100, lambda n: battlepy("report", saved(n), "-o", folder / "page.html")),
    ]
    print(f"{'':<40}{'games':>6}{'usual':>19}{'ten times':>19}")
    for title, games, command in cases:
        runs = (measure(command(count)) for count in (games, 10 * games))
        figures = "".join(f"{run.seconds:9.2f} s{run.peak_mib:4.0f} MiB" for run in runs)
        print(f"{title:<40}{games:6}{figures}")


def tournament(games, file):
    return battlepy("tournament", "--games", games, "--save", file)


def saving(folder):
    for games in (1000, 10_000):
        command = battlepy("battle", "--games", games, "--trust")
        ratios = [
            measure([*command, "--save", str(folder / f"{games}-{turn}.db")]).seconds
            / measure(command).seconds
            for turn in range(9)
        ]
        print(f"--save adds {median(ratios) - 1:.1%} to {games:,} games of the two random samples")


def overload(folder):
    spin = [sys.executable, "-c", "while True: pass"]
    # Linux shares a core between sessions first, so in one session they would count as one.
    count = 4 * os.process_cpu_count()
    hogs = [subprocess.Popen(spin, start_new_session=True) for _ in range(count)]
    try:
        for options in ([], ["--trust"]):
            run = measure(battle("half_clock", "--json", *options)(20))
            player = json.loads(run.output)["players"][0]
            print(
                f"Half the clock, {len(hogs)} busy processes {options}: "
                f"forfeits {player['forfeits']}, charged {player['ms_per_game']:.0f} ms a game "
                f"of the {run.seconds * 1000 / 20:.0f} ms that passed"
            )
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


PARTS = {part.__name__: part for part in (sizes, saving, overload)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    with TemporaryDirectory() as folder:
        for part in parts or PARTS:
            PARTS[part](Path(folder))


if __name__ == "__main__":
    main()
