"""Linux: the system calls that an agent may make. Any other fails with a `PermissionError`."""

import ctypes
import errno
import fcntl
import mmap
import os
import signal
import socket
import struct
import sys
import termios
from contextlib import suppress

from seccompy import Action, CmpOp, Filter, syscall_nr

from battlepy.sandbox.process import Role

assert sys.platform == "linux"

OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM)
"""How users and the system end a process. No confined agent can send one."""
_SIGNALLING = {"kill": 1, "tkill": 1, "tgkill": 2}
"""Which argument of each is the signal."""
_ALLOWED = (
    # Descriptors that it holds.
    *("read", "write", "readv", "writev", "pread64", "pwrite64", "lseek", "close", "close_range"),
    *("dup", "dup2", "dup3", "pipe", "pipe2", "fsync", "fdatasync", "ftruncate", "flock"),
    *("poll", "ppoll", "select", "pselect6", "epoll_create1", "epoll_ctl", "epoll_wait"),
    *("epoll_pwait", "getdents64", "fadvise64", "sendfile", "getsockname", "sendto", "recvfrom"),
    # Paths. Landlock decides which, except that any path can be looked at with stat.
    *("stat", "lstat", "fstat", "newfstatat", "statx", "access", "faccessat", "faccessat2"),
    *("readlink", "readlinkat", "getcwd", "chdir", "fchdir", "mkdir", "mkdirat", "rmdir"),
    *("unlink", "unlinkat", "rename", "renameat", "renameat2"),
    # Its own memory.
    *("brk", "mmap", "munmap", "mremap", "mprotect", "msync", "futex", "mbind", "get_mempolicy"),
    # Time.
    *("clock_gettime", "clock_getres", "gettimeofday", "time", "times", "getrusage"),
    *("nanosleep", "clock_nanosleep", "pause", "alarm", "setitimer", "getitimer"),
    # Its own signals.
    *("rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "rt_sigpending", "rt_sigsuspend"),
    *("rt_sigtimedwait", "sigaltstack", "restart_syscall"),
    # Facts about itself and the machine.
    *("getpid", "getppid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getrlimit"),
    *("uname", "sysinfo", "getrandom", "getcpu", "sched_getaffinity", "sched_yield"),
    *("exit", "exit_group"),
)
_FOR_RUNTIMES = (
    *("execve", "arch_prctl", "set_tid_address", "set_robust_list", "rseq", "membarrier"),
    *("eventfd2", "epoll_pwait2", "timerfd_create", "timerfd_settime", "preadv", "pwritev"),
    *("sched_getparam", "sched_getscheduler", "sched_get_priority_min", "sched_get_priority_max"),
)
_FOR_TOOLS = ("fork", "vfork", "wait4", "waitid", "umask")
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_CLONE_FILES, _CLONE_THREAD, _NEW_NAMESPACES = 0x400, 0x10000, 0x7E020000
_UNSHARE = 2
# Not F_SETOWN, which has the kernel signal another process, nor TIOCSTI, which types at a terminal.
_FCNTL = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL),
    *(fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
)
_NO_ACCESS = os.O_WRONLY | os.O_RDWR
"""Both bits ask for neither right. This is not `O_ACCMODE`, to which musl adds `O_PATH`."""
_SOCKET_TYPE_BITS = 0xF
_TCGETS2 = 0x802C542A
_IOCTL = (
    *(termios.TCGETS, _TCGETS2, termios.TIOCGWINSZ),
    *(termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO),
)
_MADVISE_LAST_HARMLESS = 25
_OWN_PID = 0x7B5A3C1D
"""Stands for the process's own number. No real one is so high."""
_WORD, _INSTRUCTION_BYTES = struct.Struct("=I"), 8
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2
_PRCTL = ctypes.CDLL(None, use_errno=True).prctl


class _Program(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _knows(name: str) -> bool:
    """Arm has fewer calls than x86."""
    with suppress(ValueError, KeyError):
        return syscall_nr(name) >= 0
    return False


def compile_filter(role: Role) -> bytes:
    """For `load_filter`, in any process that is forked from this one."""
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    if role is not Role.PYTHON:
        _allow_runtime(rules)
    if role is Role.TOOL:
        _allow_processes(rules)
    # Such pages can be kept without being mapped, and then no figure of the process shows them.
    shared = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    rules.errno("mmap", errno.EPERM, args=[(3, CmpOp.MASKED_EQ, shared, shared)])
    for name in filter(_knows, _ALLOWED):
        rules.allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        if _knows(name):
            # Landlock before Linux 6.2 lets a file that is only readable be emptied this way.
            truncating = (flags, CmpOp.MASKED_EQ, os.O_TRUNC, os.O_TRUNC | _NO_ACCESS)
            rules.errno(name, errno.EACCES, args=[truncating])
            no_access = (flags, CmpOp.MASKED_EQ, _NO_ACCESS, _NO_ACCESS)
            rules.errno(name, errno.EACCES, args=[no_access])
            # A file that never has a name would leave the scratch folder looking untouched.
            nameless = (flags, CmpOp.MASKED_EQ, os.O_TMPFILE, os.O_TMPFILE)
            rules.errno(name, errno.EOPNOTSUPP, args=[nameless])
            rules.allow(name)
    for command in _FCNTL:
        rules.allow("fcntl", args={1: command})
    for request in _IOCTL:
        rules.allow("ioctl", args={1: request})
    # For asyncio. The ends of a stream reach only each other, but a datagram can go to any name.
    stream = (1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, _SOCKET_TYPE_BITS)
    rules.allow("socketpair", args=[(0, CmpOp.EQ, socket.AF_UNIX), stream])
    rules.allow("madvise", args=[(2, CmpOp.LE, _MADVISE_LAST_HARMLESS)])
    # Reading its own limits, and no setting: root could raise them.
    rules.allow("prlimit64", args={0: 0, 2: 0})
    # Landlock limits signals only from Linux 6.12, so this does it for every kernel.
    for name, argument in _SIGNALLING.items():
        rules.errno(name, errno.EPERM, args=[(0, CmpOp.NE, _OWN_PID)])
        # It dies of SIGSYS instead, or it could pass its death off as the machine's doing.
        for number in OUTSIDE_SIGNALS:
            rules.kill(name, args=[(argument, CmpOp.MASKED_EQ, number, 2**32 - 1)])
        rules.allow(name)
    return rules.program


def _allow_runtime(rules: Filter) -> None:
    """Comes first, since the first rule that fits a call decides."""
    for name in filter(_knows, _FOR_RUNTIMES):
        rules.allow(name)
    # A filter cannot see the flags of clone3. Told that there is none, the C library uses clone.
    rules.errno("clone3", errno.ENOSYS)
    # A thread with descriptors of its own could hide a deleted file from the scratch folder's cap.
    thread = _CLONE_THREAD | _CLONE_FILES
    rules.allow("clone", args=[(0, CmpOp.MASKED_EQ, thread, thread | _NEW_NAMESPACES)])
    rules.errno("close_range", errno.EINVAL, args=[(2, CmpOp.MASKED_EQ, _UNSHARE, _UNSHARE)])
    rules.allow("fcntl", args=[(1, CmpOp.EQ, fcntl.F_SETFL), (2, CmpOp.MASKED_EQ, 0, os.O_ASYNC)])
    rules.allow("ioctl", args={1: termios.FIONREAD})
    for option in (_PR_SET_NAME, _PR_GET_NAME):
        rules.allow("prctl", args={0: option})


def _allow_processes(rules: Filter) -> None:
    """They cannot leave the process group, by which they are metered and ended."""
    for name in filter(_knows, _FOR_TOOLS):
        rules.allow(name)
    rules.allow("clone", args=[(0, CmpOp.MASKED_EQ, 0, _NEW_NAMESPACES)])
    # By this, Rust hears whether the linker has started.
    packets = (1, CmpOp.MASKED_EQ, socket.SOCK_SEQPACKET, _SOCKET_TYPE_BITS)
    rules.allow("socketpair", args=[(0, CmpOp.EQ, socket.AF_UNIX), packets])


def load_filter(program: bytes) -> None:
    """Call it after Landlock, which gives up new privileges as seccomp requires."""
    # Writing the process's number into the program saves each start a millisecond of compiling.
    own = program.replace(_WORD.pack(_OWN_PID), _WORD.pack(os.getpid()))
    argument = _Program(len(own) // _INSTRUCTION_BYTES, own)
    if _PRCTL(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), ctypes.byref(argument), 0, 0):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
