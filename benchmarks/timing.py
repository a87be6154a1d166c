"""Timing whole commands side by side."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
AGENTS = ROOT / "benchmarks" / "agents"
# Python's defaults, so that both engines run from cached bytecode, as users' do.
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
ENVIRONMENT["PYTHONPATH"] = str(ROOT)


class Measure(NamedTuple):
    seconds: float
    peak_mib: float
    """Of the largest process."""
    output: str


def battlepy(*arguments):
    return [sys.executable, "-m", "battlepy", *map(str, arguments)]


def in_checkout(checkout, command):
    """The same command, run by the BattlePy that is there."""
    return ["env", f"PYTHONPATH={checkout}", *command]


def measure(command, folder=AGENTS):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
        return Measure(seconds, usage.ru_maxrss / 1024, output.read())


def side_by_side(*commands, rounds, folder=AGENTS):
    """Each command's median seconds. They take turns, so that other load affects them equally."""
    times = [[measure(command, folder).seconds for command in commands] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]
