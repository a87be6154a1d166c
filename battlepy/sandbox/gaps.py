"""Linux: why agents cannot be confined on a machine, with what to do about it."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterable

import seccompy
from landlockpy import Ruleset

assert sys.platform == "linux"

_FIRST_KERNEL = 5, 13
_DIED = "a process dies here as soon as it is confined. Use another kernel or container runtime"
_IN_A_CONTAINER = "In a container, update its runtime or allow those calls in its seccomp profile"


def kernel_gap() -> str | None:
    try:
        Ruleset().close()
    except OSError as error:
        return _landlock_gap(error)
    try:
        return None if seccompy.supported() else "this kernel has no seccomp. Use one that has"
    except OSError:
        return f"this system refuses seccomp's system calls. {_IN_A_CONTAINER}"


def _landlock_gap(error: OSError) -> str:
    release = os.uname().release
    if error.errno == errno.EOPNOTSUPP:
        return "this kernel has Landlock turned off. Add landlock to its lsm= boot option"
    if tuple(map(int, re.findall(r"\d+", release)[:2])) < _FIRST_KERNEL:
        return f"Linux {release} has no Landlock. Use Linux 5.13 or later"
    if error.errno == errno.ENOSYS:
        return (
            "this kernel was built without Landlock, or a container hides its system calls. "
            f"Use a kernel with CONFIG_SECURITY_LANDLOCK. {_IN_A_CONTAINER}"
        )
    return f"this system refuses Landlock's system calls ({error.strerror}). {_IN_A_CONTAINER}"


def gap_in_trial(confine: Callable[[], None], needed: Iterable[str], temporary: str) -> str | None:
    """Confines a throwaway process, and sees what it can open.

    Some file systems accept Landlock's rules and then forget them, and so refuse everything.
    """
    ours, theirs = os.pipe()
    if not (pid := os.fork()):
        try:
            os.write(theirs, os.fsencode(_try(confine, needed, temporary) or ""))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(theirs)
    with open(ours, "rb") as answer:
        gap = os.fsdecode(answer.read())
    return _DIED if os.waitpid(pid, 0)[1] else gap or None


def _try(confine: Callable[[], None], needed: Iterable[str], temporary: str) -> str | None:
    try:
        confine()
    except OSError as error:
        return f"this system refused the confinement ({error.strerror}). {_IN_A_CONTAINER}"
    for folder in (*needed, temporary):
        if not _can_list(folder):
            way_out = "Keep Python and its packages in"
            if folder == temporary:
                folder, way_out = os.path.dirname(folder), "Set TMPDIR to"
            return (
                f"Landlock's rules do not hold in {folder}, as on a drive that is shared with "
                f"Windows or macOS. {way_out} a folder on Linux's own disk"
            )
    if _can_list("/"):
        return "this system accepts Landlock's rules but does not enforce them. Use another kernel"
    return None


def _can_list(folder: str) -> bool:
    try:
        os.scandir(folder).close()
    except PermissionError:
        return False
    return True
