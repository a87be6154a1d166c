"""Windows: an agent's process lives in a job object, and takes orders in place of signals."""

# ruff: noqa: E402 (type checks for another system stop at the assert)
import faulthandler
import msvcrt
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

assert sys.platform == "win32"

from battlepy.sandbox.process import Limits, clean_environment, python_command
from battlepy.sandbox.shared_page import Handle
from battlepy.sandbox.signals import stop_main_thread
from battlepy.sandbox.spawned import SpawnedProcess, run_program, take_channel
from battlepy.sandbox.windows_job import JobObject
from battlepy.sandbox.windows_pipe import new_pipe

_STOP, _NOTE_STACK = b"!", b"?"


class WindowsProcess(SpawnedProcess):
    def _new_reply_pipe(self) -> tuple[int, int]:
        return new_pipe()

    def _start(self, page: Handle, stack: int, streams: dict[str, Any]) -> None:
        self._job = JobObject()
        self._held.callback(self._job.close)
        their_orders, self._orders = os.pipe()
        self._held.callback(os.close, self._orders)
        os.set_blocking(self._orders, False)
        keyboard = "CONIN$" if self._has_terminal else os.devnull
        with open(their_orders, "rb"), open(os.dup(stack), "wb") as their_stack:
            handles = [msvcrt.get_osfhandle(d) for d in (their_stack.fileno(), their_orders)]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            arguments = self._program, keyboard, *map(str, [page, *handles])
            python, *command = python_command(__name__, *arguments)
            self._process = subprocess.Popen(
                # A virtual environment's python.exe only starts this one, which might then be
                # outside the job. `multiprocessing` goes round it in the same way.
                [getattr(sys, "_base_executable", python), *command],
                env=clean_environment() | {"__PYVENV_LAUNCHER__": python},
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
                # Out of reach of Ctrl-C.
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
                **streams,
            )
        self._job.add(self._process.pid)

    def kill(self) -> None:
        self._job.kill()

    def interrupt(self) -> None:
        self._order(_STOP)

    def ask_for_stack(self) -> None:
        """Here it cannot during a call into C that keeps Python's lock."""
        self._order(_NOTE_STACK)

    def _order(self, order: bytes) -> None:
        with suppress(OSError):
            os.write(self._orders, order)


def main(program: str, keyboard: str, page: str, *handles: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The channel first, so that it has the same descriptors as on other systems.
    channel = take_channel(keyboard, page)
    stack, orders = (msvcrt.open_osfhandle(int(handle), os.O_NOINHERIT) for handle in handles)
    faulthandler.enable(stack, all_threads=False, c_stack=False)
    threading.Thread(target=_obey, args=[orders, stack], daemon=True).start()
    run_program(program, channel, _limit_memory)


def _obey(orders: int, stack: int) -> None:
    while order := os.read(orders, 1):
        if order == _STOP:
            stop_main_thread()
        else:
            faulthandler.dump_traceback(stack)


def _limit_memory(limits: Limits) -> None:
    JobObject(limits.memory_mib * 2**20).add(os.getpid())
