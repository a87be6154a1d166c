"""Temporary folders for frozen entries, which go when their entry does, even after `kill -9`."""

import atexit
import os
import sys
import weakref
from functools import cache

_CLEANER = "import sys; sys.stdin.read(); import shutil; shutil.rmtree(sys.argv[1], True)"


class FrozenFolder:
    def __init__(self) -> None:
        from tempfile import mkdtemp

        self.path = mkdtemp(dir=_parent_folder(os.getpid()))
        # Not part of its state, so a copy that is sent to a worker removes nothing.
        weakref.finalize(self, _remove, self.path, os.getpid())


def _remove(folder: str, owner: int) -> None:
    from shutil import rmtree

    if os.getpid() == owner:
        rmtree(folder, ignore_errors=True)


@cache
def _parent_folder(owner: int) -> str:
    """A small process waits for the owner to die, and then removes it."""
    import subprocess
    from tempfile import mkdtemp

    folder = os.path.realpath(mkdtemp(prefix="battlepy-entries-"))
    cleaner = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _CLEANER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

    @atexit.register
    def remove_now() -> None:
        if os.getpid() == owner:
            _remove(folder, owner)
            with cleaner:
                cleaner.kill()

    return folder
