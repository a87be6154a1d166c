"""Linux: what an agent's process may touch. docs/sandbox.md says the same for users."""

import ctypes
import errno
import os
import resource
import signal
import sys
import sysconfig
from contextlib import suppress

import landlockpy
import seccompy
from landlockpy import AccessFS, Ruleset, Scope

from battlepy.common.paths import PACKAGE_FOLDER, is_within, package_folders
from battlepy.sandbox.process import Limits
from battlepy.sandbox.scratch import SCRATCH_BYTES
from battlepy.sandbox.syscalls import common_filter, signal_filter

MAX_OPEN_FILES = 64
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
_SYSTEM_FOLDERS = (
    "/usr/lib",
    "/usr/lib64",
    "/lib",
    "/lib64",
    "/usr/local/lib",
    "/usr/share/zoneinfo",
)
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/zero")


def die_with_parent() -> None:
    _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def _library_folders() -> list[str]:
    """Not all of `sys.path`: an editable install puts a whole project, and its data, there."""
    folders = {
        sysconfig.get_path("stdlib"),
        os.path.join(sys.base_prefix, "lib"),
        *package_folders(),
        *_SYSTEM_FOLDERS,
    }
    return list(filter(os.path.isdir, folders))


class Confiner:
    """Made once, before any fork, so that each child only has to apply it."""

    def __init__(self) -> None:
        self.why_unable: str | None = None
        libraries = _library_folders()
        sys.path[:] = [path for path in sys.path if any(is_within(path, lib) for lib in libraries)]
        self._grants = [
            *((folder, _READ) for folder in (*libraries, PACKAGE_FOLDER)),
            *((file, AccessFS.READ_FILE) for file in filter(os.path.exists, _SYSTEM_FILES)),
            (os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE),
        ]
        try:
            if not landlockpy.supported():
                self.why_unable = "this kernel has no Landlock"
            elif not seccompy.supported():
                self.why_unable = "this kernel has no seccomp"
            else:
                self._filter = common_filter()
                # Compiles the filter, and fills the binding's caches, before the first fork.
                assert self._filter.program
                Ruleset().close()
        except OSError as error:
            refused = error.errno in (errno.EPERM, errno.EACCES)
            self.why_unable = "this system refuses Landlock or seccomp" if refused else str(error)

    def confine(self, scratch: str, limits: Limits) -> None:
        """Cannot be undone."""
        if not self.why_unable:
            self._restrict_files(scratch, limits)
        ceilings = {
            resource.RLIMIT_AS: limits.memory_mib * 2**20,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        if not limits.has_terminal:
            # With --debug the agent's output may be a file of the user's, of any length.
            ceilings[resource.RLIMIT_FSIZE] = SCRATCH_BYTES
        for kind, limit in ceilings.items():
            # It fails only where the user's own limit is lower already.
            with suppress(ValueError):
                resource.setrlimit(kind, (limit, limit))
        if not self.why_unable:
            signal_filter(os.getpid()).load()
            self._filter.load()

    def _restrict_files(self, scratch: str, limits: Limits) -> None:
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as ruleset:
            for path, access in self._grants:
                ruleset.allow_path(path, access)
            ruleset.allow_path(scratch, _READ | _WRITE)
            # File by file, because a rule for a folder would take in its hidden files too.
            for path, access in (
                *((file, AccessFS.READ_FILE) for file in limits.readable),
                *((folder, AccessFS.READ_DIR) for folder in limits.listable),
            ):
                with suppress(OSError):
                    ruleset.allow_path(path, access)
            ruleset.restrict()
