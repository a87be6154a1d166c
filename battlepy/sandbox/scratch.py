"""An agent's private scratch folder, and the cap on its size."""

import os
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryDirectory

SCRATCH_PREFIX = "battlepy-agent-"
SCRATCH_BYTES = 64 * 2**20
SCRATCH_ENTRIES = 1000
_UNTOUCHED = 10**9
SCRATCH_FULL = (
    f"its scratch folder passed {SCRATCH_BYTES // 2**20} MiB or {SCRATCH_ENTRIES:,} files"
)


def new_scratch(parent: str | None = None) -> TemporaryDirectory[str]:
    scratch = TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=parent, ignore_cleanup_errors=True)
    # Most agents never write, and one look at this time shows it. They cannot set it back.
    os.utime(scratch.name, (_UNTOUCHED, _UNTOUCHED))
    return scratch


def is_full(folder: str, pid: int) -> bool:
    """Counts files that the process has deleted but holds on to, as well as those in view."""
    sizes: dict[int, int] = {}
    try:
        if os.stat(folder).st_mtime == _UNTOUCHED:
            return False
        for count, entry in enumerate(_entries_below(folder), 1):
            if count > SCRATCH_ENTRIES:
                return True
            with suppress(FileNotFoundError):
                sizes[entry.inode()] = entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError, NotADirectoryError:
        pass
    except OSError:
        # A subfolder that we cannot look into could hold anything.
        return True
    with suppress(OSError):
        _add_deleted(sizes, folder, pid)
    return sum(sizes.values()) > SCRATCH_BYTES


def _entries_below(folder: str) -> Iterator[os.DirEntry[str]]:
    waiting = [folder]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def _add_deleted(sizes: dict[int, int], folder: str, pid: int) -> None:
    with os.scandir(f"/proc/{pid}/fd") as descriptors:
        for descriptor in descriptors:
            with suppress(FileNotFoundError):
                if os.readlink(descriptor).startswith(folder):
                    status = os.stat(descriptor)
                    sizes[status.st_ino] = status.st_size
    # A memory map alone can hold one too. Its size is hidden then, so a few are too many.
    with open(f"/proc/{pid}/maps", "rb") as maps:
        for line in maps:
            if line.endswith(b"(deleted)\n") and os.fsencode(folder) in line:
                sizes.setdefault(int(line.split()[4]), SCRATCH_BYTES // 2)
