"""A local seat in the engine's own process, with what guards can be had there."""

import io
import os
import random
import signal
import sys
import threading
from collections.abc import Buffer, Iterator
from contextlib import ExitStack, closing, contextmanager
from types import FrameType
from typing import Any, TextIO

from battlepy.entries.source import ClassSource, PythonSource
from battlepy.seats.clock import Clock
from battlepy.seats.interrupts import Stopper
from battlepy.seats.local import LocalSeat
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import Writer
from battlepy.seats.watchdog import WATCHDOG

_OPEN_SEATS: list[tuple[LocalSeat, Clock, Writer | None]] = []
"""Every open seat. They share the process's streams and its Ctrl-C."""
_RESTORE = ExitStack()


@contextmanager
def trusted_seat(
    source: PythonSource | ClassSource, options: AgentOptions, seed: int, write: Writer
) -> Iterator[LocalSeat]:
    with (
        closing(Clock(enforced=not options.debug)) as clock,
        closing(LocalSeat(source, options, seed, clock)) as seat,
        _seated(seat, clock, None if options.debug else write),
    ):
        stopper = Stopper(lambda: clock.running)

        def watch() -> None:
            if clock.running and (seat.ctrl_c_pressed or clock.excess() > 0):
                stopper.stop()

        if isinstance(source, ClassSource):
            # A class was imported by its caller, so the global generator is the one that it uses.
            random.seed(seed + 1)
        with WATCHDOG.watching(watch):
            seat.load()
            yield seat


@contextmanager
def _seated(seat: LocalSeat, clock: Clock, write: Writer | None) -> Iterator[None]:
    entry = seat, clock, write
    with WATCHDOG.lock:
        if not _OPEN_SEATS:
            _capture_streams()
        _OPEN_SEATS.append(entry)
    try:
        yield
    finally:
        with WATCHDOG.lock:
            _OPEN_SEATS.remove(entry)
            if not _OPEN_SEATS:
                _RESTORE.close()


def _capture_streams() -> None:
    _RESTORE.callback(os.chdir, os.getcwd())
    for name in ("stdout", "stderr"):
        _RESTORE.callback(setattr, sys, name, getattr(sys, name))
        setattr(sys, name, _Router(getattr(sys, name)))
    previous = signal.getsignal(signal.SIGINT)
    if callable(previous) and _is_main_thread():

        def note_ctrl_c(number: int, frame: FrameType | None) -> None:
            for seat, clock, _ in _OPEN_SEATS:
                seat.ctrl_c_pressed = clock.running
            previous(number, frame)

        signal.signal(signal.SIGINT, note_ctrl_c)
        _RESTORE.callback(lambda: _is_main_thread() and signal.signal(signal.SIGINT, previous))


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class _Router:
    """A standard stream that hands text to the agent whose clock is running, if there is one.

    That way no turn pays for swapping streams.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.buffer = _RouterBytes(self)

    def write(self, text: str) -> int:
        for _, clock, write in _OPEN_SEATS:
            if write and clock.runs_in_this_thread():
                write(text)
                return len(text)
        return self._stream.write(text)

    def close(self) -> None:
        """The engine still needs the stream."""

    def detach(self) -> _RouterBytes:
        return self.buffer

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _RouterBytes(io.RawIOBase):
    """For the agent that wraps `sys.stdout.buffer` anew, which would close the real one."""

    def __init__(self, router: _Router) -> None:
        self._router = router

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer) -> int:
        self._router.write(str(data, "utf-8", "replace"))
        return memoryview(data).nbytes

    def close(self) -> None:
        """As for the router."""
