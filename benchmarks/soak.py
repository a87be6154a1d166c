"""A tournament of good and misbehaving agents, killed and resumed: `python -m benchmarks.soak`.

It fails if a match is lost or doubled, or anything is left behind, and shows what each leg used.
"""

import json
import signal
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from battlepy.entries.bundled import SAMPLE_SPECS
from battlepy.store.reading import open_results
from benchmarks.timing import AGENTS, ENVIRONMENT, ROOT, battlepy

# Each game of a fixture that hangs costs a whole clock, so each fails before every game,
# whatever its opponent does, and its budget ends the slow matches.
ALWAYS = """
from {name} import Agent as Sometimes

class Agent(Sometimes):
    def newGame(self):
        self.misbehave()
"""


def entries(folder):
    fixtures = (ROOT / "tests" / "misbehaving").copy(folder / "fixtures")
    names = sorted(file.stem for file in fixtures.glob("[!_]*.py"))
    for name in names:
        (fixtures / f"always_{name}.py").write_text(ALWAYS.format(name=name))
    good = [AGENTS / f"{name}.py" for name in ("light", "sweep", "chatty", "with_numpy", "failing")]
    return [*SAMPLE_SPECS[:-1], *good, *(fixtures / f"always_{name}.py" for name in names)]


def usage(family, scratch):
    """Memory in MiB and descriptors of the engine's own processes; processes; scratch folders."""
    ours = [process for process in family if process.environ().get("PYTHONPATH")]
    memory = sum(process.memory_info().rss for process in ours) // 2**20
    return memory, sum(p.num_fds() for p in ours), len(family), len(list(scratch.iterdir()))


def run_leg(command, folder, seconds, ending):
    """Returns the output if the tournament finished within this leg."""
    scratch, samples, seen = folder / "scratch", [], set()
    scratch.mkdir(exist_ok=True)
    with open(folder / "output", "w+") as output:
        run = psutil.Popen(command, env=ENVIRONMENT | {"TMPDIR": str(scratch)}, stdout=output)
        deadline = time.monotonic() + seconds
        while run.poll() is None and time.monotonic() < deadline:
            with suppress(psutil.Error):
                seen.update(family := [run, *run.children(recursive=True)])
                samples.append(usage(family, scratch))
            time.sleep(0.25)
        if run.poll() is None:
            run.send_signal(ending)
        code = run.wait()
        assert code in (0, 130, -signal.SIGKILL), code
        time.sleep(2)
        assert not [p for p in seen if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
        assert not list(scratch.iterdir())
        halves = samples[: len(samples) // 2], samples[len(samples) // 2 :]
        peaks = [list(map(max, zip(*half, strict=True))) for half in halves]
        print(f"exit {code}; peak MiB, descriptors, processes and scratch folders by half: {peaks}")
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
        file = folder / "soak.db"
        options = "--games", games, "--clock", 0.1, "--save", file, "--json"
        command = battlepy("tournament", *entries(folder), *options)
        while not result:
            legs += 1
            result = run_leg(command, folder, leg, signal.SIGKILL if legs % 3 else signal.SIGINT)
        with open_results(str(file)) as saved:
            matches = saved.matches()
            counts = {sum(1 for _ in saved.packed_games(match.number)) for match in matches}
        entrants = len(result["standings"])
        assert (
            len({m.tally.agents for m in matches}) == len(matches) == entrants * (entrants - 1) / 2
        )
        assert counts == {games}
        forfeits = sum((Counter(s["forfeits"]) for s in result["standings"]), Counter())
        print(
            f"{len(matches)} matches, {len(matches) * games:,} games, each saved once, "
            f"in {legs} legs and {time.monotonic() - started:.0f} s. Forfeits: {dict(forfeits)}"
        )


if __name__ == "__main__":
    main()
