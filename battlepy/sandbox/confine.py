"""Linux: what an agent's process may touch. docs/sandbox.md says the same for users."""

# ruff: noqa: E402 (type checks for another system stop at the assert)
import ctypes
import os
import resource
import signal
import sys
from contextlib import suppress
from functools import partial

assert sys.platform == "linux"

from landlockpy import AccessFS, Ruleset, Scope

from battlepy.common.paths import is_within
from battlepy.sandbox.editable import EditablePackages
from battlepy.sandbox.gaps import gap_in_trial, kernel_gap
from battlepy.sandbox.process import Limits, Role
from battlepy.sandbox.readable import python_folders, readable_paths
from battlepy.sandbox.scratch import SCRATCH_BYTES, new_scratch
from battlepy.sandbox.syscalls import compile_filter, load_filter

MAX_OPEN_FILES = 64
_MAPPED_MIB = 8192
"""Libraries map far more than they use: PyTorch over 4 GiB, for a tenth of that."""
_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE = (
    AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)


def die_with_parent() -> None:
    _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


class Confiner:
    """Made once, before any fork, so that each child only has to apply it."""

    def __init__(self, temporary_folder: str) -> None:
        editable = EditablePackages()
        readable = readable_paths(list(editable.paths()))
        sys.meta_path.append(editable)
        sys.path[:] = [
            path
            for path in sys.path
            if any(is_within(os.path.realpath(path), folder) for folder in readable)
        ]
        self._grants = [_read_grant(path) for path in readable]
        self._grants.append((os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE))
        self.why_unable = kernel_gap()
        if not self.why_unable:
            self._filter = compile_filter(Role.PYTHON)
            with new_scratch(temporary_folder) as scratch:
                trial = partial(self._restrict, scratch, Limits((), (), 0, False))
                self.why_unable = gap_in_trial(trial, python_folders(), scratch)

    def confine(self, scratch: str, limits: Limits) -> None:
        """Cannot be undone."""
        ceilings = {resource.RLIMIT_CORE: 0}
        if limits.role is Role.PYTHON:
            # Only a backstop: the engine watches the memory that is really used.
            ceilings[resource.RLIMIT_AS] = (limits.memory_mib + _MAPPED_MIB) * 2**20
        if limits.role is not Role.TOOL:
            ceilings[resource.RLIMIT_NOFILE] = MAX_OPEN_FILES
        if not limits.has_terminal:
            # With --debug the agent's output may be a file of the user's, of any length.
            ceilings[resource.RLIMIT_FSIZE] = SCRATCH_BYTES
        for kind, limit in ceilings.items():
            # It fails only where the user's own limit is lower already.
            with suppress(ValueError):
                resource.setrlimit(kind, (limit, limit))
        if not self.why_unable:
            self._restrict(scratch, limits)

    def _restrict(self, scratch: str, limits: Limits) -> None:
        grants, syscalls = self._grants, self._filter
        if limits.role is not Role.PYTHON:
            # The loader of shared libraries is run as well, and lies among them.
            grants = [*grants, *map(_read_grant, limits.runnable)]
            grants = [(path, access | AccessFS.EXECUTE) for path, access in grants]
            # No other folder of /proc: the engine's command line can hold the seed.
            grants.append((f"/proc/{os.getpid()}", _READ))
            syscalls = compile_filter(limits.role)
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as ruleset:
            ruleset.allow_path(scratch, _READ | _WRITE)
            for path, access in (
                *grants,
                *((file, AccessFS.READ_FILE) for file in limits.readable),
                *((folder, AccessFS.READ_DIR) for folder in limits.listable),
            ):
                # A library may have been removed since the list was made.
                with suppress(FileNotFoundError, PermissionError):
                    ruleset.allow_path(path, access)
            ruleset.restrict()
        load_filter(syscalls)


def _read_grant(path: str) -> tuple[str, AccessFS]:
    return path, _READ if os.path.isdir(path) else AccessFS.READ_FILE
