"""What trusted agents share with the program that hosts them: streams, Ctrl-C and its folder."""

import io
import os
import signal
import sys
import threading
from collections.abc import Buffer, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from types import FrameType
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from battlepy.seats.watchdog import WATCHDOG

if TYPE_CHECKING:
    from battlepy.seats.clock import Clock
    from battlepy.seats.local import LocalSeat
    from battlepy.seats.output import Writer


class Guest(NamedTuple):
    seat: LocalSeat
    clock: Clock
    write: Writer | None


_GUESTS: list[Guest] = []
_HOSTS: list[_Host] = []
"""One, while there are guests."""


@contextmanager
def hosting(guest: Guest) -> Iterator[None]:
    _add([guest])
    try:
        yield
    finally:
        _remove([guest])


@contextmanager
def paused(seats: Collection[object]) -> Iterator[None]:
    """Gives the program its own streams, Ctrl-C and folder between two games of these seats.

    Whatever it changes meanwhile is then what the end of the match restores.
    """
    with WATCHDOG.lock:
        guests = [guest for guest in _GUESTS if guest.seat in seats]
    if not guests:
        yield
        return
    agents_folder = _current_folder()
    _remove(guests)
    has_moved = agents_folder != _current_folder()
    try:
        yield
    finally:
        _add(guests)
        if has_moved:
            _go_to(agents_folder)


def _add(guests: list[Guest]) -> None:
    with WATCHDOG.lock:
        if not _GUESTS:
            _HOSTS.append(_Host())
        _GUESTS.extend(guests)


def _remove(guests: list[Guest]) -> None:
    with WATCHDOG.lock:
        for guest in guests:
            _GUESTS.remove(guest)
        if not _GUESTS:
            _HOSTS.pop().restore()


def _current_folder() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def _go_to(folder: str | None) -> None:
    if folder and folder != _current_folder():
        with suppress(FileNotFoundError):
            os.chdir(folder)


class _Host:
    """The program's own settings, kept while it has guests."""

    def __init__(self) -> None:
        self._folder, self._streams = _current_folder(), (sys.stdout, sys.stderr)
        self._on_ctrl_c = signal.getsignal(signal.SIGINT)
        sys.stdout, sys.stderr = _Router(sys.stdout), _Router(sys.stderr)
        self._set_ctrl_c(self._note_ctrl_c)

    def restore(self) -> None:
        self._set_ctrl_c(self._on_ctrl_c)
        sys.stdout, sys.stderr = self._streams
        _go_to(self._folder)

    def _set_ctrl_c(self, handler: Any) -> None:
        if callable(self._on_ctrl_c) and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)

    def _note_ctrl_c(self, number: int, frame: FrameType | None) -> None:
        for seat, clock, _ in _GUESTS:
            seat.ctrl_c_pressed = clock.running
        if callable(self._on_ctrl_c):
            self._on_ctrl_c(number, frame)


class _Router:
    """A standard stream that hands text to the agent whose clock is running, if there is one.

    That way no turn pays for swapping streams.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    @cached_property
    def buffer(self) -> _RouterBytes:
        return _RouterBytes(self)

    def write(self, text: str) -> int:
        for _, clock, write in _GUESTS:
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
