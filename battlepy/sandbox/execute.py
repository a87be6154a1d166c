"""What a launched process does to become another program: an agent, or a compiler."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from battlepy.sandbox.mailbox import Channel
from battlepy.sandbox.process import AgentProcess, Limits, Role

NOT_STARTED = 127
"""The exit code, as in a shell."""


class Command(NamedTuple):
    words: Sequence[str]
    folder: str
    environment: dict[str, str]
    """Added to that of every agent."""
    limits: Limits | None
    """`None` for a program that is trusted."""


def execute(process: AgentProcess, command: Command) -> None:
    """For a process that was launched with this module.

    An agent has the channel as its standard input and output. A tool has no input, prints to
    `process.output`, and closes the channel only by ending.
    """
    content = pickle.dumps(command)
    message = memoryview(len(content).to_bytes(4) + content)
    # If it has been killed, its caller finds that out at the first read.
    with suppress(OSError):
        while message:
            message = message[os.write(process.channel.requests, message) :]


def preload() -> None:
    pass


def run(channel: Channel, confine: Callable[[Limits], None]) -> None:
    size = int.from_bytes(_read_exactly(channel.requests, 4))
    words, folder, environment, limits = pickle.loads(_read_exactly(channel.requests, size))
    if limits and limits.role is Role.TOOL:
        os.set_inheritable(channel.replies, True)
    else:
        os.dup2(channel.requests, 0)
        os.dup2(channel.replies, 1)
        os.close(channel.replies)
    os.close(channel.requests)
    os.chdir(folder)
    if limits:
        confine(limits)
    try:
        _become(words, dict(os.environ) | environment)
    except OSError as error:
        print(f"it cannot be run on this machine: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(NOT_STARTED)


def _read_exactly(pipe: int, size: int) -> bytes:
    """What follows in the pipe is for the program."""
    content = b""
    while len(content) < size:
        if not (more := os.read(pipe, size - len(content))):
            os._exit(0)
        content += more
    return content


def _become(words: Sequence[str], environment: dict[str, str]) -> None:
    if sys.platform == "win32":
        import subprocess
        from ctypes import c_int

        # Windows cannot replace a process. The child ends with this one's job.
        code = subprocess.call(words, env=environment, stdin=0, stdout=1, stderr=2)
        os._exit(c_int(code).value)
    else:
        # Python ignores these, and a program would inherit that.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execve(words[0], list(words), environment)
