"""macOS: an agent's process is reached by signals, and a small shell ends it with the engine."""

# ruff: noqa: E402 (type checks for another system stop at the assert)
import faulthandler
import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

assert sys.platform != "win32"

from battlepy.sandbox.process import clean_environment, python_command
from battlepy.sandbox.shared_page import Handle
from battlepy.sandbox.signals import STACK_SIGNAL
from battlepy.sandbox.spawned import SpawnedProcess, run_program, take_channel

# A thread in the agent's process could not do this during a call into C.
_KILL_AT_END_OF_INPUT = ["/bin/sh", "-c", 'read line; kill -s KILL -- "$0"']


class PosixProcess(SpawnedProcess):
    def _start(self, page: Handle, stack: int, streams: dict[str, Any]) -> None:
        keyboard = "/dev/tty" if self._has_terminal else os.devnull
        self._process = subprocess.Popen(
            python_command(__name__, self._program, keyboard, str(page), str(stack)),
            pass_fds=[int(page), stack],
            env=clean_environment(),
            # Out of reach of Ctrl-C, but only the terminal's own group may read the keyboard.
            process_group=None if self._has_terminal else 0,
            **streams,
        )
        self._with_children = self._process.pid if self._has_terminal else -self._process.pid
        guard = subprocess.Popen(
            [*_KILL_AT_END_OF_INPUT, str(self._with_children)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._held.enter_context(guard)
        self._held.callback(guard.kill)

    def kill(self) -> None:
        # macOS refuses to signal a group whose members have all ended.
        with suppress(ProcessLookupError, PermissionError):
            os.kill(self._with_children, signal.SIGKILL)
        self._signal(signal.SIGKILL)


def main(program: str, keyboard: str, page: str, stack: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    channel = take_channel(keyboard, page)
    faulthandler.enable(int(stack), all_threads=False, c_stack=False)
    faulthandler.register(STACK_SIGNAL, int(stack), all_threads=False)
    run_program(program, channel, lambda limits: None)
