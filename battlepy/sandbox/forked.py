"""Linux: agents' processes are forked by the fork server, which takes a tenth of a fresh start."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from functools import cached_property

from battlepy.common.errors import TRY_AGAIN, BattlePyError, MachineError
from battlepy.sandbox.mailbox import Channel
from battlepy.sandbox.process import AgentProcess, clean_environment, python_command
from battlepy.sandbox.shared_page import new_page

assert sys.platform == "linux"

CONFINED = b"confined"
_MESSAGE_SIZE = 8192


class ForkServer:
    """The engine's end of `forkserver.py`."""

    def __init__(self, program: str) -> None:
        self.owner = os.getpid()
        self.channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                python_command(f"{__package__}.forkserver", program, tempfile.gettempdir()),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=clean_environment(),
                cwd="/",
                # Out of reach of Ctrl-C and of a kill of the engine's group, so it can tidy up.
                start_new_session=True,
            )
        atexit.register(self.close)

    @cached_property
    def why_unconfined(self) -> str | None:
        """Waits for it to be ready."""
        if not (greeting := self.channel.recv(_MESSAGE_SIZE)):
            if self.process.wait() < 0:
                raise MachineError(f"the sandbox was killed as it started. {TRY_AGAIN}")
            raise BattlePyError("the sandbox did not start. Install BattlePy again, then retry.")
        return None if greeting == CONFINED else greeting.decode()

    def close(self) -> None:
        if self.owner == os.getpid():
            with suppress(OSError):
                self.channel.shutdown(socket.SHUT_WR)
            self.channel.close()
            self.process.wait()


_server: ForkServer | None = None
_starting = threading.Lock()


def fork_server(program: str, *, ready: bool = True) -> ForkServer:
    """This process's own, started at first need."""
    global _server
    with _starting:
        if not _server or _server.owner != os.getpid() or _server.process.poll() is not None:
            _server = ForkServer(program)
        if ready:
            _ = _server.why_unconfined
        return _server


class ForkedProcess(AgentProcess):
    _was_killed = False

    def __init__(self, program: str, *, with_terminal: bool) -> None:
        parent = fork_server(program)
        with suppress(OSError):
            # The child inherits this, and so shares the referee's core from its first step.
            os.sched_setaffinity(parent.process.pid, os.sched_getaffinity(0))
        # The fork server ends the process as soon as this control is shut, or the engine dies.
        self._control, their_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        page, their_page = new_page()
        self.channel = Channel(requests, replies, page)
        self._stack, their_stack = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        if with_terminal:
            self.output, their_input, their_output = None, os.dup(0), os.dup(2)
        else:
            their_input = os.open(os.devnull, os.O_RDONLY)
            self.output, their_output = os.pipe()
        theirs = [
            their_control.detach(),
            *(their_input, their_output, their_requests, their_replies, their_stack),
            int(their_page),
        ]
        with ExitStack() as stack:
            for descriptor in theirs:
                stack.callback(os.close, descriptor)
            with suppress(ConnectionError):
                socket.send_fds(parent.channel, [program.encode()], theirs)
        pid, _, detail = os.fsdecode(self._control.recv(_MESSAGE_SIZE)).partition(" ")
        if not pid:
            self._close_descriptors()
            if self.output is not None:
                os.close(self.output)
            cause = detail or "the sandbox has been killed"
            raise MachineError(f"an agent's process could not be started: {cause}. {TRY_AGAIN}")
        self.pid, self.scratch = int(pid), detail

    @staticmethod
    def prepare(program: str) -> None:
        fork_server(program, ready=False)

    @staticmethod
    def why_unconfined(program: str) -> str | None:
        return fork_server(program).why_unconfined

    def kill(self) -> None:
        self._was_killed = True
        self._signal(signal.SIGKILL)

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
        answer = self._control.recv(_MESSAGE_SIZE)
        self.exit_code = int(answer or -signal.SIGKILL)
        self.killed_from_outside = not (answer or self._was_killed)
        if not answer:
            # A fork server that was killed could not.
            shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(BlockingIOError):
            self.stack_dump = os.read(self._stack, 2**16)
        self._close_descriptors()

    def _close_descriptors(self) -> None:
        self._control.close()
        for descriptor in (self.channel.requests, self.channel.replies, self._stack):
            os.close(descriptor)
