"""What the sandbox enforces on this machine, found by having small agents try each thing."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from battlepy.common.errors import MachineError
from battlepy.game.record import Fault, Reason
from battlepy.game.rules import Rules
from battlepy.languages.table import LANGUAGES
from battlepy.languages.toolchains import toolchain_for
from battlepy.match.api import play_game
from battlepy.sandbox.meter import Meter, this_thread
from battlepy.seats.options import DEFAULT_MEMORY_MIB, MIN_MEMORY_MIB
from battlepy.seats.program.seat import require_working
from battlepy.seats.sandboxed import why_not_confined

_AGENT = """\
import socket, time
from battlepy.player import Player
class Agent(Player):
    def placeShips(self):
        self.placeShipsRandomly()
    def fireShot(self):
        return 0, 0
    def newGame(self):
        {code}
"""
_SHORT_CLOCK = 0.1
_BUSY_PROCESSES = 3
_BUSY = "import time\nprint(flush=True)\nwhile time.process_time() < 5: pass"


class Protection(NamedTuple):
    name: str
    promise: str
    gap: str | None
    """Why it does not hold here, and what to do about that."""


def protections() -> Iterator[Protection]:
    yield Protection(
        "Confinement", "an agent can reach neither your files nor the network", _confinement_gap()
    )
    yield Protection("Time limit", "an endless loop loses only its own game", _time_limit_gap())
    yield Protection("Fair clock", "waiting for a core is not charged", _fair_clock_gap())
    yield Protection("Memory", "an agent gets no more than --memory", _memory_gap())


def languages() -> Iterator[Protection]:
    """Builds and starts each starter."""
    for language in LANGUAGES.values():
        try:
            require_working(language, DEFAULT_MEMORY_MIB)
        except MachineError as error:
            yield Protection(language.name, "", str(error).rstrip("."))
        else:
            toolchain = toolchain_for(language)
            yield Protection(language.name, f"{toolchain.tool} {toolchain.version}", None)


def _confinement_gap() -> str | None:
    with TemporaryDirectory() as folder:
        private = Path(folder, "private")
        private.touch()
        attempts = (f"open({str(private)!r}, {mode!r})" for mode in "ra")
        faults = map(_forfeit, [*attempts, "socket.socket()"])
        if all(fault and "PermissionError" in fault.message for fault in faults):
            return None
    cause = why_not_confined() or "an agent was let through"
    return f"{cause}. Until then, run only agents that you trust"


def _time_limit_gap() -> str | None:
    fault = _forfeit("sum(range(10**9))", _SHORT_CLOCK)
    if fault and fault.reason is Reason.CLOCK:
        return None
    return "an agent ran past its clock and lost nothing. Use another machine for a contest"


def _fair_clock_gap() -> str | None:
    advice = "Keep --jobs below the number of idle cores"
    if not Meter(this_thread()).works:
        return f"this system does not say how long a process waits for a core. {advice}"
    burn = f"end = time.process_time() + {_SHORT_CLOCK / 2}"
    with _crowded_core():
        fault = _forfeit(f"{burn}\n        while time.process_time() < end: pass", _SHORT_CLOCK)
    if not fault:
        return None
    return f"an agent that used half of its clock on a busy core lost on time. {advice}"


def _memory_gap() -> str | None:
    fault = _forfeit(
        f"hoard = b'x' * {2 * MIN_MEMORY_MIB * 2**20}; time.sleep(2)", memory=MIN_MEMORY_MIB
    )
    if fault and fault.reason is Reason.CRASH:
        return None
    return "this system does not limit it. For a contest, use Linux or a virtual machine"


def _forfeit(code: str, clock: float = 10, memory: int = DEFAULT_MEMORY_MIB) -> Fault | None:
    with TemporaryDirectory() as folder:
        agent = Path(folder, "trial.py")
        agent.write_text(_AGENT.format(code=code), "utf-8")
        return play_game(
            str(agent), "samples.follower", rules=Rules(clock=clock), memory=memory
        ).forfeit


@contextmanager
def _crowded_core() -> Iterator[None]:
    """Holds this process, and the agent that it starts, to one core with others that are busy."""
    with ExitStack() as stack:
        if sys.platform == "linux":
            cores = os.sched_getaffinity(0)
            stack.callback(os.sched_setaffinity, 0, cores)
            os.sched_setaffinity(0, {min(cores)})
        for _ in range(_BUSY_PROCESSES):
            command = [sys.executable, "-I", "-S", "-c", _BUSY]
            busy = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(busy.kill)
            assert busy.stdout is not None
            busy.stdout.readline()
        yield
