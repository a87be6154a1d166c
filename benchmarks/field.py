"""A tournament of 1,000 entries against one of 100: `python -m benchmarks.field`."""

import os
import pty
import re
import select
import signal
import subprocess
import termios
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click

from benchmarks.timing import AGENTS, ENVIRONMENT, battlepy

PATIENCE = 120


def run_field(folder, entries, seconds):
    """Reads the progress bar. Returns the seconds to the start, for a match, and for Ctrl-C."""
    (folder / "entries").mkdir()
    code = (AGENTS / "light.py").read_text(encoding="utf-8")
    for number in range(entries):
        (folder / "entries" / f"entry{number}.py").write_text(code, encoding="utf-8")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (24, 120))
    command = battlepy("tournament", "entries", "--games", 10, "--save", "run.db")
    streams = {"stdout": subprocess.DEVNULL, "stderr": theirs}
    began, seen = perf_counter(), []
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, preexec_fn=_allow_ctrl_c, **streams
    ) as process:
        try:
            while not seen or seen[-1][0] < seen[0][0] + seconds:
                if not select.select([ours], [], [], PATIENCE)[0]:
                    raise SystemExit("The tournament shows no progress.")
                counts = re.findall(rb"([1-9][\d,]*) of [\d,]+ matches", os.read(ours, 2**16))
                seen += [(perf_counter(), int(count.replace(b",", b""))) for count in counts[-1:]]
            process.send_signal(signal.SIGINT)
            process.wait(PATIENCE)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    (started, first), (stopped, last) = seen[0], seen[-1]
    return started - began, (stopped - started) / (last - first), perf_counter() - stopped


def _allow_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@click.command()
@click.option("--seconds", default=15.0, help="Of play in each tournament.")
def main(seconds):
    print(f"{'Entries':>8}{'First match ends':>20}{'A match':>12}{'Ctrl-C':>10}")
    for entries in (100, 1000):
        with TemporaryDirectory() as folder:
            start, match, stop = run_field(Path(folder), entries, seconds)
        print(f"{entries:8,}{start:18.1f} s{1000 * match:9.1f} ms{stop:8.2f} s", flush=True)


if __name__ == "__main__":
    main()
