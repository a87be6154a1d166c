"""The engine's handle on an agent's process, however that was started."""

import os
import re
import signal
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from battlepy.common.errors import Frame
from battlepy.common.paths import PACKAGE_FOLDER, package_folders, target_folders
from battlepy.sandbox import signals
from battlepy.sandbox.mailbox import Channel

# What an interpreter needs in order to start. No other variable reaches an agent.
_INHERITED = (
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PROCESSOR_ARCHITECTURE"),
)
_FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Numerical libraries fail at import when they are refused the threads that they ask for.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "ORT_INTRA_OP_NUM_THREADS": "1",
    "ORT_INTER_OP_NUM_THREADS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    # Numba's warning, about a lock that matters only with several processes.
    "PYTHONWARNINGS": "ignore:Could not obtain multiprocessing lock",
}
_SIGNAL_CAUSES = {
    "SIGSEGV": "a segmentation fault",
    "SIGABRT": "abort()",
    "SIGKILL": "a kill signal",
    "SIGSYS": "a signal that it sent itself",
}
_WINDOWS_CAUSES = {
    0xC0000005: "a segmentation fault",
    0xC00000FD: "a stack overflow",
    0xC0000409: "abort()",
}
_ESCAPE = re.compile(r"\\(?:x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")
"""How `faulthandler` writes what is not ASCII. It leaves a path's own backslashes as they are."""


def clean_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FIXED


def python_command(module: str, *arguments: str) -> list[str]:
    """Runs `module.main(*arguments)` in a fresh interpreter that finds what this one finds."""
    home = os.path.dirname(PACKAGE_FOLDER)
    folders = [*package_folders(), *target_folders()]
    code = (
        f"import sys; sys.path += [p for p in {folders!r} if p not in sys.path]; "
        # This very copy of the engine, even if another is installed.
        f"sys.path.insert(0, {home!r}); import battlePy; del sys.path[0]; "
        f"from {module} import main; main(*sys.argv[1:])"
    )
    return [sys.executable, "-P", "-u", "-c", code, *arguments]


class Role(Enum):
    """What a confined process is. Each may do what the one before it may."""

    PYTHON = auto()
    PROGRAM = auto()
    """An agent in another language, whose runtime has threads and reserves address space."""
    TOOL = auto()
    """A compiler, which starts processes."""


class Limits(NamedTuple):
    """What a process may use, besides Python, its libraries and its scratch folder."""

    readable: Collection[str]
    listable: Collection[str]
    memory_mib: int
    has_terminal: bool
    role: Role = Role.PYTHON
    runnable: Collection[str] = ()
    """The files and folders of a program, or of its toolchain."""


class AgentProcess(ABC):
    pid: int
    channel: Channel
    output: int | None
    """What it prints, for the caller to read and close; `None` if it has the terminal."""
    scratch: str
    grace_seconds = 0.15
    """How long an agent that is over its time has to stop by itself, before it is killed."""
    exit_code = 0
    """After `close`. Negative for a signal."""
    killed_from_outside = False
    """After `close`: whether it is certain that neither the agent nor the engine ended it."""
    stack_dump = b""
    """After `close`: what `faulthandler` wrote, or what the agent forged."""

    @abstractmethod
    def kill(self) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Ends the process, waits for it, and removes its scratch folder."""

    def interrupt(self) -> None:
        """Raises `GameClockViolationException` in it."""
        self._signal(signals.STOP_SIGNAL)

    def ask_for_stack(self) -> None:
        """Makes it note where it is, even in the middle of a C call."""
        if sys.platform != "win32":
            self._signal(signals.STACK_SIGNAL)

    @property
    def cause_of_death(self) -> str:
        if cause := _WINDOWS_CAUSES.get(self.exit_code):
            return f"its process died of {cause}"
        if -self.exit_code not in signal.Signals:
            return f"its process ended with exit code {self.exit_code}"
        name = signal.Signals(-self.exit_code).name
        return f"its process died of {_SIGNAL_CAUSES.get(name, name)}"

    @property
    def last_stack(self) -> list[Frame]:
        """Outermost first."""
        dump = _ESCAPE.sub(_unescaped, self.stack_dump.decode("ascii", "replace"))
        frames = re.findall(r'File "(.{1,4096}?)", line (\d{1,9}) in (\S{1,100})', dump)
        return [(file, int(line), function) for file, line, function in reversed(frames)]

    def _signal(self, number: int) -> None:
        try:
            os.kill(self.pid, number)
        except ProcessLookupError:
            return


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[0][2:], 16))
