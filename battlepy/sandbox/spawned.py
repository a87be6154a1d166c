"""Without Linux: a fresh interpreter for each agent, with the clock but no confinement."""

import os
import subprocess
from abc import abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module
from tempfile import TemporaryFile
from typing import Any

from battlepy.common.errors import TRY_AGAIN, MachineError
from battlepy.common.temporary import temporary_folder
from battlepy.sandbox.mailbox import Channel
from battlepy.sandbox.process import AgentProcess, Limits
from battlepy.sandbox.scratch import new_scratch
from battlepy.sandbox.shared_page import Handle, new_page, open_page


class SpawnedProcess(AgentProcess):
    """What macOS and Windows have in common."""

    # Longer, because waiting for a core counts here.
    grace_seconds = 0.5
    _process: subprocess.Popen[bytes]

    def __init__(self, program: str, *, with_terminal: bool) -> None:
        self._program, self._has_terminal = program, with_terminal
        self.output = None
        self._held = ExitStack()
        try:
            with ExitStack() as theirs:
                self._set_up(theirs)
        except OSError as error:
            self._held.close()
            if self.output is not None:
                os.close(self.output)
            message = f"an agent's process could not be started: {error}. {TRY_AGAIN}"
            raise MachineError(message) from None
        self.pid = self._process.pid

    def _set_up(self, theirs: ExitStack) -> None:
        self.scratch = os.path.realpath(self._held.enter_context(new_scratch(temporary_folder())))
        self._stack = self._held.enter_context(TemporaryFile(buffering=0))  # noqa: SIM115
        their_requests, requests = os.pipe()
        theirs.callback(os.close, their_requests)
        self._held.callback(os.close, requests)
        replies, their_replies = self._new_reply_pipe()
        theirs.callback(os.close, their_replies)
        self._held.callback(os.close, replies)
        page, their_page = new_page()
        if isinstance(their_page, int):
            theirs.callback(os.close, their_page)
        self.channel = Channel(requests, replies, page)
        self.output, their_output = (None, os.dup(2)) if self._has_terminal else os.pipe()
        theirs.callback(os.close, their_output)
        streams = {"stdin": their_requests, "stdout": their_replies, "stderr": their_output}
        self._start(their_page, self._stack.fileno(), streams)

    def _new_reply_pipe(self) -> tuple[int, int]:
        return os.pipe()

    @abstractmethod
    def _start(self, page: Handle, stack: int, streams: dict[str, Any]) -> None:
        """Sets `_process`, and sees to it that it dies with the engine."""

    @staticmethod
    def prepare(program: str) -> None:
        """Each process starts from nothing."""

    @staticmethod
    def why_unconfined(program: str) -> str | None:
        return "confinement needs Linux. To get it, run BattlePy in WSL 2 or a Linux container"

    def close(self) -> None:
        with self._held:
            self.kill()
            self.exit_code = self._process.wait()
            self._stack.seek(0)
            self.stack_dump = self._stack.read(2**16)


def take_channel(keyboard: str, page: Handle) -> Channel:
    """The agent's end. It moves the channel off the standard streams, which the agent may use."""
    channel = Channel(os.dup(0), os.dup(1), open_page(page))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with suppress(OSError):
        os.dup2(os.open(keyboard, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return channel


def run_program(name: str, channel: Channel, confine: Callable[[Limits], None]) -> None:
    program = import_module(name)
    # Or an agent that is interrupted could use up its grace on importing what describes its fault.
    program.preload()
    program.run(channel, confine)
