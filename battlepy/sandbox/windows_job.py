"""Windows: a job object, which is a group of processes with common limits."""

import _winapi
import ctypes
import sys
from ctypes import c_int64, c_size_t, c_uint32, c_uint64
from ctypes.wintypes import HANDLE

assert sys.platform == "win32"

_KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
_KERNEL.CreateJobObjectW.restype = HANDLE
_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_JOB_MEMORY, _DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x200, 0x400, 0x2000
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA = 0x1, 0x100


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("priorities", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("job_memory", c_size_t),
        ("peak_memory", c_size_t * 2),
    )


class JobObject:
    """Its processes and their children end when it is closed, as it is when its maker dies."""

    def __init__(self, memory_bytes: int = 0) -> None:
        self._handle = _checked(_KERNEL.CreateJobObjectW(None, None))
        # A crash must end the process, not open a dialog.
        flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
        limits = _Limits(flags=flags | (_LIMIT_JOB_MEMORY if memory_bytes else 0))
        limits.job_memory = min(memory_bytes, sys.maxsize)
        information = _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        _checked(_KERNEL.SetInformationJobObject(HANDLE(self._handle), *information))

    def add(self, pid: int) -> None:
        process = _winapi.OpenProcess(_PROCESS_TERMINATE | _PROCESS_SET_QUOTA, False, pid)
        try:
            _checked(_KERNEL.AssignProcessToJobObject(HANDLE(self._handle), HANDLE(process)))
        finally:
            _winapi.CloseHandle(process)

    def kill(self) -> None:
        _KERNEL.TerminateJobObject(HANDLE(self._handle), 1)

    def close(self) -> None:
        _winapi.CloseHandle(self._handle)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
