"""A tournament of good and misbehaving agents, killed and resumed: `python -m benchmarks.soak`.

It fails if a match is lost or doubled, if a kill costs an agent a game, or if anything is left
behind. It shows what each leg used.
"""

import json
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from battlepy.entries.bundled import SAMPLE_SPECS
from battlepy.store.reading import open_results
from benchmarks.timing import AGENTS, ENVIRONMENT, ROOT, battlepy

# Failing only once keeps a fixture within its budget, so the rest of its match is really played.
ONCE = """
from {name} import Agent as Fixture

class Agent(Fixture):
    games = 0

    def newGame(self):
        super().newGame()
        self.games += 1

    def misbehave(self):
        if self.games in ({game}, {game} + 1):
            super().misbehave()
"""
GOOD = ("light", "sweep", "chatty", "with_numpy")


def entries(folder, games):
    """Those that must never forfeit, and the others."""
    fixtures = (ROOT / "tests" / "misbehaving").copy(folder / "fixtures")
    names = sorted(file.stem for file in fixtures.glob("[!_]*.py"))
    for name in names:
        (fixtures / f"once_{name}.py").write_text(ONCE.format(name=name, game=games * 2 // 3))
    good = [*SAMPLE_SPECS[:-1], *(str(AGENTS / f"{name}.py") for name in GOOD)]
    return good, [AGENTS / "failing.py", *(fixtures / f"once_{name}.py" for name in names)]


def kill_engine(run):
    run.kill()


def press_ctrl_c(run):
    run.send_signal(signal.SIGINT)


def workers_of(run):
    return [child for child in run.children() if child.cmdline() == run.cmdline()]


def kill_worker(run):
    workers_of(run)[0].kill()


def kill_fork_server(run):
    """The run goes on without the match in hand, so it is given a while to save any harm."""
    next(server for worker in workers_of(run) for server in worker.children()).kill()
    with suppress(psutil.TimeoutExpired):
        run.wait(10)
    with suppress(psutil.NoSuchProcess):
        press_ctrl_c(run)


ENDINGS = (kill_engine, kill_worker, kill_fork_server, press_ctrl_c)


def usage(family, scratch):
    """Memory in MiB and descriptors of the engine's own processes; processes; scratch folders."""
    ours = [process for process in family if process.environ().get("PYTHONPATH")]
    memory = sum(process.memory_info().rss for process in ours) // 2**20
    agents = len(list(scratch.glob("battlepy-agent-*")))
    return memory, sum(p.num_fds() for p in ours), len(family), agents


def run_leg(command, folder, seconds, ending):
    """Returns the output if the tournament finished within this leg."""
    scratch, samples, seen = folder / "scratch", [], set()
    scratch.mkdir(exist_ok=True)
    with open(folder / "output", "w+") as output, open(folder / "errors", "w+") as errors:
        environment = ENVIRONMENT | {"TMPDIR": str(scratch)}
        run = psutil.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        deadline = time.monotonic() + seconds
        while run.poll() is None and time.monotonic() < deadline:
            with suppress(psutil.Error):
                seen.update(family := [run, *run.children(recursive=True)])
                samples.append(usage(family, scratch))
            time.sleep(0.25)
        if run.poll() is None:
            ending(run)
        code = run.wait()
        errors.seek(0)
        assert code in (0, 3, 130, -signal.SIGKILL), (code, errors.read())
        assert "battlepy/" not in "".join(line for line in errors if line.startswith("  File"))
        time.sleep(2)
        assert not [p for p in seen if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
        assert not list(scratch.glob("battlepy-agent-*"))
        halves = samples[: len(samples) // 2], samples[len(samples) // 2 :]
        peaks = [list(map(max, zip(*half, strict=True))) for half in halves]
        print(f"{ending.__name__ if code else 'finished':<17}{code:4}  {peaks}", flush=True)
        output.seek(0)
        return json.load(output) if code == 0 else None


@click.command()
@click.option("--games", default=2300, help="In each match; the default makes a million.")
@click.option("--leg", default=60.0, help="Seconds between kills.")
def main(games, leg):
    # Started in the background, it would pass on that it ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with TemporaryDirectory() as name:
        folder, started, legs, result = Path(name), time.monotonic(), 0, None
        file, (good, bad) = folder / "soak.db", entries(folder, games)
        options = "--games", games, "--clock", 0.1, "--jobs", 2, "--save", file, "--json"
        command, endings = battlepy("tournament", *good, *bad, *options), cycle(ENDINGS)
        print("Ending, exit code, and by half: peak MiB, descriptors, processes, scratch folders")
        while not result:
            legs += 1
            result = run_leg(command, folder, leg, next(endings))
        assert not list((folder / "scratch").iterdir())
        counts, sunk, forfeits = set(), 0, Counter()
        with open_results(str(file)) as saved:
            matches = saved.matches()
            for match in matches:
                counts.add(sum(1 for _ in saved.packed_games(match.number)))
                for side in match.tally.sides:
                    assert side.spec not in good or not side.forfeits, side
                    sunk, forfeits = sunk + side.sinkings, forfeits + side.forfeits
        assert {side.spec for match in matches for side in match.tally.sides} > set(good)
        entrants = len(good) + len(bad)
        assert (
            len({m.tally.agents for m in matches}) == len(matches) == entrants * (entrants - 1) / 2
        )
        assert counts == {games}
        print(
            f"{len(matches)} matches, {len(matches) * games:,} games, each saved once, "
            f"in {legs} legs and {time.monotonic() - started:.0f} s. {sunk:,} ended in a sunk "
            f"fleet. Forfeits: {', '.join(f'{n:,} {reason}' for reason, n in forfeits.items())}"
        )


if __name__ == "__main__":
    main()
