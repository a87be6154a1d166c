"""macOS and Windows: a fresh interpreter for each agent, with the clock but no confinement."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module

from battlepy.sandbox.mailbox import Channel
from battlepy.sandbox.process import AgentProcess, clean_environment, python_command
from battlepy.sandbox.scratch import new_scratch
from battlepy.sandbox.shared_page import new_page, open_page

_TERMINAL = "CONIN$" if sys.platform == "win32" else "/dev/tty"


class SpawnedProcess(AgentProcess):
    def __init__(self, program: str, *, with_terminal: bool) -> None:
        self._folder = new_scratch()
        self.scratch = os.path.realpath(self._folder.name)
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        page, handle = new_page()
        self.channel = Channel(requests, replies, page)
        inherited = [handle] if isinstance(handle, int) else []
        self.output, their_output = (None, os.dup(2)) if with_terminal else os.pipe()
        keyboard = _TERMINAL if with_terminal else os.devnull
        self._process = subprocess.Popen(
            python_command(__name__, program, keyboard, str(handle)),
            pass_fds=inherited,
            stdin=their_requests,
            stdout=their_replies,
            stderr=their_output,
            env=clean_environment(),
        )
        self.pid = self._process.pid
        for descriptor in (their_requests, their_replies, their_output, *inherited):
            os.close(descriptor)

    @staticmethod
    def why_unconfined(program: str) -> str | None:
        return "confinement needs Linux. To get it, run BattlePy in WSL 2 or a Linux container"

    def kill(self) -> None:
        self._process.kill()

    def ask_for_stack(self) -> None:
        """There is no channel for it here."""

    def close(self) -> None:
        self._process.kill()
        self.exit_code = self._process.wait()
        os.close(self.channel.requests)
        os.close(self.channel.replies)
        self._folder.cleanup()


def main(program: str, keyboard: str, page: str) -> None:
    """The agent's end. It moves the channel off the standard streams, which the agent may use."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    channel = Channel(os.dup(0), os.dup(1), open_page(page))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with suppress(OSError):
        os.dup2(os.open(keyboard, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=_leave_with_parent, args=[os.getppid()], daemon=True).start()
    import_module(program).run(channel, lambda limits: None)


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
