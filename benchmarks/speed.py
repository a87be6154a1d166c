"""This engine against the original: `python -m benchmarks.speed --peer DIR [PART]...`."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks.timing import AGENTS, ROOT, battlepy, in_checkout, measure, side_by_side

MIXED_MS = (0.2, 0.35, 0.6, 1, 2, 3.5, 6, 10)


def on_original(peer, games, *agents):
    driver = ROOT / "benchmarks" / "on_original.py"
    return [sys.executable, str(driver), str(peer), str(games), *agents]


def battle(p1, p2, games, *options):
    return battlepy("battle", "--p1", p1, "--p2", p2, "--games", games, *options)


def show(title, theirs, ours):
    print(f"{title:<56}{theirs:8.4g} s{ours:8.4g} s{theirs / ours:7.2f}x")


def trusted(peer, rounds):
    commands = (
        on_original(peer, 20_000, "sweep", "sweep"),
        battle("sweep", "sweep", 20_000, "--trust"),
    )
    show("Trusted, trivial agents, 20,000 games", *side_by_side(*commands, rounds=rounds))


def one_game(peer, rounds):
    theirs, *ours = side_by_side(
        on_original(peer, 1, "sweep", "sweep"),
        battle("sweep", "sweep", 1, "--trust"),
        battle("sweep", "samples.random_player", 1),
        rounds=7 * rounds,
    )
    show("One game, trusted", theirs, ours[0])
    show("One game, sandboxed", theirs, ours[1])


def sandboxed(peer, rounds):
    commands = (
        on_original(peer, 5000, "light", "anywhere"),
        battle("light", "samples.random_player", 5000),
        on_original(peer, 5000, "light", "light"),
        battle("light", "light", 5000),
    )
    times = side_by_side(*commands, rounds=rounds)
    show("Sandboxed agent against a sample, 5,000 games", *times[:2])
    show("Two sandboxed agents, 5,000 games", *times[2:])


def busy_agents(*times):
    """The specs of agents that need so many milliseconds a game."""
    result = json.loads(measure(battle("busy 10000", "light", 20, "--trust", "--json")).output)
    heavy, light = (player["ms_per_game"] for player in result["players"])
    return [f"busy {round((ms - light) * 10_000 / (heavy - light))}" for ms in times]


def scoring(peer, rounds):
    (agent,) = busy_agents(10)
    commands = (battlepy("score", agent, "--jobs", jobs) for jobs in (1, 2))
    show("score, 10 ms a game: one job against two", *side_by_side(*commands, rounds=rounds))


def round_robin(peer, rounds):
    agents = busy_agents(*MIXED_MS)
    ours = battlepy("tournament", *agents, "--games", 300, "--jobs", 2)
    times = side_by_side(on_original(peer, 300, *agents), ours, rounds=rounds)
    show("8 sandboxed agents, 300 games a match, two jobs", *times)


def against_earlier(title, earlier, rounds, games):
    for rival, kind in (("samples.random_player", "against a sample"), ("light", "two sandboxed")):
        ours = battle("light", rival, games)
        times = side_by_side(in_checkout(earlier, ours), ours, rounds=rounds)
        show(f"{title}, {kind}, {games:,} games", *times)


def one_core(earlier, rounds):
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, allowed := os.sched_getaffinity(0))
        os.sched_setaffinity(0, {max(allowed)})
        against_earlier("One core", earlier, rounds, 5000)


def busy(earlier, rounds):
    with ExitStack() as stack:
        for _ in range(4):
            process = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            stack.callback(stack.enter_context(process).kill)
        against_earlier("Four busy processes", earlier, rounds, 2000)


def match_start(earlier, rounds):
    """What each further match of one game adds to a tournament."""
    with tempfile.TemporaryDirectory() as folder:
        entries = [(AGENTS / "light.py").copy(Path(folder, f"entry{n}.py")) for n in range(20)]
        runs = [battlepy("tournament", *entries[:n], "--games", 1, "--jobs", 1) for n in (20, 2)]
        times = side_by_side(*(in_checkout(earlier, run) for run in runs), *runs, rounds=rounds)
    show("Each sandboxed match of one game", *((times[n] - times[n + 1]) / 189 for n in (0, 2)))


def memory(peer, rounds):
    for games in (10_000, 100_000):
        peak = measure(battle("sweep", "sweep", games, "--trust")).peak_mib
        print(f"Peak memory, battle of {games:,} games: {peak:.1f} MiB")


def crowd(peer, rounds):
    with tempfile.TemporaryDirectory() as folder:
        for number in range(100):
            (AGENTS / "light.py").copy(Path(folder, f"entry{number}.py"))
        for games in (10, 40):
            file = Path(folder, f"{games}.db")
            run = measure(
                battlepy("tournament", folder, "--games", games, "--jobs", 2, "--save", file)
            )
            print(
                f"100 entrants, {games} games a match, saved: {run.seconds:.1f} s, "
                f"{run.peak_mib:.1f} MiB, {file.stat().st_size / 4950 / games:.0f} bytes a game"
            )
        for games in (1, 11):
            entries = sorted(Path(folder).glob("entry?.py"))
            run = measure(battlepy("tournament", *entries, "--games", games, "--jobs", 1))
            print(f"10 entrants, {games} a match, one job: {run.seconds:.2f} s")


PARTS = {f.__name__: f for f in (trusted, one_game, sandboxed, round_robin, scoring, memory, crowd)}
EARLIER_PARTS = {f.__name__: f for f in (one_core, busy, match_start)}
CHECKOUT = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.option(
    "--peer",
    required=True,
    type=CHECKOUT,
    help="A checkout of kyokley/BattlePyEngine. It needs `pip install blessings`.",
)
@click.option(
    "--earlier",
    type=CHECKOUT,
    help=f"A checkout of an earlier BattlePy, which {', '.join(EARLIER_PARTS)} compare with.",
)
@click.option("--rounds", default=3, help="The median of this many runs is shown.")
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS | EARLIER_PARTS)))
def main(peer, earlier, rounds, parts):
    """Runs the same agents on both engines, as whole processes, and prints ratios."""
    if not (peer / "src" / "battlePy" / "game.py").exists():
        raise click.UsageError(f"{peer} has no src/battlePy/game.py.")
    if EARLIER_PARTS.keys() & parts and not earlier:
        raise click.UsageError(f"{', '.join(EARLIER_PARTS)} need --earlier.")
    if earlier and not (earlier / "battlepy").is_dir():
        raise click.UsageError(f"{earlier} has no battlepy/ folder.")
    print(f"{'':<56}{'theirs':>10}{'ours':>10}")
    for part in parts or [*PARTS, *(EARLIER_PARTS if earlier else ())]:
        if part in PARTS:
            PARTS[part](peer / "src", rounds)
        else:
            EARLIER_PARTS[part](earlier, rounds)


if __name__ == "__main__":
    main()
