"""Linux: a clean interpreter that forks agents' processes, and ends and tidies up after them.

It never sees a seed, a fleet or an agent's code, so a fork of it holds nothing to steal.
It outlives the engine just long enough to leave nothing behind, even after `kill -9`.
"""

# ruff: noqa: E402 (type checks for another system stop at the assert)
import faulthandler
import gc
import os
import selectors
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import NamedTuple, NoReturn

assert sys.platform == "linux"

from battlepy.sandbox.confine import Confiner, die_with_parent
from battlepy.sandbox.cores import change_policy
from battlepy.sandbox.forked import CONFINED
from battlepy.sandbox.mailbox import Channel
from battlepy.sandbox.scratch import new_scratch
from battlepy.sandbox.shared_page import open_page
from battlepy.sandbox.signals import STACK_SIGNAL
from battlepy.sandbox.status import ending_signal
from battlepy.sandbox.syscalls import OUTSIDE_SIGNALS

_REQUESTS, _REPLIES, _STACK = 3, 4, 5
_LONGEST_NAME = 256


class Child(NamedTuple):
    pid: int
    scratch: tempfile.TemporaryDirectory[str]
    control: socket.socket

    def end(self, *, confined: bool, was_asked: bool = True) -> None:
        """Sends the engine the exit code, or nothing if someone else has ended the process."""
        was_dying = bool(ending_signal(self.pid))
        os.kill(self.pid, signal.SIGKILL)
        # A compiler has children.
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        self.scratch.cleanup()
        from_outside = confined and was_dying and -exit_code in OUTSIDE_SIGNALS
        with self.control, suppress(OSError):
            if was_asked and not from_outside:
                self.control.send(str(exit_code).encode())


def main(program_name: str, temporary_folder: str) -> NoReturn:
    engine = socket.socket(fileno=0)
    change_policy(os.SCHED_BATCH, os.SCHED_OTHER)
    import_module(program_name)
    confiner = Confiner(temporary_folder)
    _preloaded(program_name)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    selector = selectors.PollSelector()
    selector.register(engine, selectors.EVENT_READ)
    try:
        engine.send(confiner.why_unable.encode() if confiner.why_unable else CONFINED)
        while True:
            for key, _ in selector.select():
                if key.data:
                    selector.unregister(key.fileobj)
                    key.data.end(confined=not confiner.why_unable)
                    continue
                name, descriptors, *_ = socket.recv_fds(engine, _LONGEST_NAME, 7)
                if not descriptors:
                    sys.exit()
                program = _preloaded(name.decode())
                if child := _fork(descriptors, temporary_folder, program, confiner):
                    selector.register(child.control, selectors.EVENT_READ, child)
    finally:
        for key in selector.get_map().values():
            if key.data:
                key.data.end(confined=not confiner.why_unable, was_asked=False)
        os._exit(0)


@cache
def _preloaded(name: str) -> ModuleType:
    program = import_module(name)
    program.preload()
    # So that a child's collector leaves these pages shared instead of copying them.
    gc.freeze()
    return program


def _fork(
    descriptors: list[int], temporary_folder: str, program: ModuleType, confiner: Confiner
) -> Child | None:
    control, theirs = socket.socket(fileno=descriptors[0]), descriptors[1:]
    child = None
    try:
        scratch = new_scratch(temporary_folder)
        if not (pid := os.fork()):
            _become_agent(theirs, os.path.realpath(scratch.name), program, confiner)
        child = Child(pid, scratch, control)
        answer = f"{pid} {os.path.realpath(scratch.name)}"
    except OSError as error:
        answer = f" {error}"
    for descriptor in theirs:
        os.close(descriptor)
    with suppress(OSError):
        control.send(os.fsencode(answer))
    return child


def _become_agent(
    descriptors: list[int], scratch: str, program: ModuleType, confiner: Confiner
) -> NoReturn:
    try:
        die_with_parent()
        # Linux shares a core out by session, so two agents in one would wait for each other.
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        channel = Channel(_REQUESTS, _REPLIES, open_page(descriptors.pop()))
        keyboard, output, *channels = descriptors
        # They arrive in rising order, above these, so none is overwritten before its turn.
        for number, descriptor in enumerate([keyboard, output, output, *channels]):
            os.dup2(descriptor, number, inheritable=number < _REQUESTS)
        # Not up to the system's limit: some builds of Python close a million, one by one.
        os.closerange(_STACK + 1, max(map(int, os.listdir("/proc/self/fd"))) + 1)
        sys.stdin = open(0, closefd=False)  # noqa: SIM115 (it stays open for good)
        faulthandler.enable(_STACK, all_threads=False, c_stack=False)
        faulthandler.register(STACK_SIGNAL, _STACK, all_threads=False)
        program.run(channel, partial(confiner.confine, scratch))
        os._exit(0)
    finally:
        os._exit(1)
