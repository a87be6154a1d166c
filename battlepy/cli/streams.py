"""Keeping a command going when its standard streams are closed or shared with an agent."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

_PROCESS_ESCAPE_CODES = 0x1 | 0x4
"""ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING."""


def prepare_streams() -> None:
    # Otherwise the next file or pipe would take a closed stream's number, and its text.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode)  # noqa: SIM115 (it stays open for good)
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # An agent's name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.stderr = _Optional(sys.stderr)
    _allow_escape_codes()


def _allow_escape_codes() -> None:
    """Windows' classic console shows them as text until it is told otherwise."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_uint32()
        for descriptor in (1, 2):
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
            if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
                kernel.SetConsoleMode(handle, mode.value | _PROCESS_ESCAPE_CODES)


class _Optional:
    """If this stream is full or nobody reads it, its text is dropped and the run goes on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with self._dropped_on_error():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._dropped_on_error():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _dropped_on_error(self) -> Iterator[None]:
        try:
            yield
        except OSError:
            # What is still in the buffer would fail again when Python exits.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def stdout_kept_clean() -> Iterator[None]:
    """Sends to standard error whatever a trusted agent writes, even from C or to the descriptor."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        _Optional(sys.stdout).flush()
        os.dup2(kept, 1)
        os.close(kept)
