"""Windows: a pipe whose reader hears Ctrl-C. A read from one made by `os.pipe` does not."""

import _winapi
import msvcrt
import os
import sys

assert sys.platform == "win32"

_BUFFER_BYTES = 2**16
_POLL_MILLISECONDS = 50


def new_pipe() -> tuple[int, int]:
    """As `os.pipe`, but only `read` below may read from it."""
    name = rf"\\.\pipe\battlepy-{os.urandom(16).hex()}"
    mode = _winapi.PIPE_ACCESS_INBOUND | _winapi.FILE_FLAG_OVERLAPPED
    handle = _winapi.CreateNamedPipe(
        name, mode, _winapi.PIPE_WAIT, 1, 0, _BUFFER_BYTES, 0, _winapi.NULL
    )
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT), os.open(name, os.O_WRONLY | os.O_BINARY)


def read(pipe: int, size: int, /) -> bytes:
    try:
        reading, _ = _winapi.ReadFile(msvcrt.get_osfhandle(pipe), size, overlapped=True)
        try:
            while _winapi.WaitForSingleObject(reading.event, _POLL_MILLISECONDS):
                pass  # Python runs its signal handlers here.
        except BaseException:
            reading.cancel()
            raise
        finally:
            reading.GetOverlappedResult(True)
    except BrokenPipeError:
        return b""
    return reading.getbuffer() or b""
