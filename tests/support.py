"""Running the real commands, in real processes."""

import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from textwrap import dedent, indent

import psutil
import pytest

from battlepy.sandbox import launch
from battlepy.seats.sandboxed import why_not_confined

ROOT = Path(__file__).parent.parent
BATTLEPY = [sys.executable, "-m", "battlepy"]
PATIENCE = 120
"""Seconds. It only keeps a broken test from hanging; no test measures speed."""

WINDOWS = sys.platform == "win32"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
needs_posix = pytest.mark.skipif(WINDOWS, reason="needs POSIX signals, devices or limits")
# CI sets the variable on Linux, so that broken confinement cannot pass as a skip.
GAP = None if os.environ.get("REQUIRE_CONFINEMENT") else why_not_confined()
"""Why agents cannot be confined here, if they cannot."""
needs_confinement = pytest.mark.skipif(bool(GAP), reason=str(GAP))
PROCESS_KINDS = [launch._Process]
"""The ways to start an agent here. The last is the one with no fork server."""
if sys.platform == "linux":
    from battlepy.sandbox.posix_process import PosixProcess

    PROCESS_KINDS.append(PosixProcess)

SWEEPER = """\
from battlePy.player import Player


class Sweeper(Player):
    def newGame(self):
        self.cells = [(x, y) for x in range(self.boardWidth) for y in range(self.boardHeight)]

    def placeShips(self):
        self.placeShipsRandomly()

    def fireShot(self):
        return self.cells.pop()


"""


POLICY = """
from battlepy.policy import PolicyPlayer

class Agent(PolicyPlayer):
    def chooseAction(self, observation, mask):
        return mask.argmax()
"""


def agent_source(methods="pass", top=""):
    """An agent that plays properly, but for the methods given."""
    body = indent(dedent(methods).strip("\n"), "    ")
    return f"{dedent(top)}\n{SWEEPER}class Agent(Sweeper):\n{body}\n"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return outcome


def without_times(result):
    """A command's JSON without the one figure that differs from run to run."""
    if isinstance(result, dict):
        return {key: without_times(v) for key, v in result.items() if key != "ms_per_game"}
    return list(map(without_times, result)) if isinstance(result, list) else result


def words_of(command):
    """Of a command that BattlePy has printed, as the system's shell would split it."""
    return shlex.split(command.replace("\\", "/") if WINDOWS else command)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _words(arguments):
    """A folder of entries is played even where they cannot be confined."""
    words = list(map(str, arguments))
    if words[0] in ("tournament", "score", "grade") and GAP:
        words.insert(1, "--unconfined")
    return words


class Folder(ExitStack):
    """Whatever it started is ended when it closes."""

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(text), encoding="utf-8")
        return name

    def agent(self, name, methods="pass", top=""):
        return self.write(name, agent_source(methods, top))

    def run(self, *arguments, code=0, input=""):
        """Runs a command, checking its exit code and that it shows no frame of ours."""
        done = subprocess.run(
            [*BATTLEPY, *_words(arguments)],
            cwd=self.path,
            env=self.env,
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        if GAP:
            done.stderr = re.sub("Note: .* are not confined: .*\n", "", done.stderr)
        assert done.returncode == code, done.stdout + done.stderr
        assert f'File "{ROOT / "battlepy"}' not in done.stdout + done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def start(self, *arguments, command=BATTLEPY, **options):
        """In a process group of its own, as a shell starts it."""
        usual = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        usual |= {"cwd": self.path, "env": self.env, "encoding": "utf-8", "start_new_session": True}
        if WINDOWS:
            usual |= {"creationflags": subprocess.CREATE_NO_WINDOW}
        else:
            usual |= {"preexec_fn": _allow_ctrl_c}
        process = self.enter_context(
            subprocess.Popen(
                [*command, *(_words(arguments) if command is BATTLEPY else map(str, arguments))],
                **usual | options,
            )
        )
        self.callback(process.kill)
        return process

    def terminal(self, *arguments, columns=100, rows=40):
        termios = pytest.importorskip("termios", reason="needs a pseudo-terminal")
        import fcntl

        ours, theirs = os.openpty()
        self.callback(os.close, ours)
        termios.tcsetwinsize(ours, (rows, columns))
        process = self.start(
            *arguments,
            **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
            env=self.env | {"TERM": "xterm-256color", "COLUMNS": "", "LINES": "", "NO_COLOR": ""},
            preexec_fn=lambda: (_allow_ctrl_c(), fcntl.ioctl(0, termios.TIOCSCTTY, 0)),
        )
        os.close(theirs)
        return Terminal(process, ours)


_CTRL_C_IN_ITS_CONSOLE = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    """For one from `Folder.start`. As from a keyboard, it reaches its children too."""
    if WINDOWS:
        command = [sys.executable, "-c", _CTRL_C_IN_ITS_CONSOLE, str(process.pid)]
        subprocess.run(command, check=True, timeout=PATIENCE)
    else:
        os.killpg(process.pid, signal.SIGINT)


def symlink(link, target):
    try:
        os.symlink(target, link, os.path.isdir(Path(link).parent / target))
    except OSError:
        if not WINDOWS:
            raise
    if not os.path.islink(link):
        pytest.skip("needs the right to make symbolic links")


def _allow_ctrl_c():
    """A test run in the background would pass on that it ignores the signal."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    """A command on a pseudo-terminal. `shown` is all that it has written, escapes included."""

    def __init__(self, process, descriptor):
        self.process, self.descriptor = process, descriptor
        self._bytes = b""

    @property
    def shown(self):
        with suppress(OSError):
            while select.select([self.descriptor], [], [], 0)[0]:
                self._bytes += os.read(self.descriptor, 2**16)
        return self._bytes.decode(errors="replace")

    @property
    def is_as_a_shell_leaves_it(self):
        import termios

        modes = termios.tcgetattr(self.descriptor)[3]
        return modes & termios.ECHO and modes & termios.ICANON

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def wait_for(self, text, times=1):
        wait_until(lambda: self.shown.count(text) >= times)

    def exit_code(self):
        wait_until(lambda: self.shown is not None and self.process.poll() is not None)
        return self.process.returncode
