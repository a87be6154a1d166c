"""Temporary folders for frozen entries, which go when their entry does, even after `kill -9`."""

import os
import weakref

from battlepy.common.temporary import temporary_folder


class FrozenFolder:
    def __init__(self) -> None:
        from tempfile import mkdtemp

        self.path = mkdtemp(dir=temporary_folder())
        # Not part of its state, so a copy that is sent to a worker removes nothing.
        weakref.finalize(self, _remove, self.path, os.getpid())


def _remove(folder: str, owner: int) -> None:
    from shutil import rmtree

    if os.getpid() == owner:
        rmtree(folder, ignore_errors=True)
