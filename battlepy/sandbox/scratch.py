"""An agent's private scratch folder: the files that it is given, and the cap on what it adds."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from shutil import copyfile
from tempfile import TemporaryDirectory
from time import monotonic, thread_time

SCRATCH_PREFIX = "battlepy-agent-"
SCRATCH_BYTES = 64 * 2**20
SCRATCH_ENTRIES = 1000
LARGEST_COPY, MOST_COPIED = 4 * 2**20, 32 * 2**20
"""Bytes. Data beyond these is linked to instead, so that a start stays quick."""
_UNTOUCHED = 10**9
_REST_PER_SECOND_MEASURING = 20
SCRATCH_FULL = (
    f"its scratch folder passed {SCRATCH_BYTES // 2**20} MiB or {SCRATCH_ENTRIES:,} files"
)


def new_scratch(parent: str | None = None) -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=parent, ignore_cleanup_errors=True)


class Scratch:
    """The engine's view of one. Fill it before the agent runs."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._given = [folder]
        """The folders and copies that it starts with."""
        self._links: set[str] = set()
        self._given_bytes = 0
        self._next_measure = 0.0

    def fill(self, folders: Iterable[str], files: Mapping[str, str], *, may_link: bool) -> None:
        """`files` gives each new path's source. Link only where the agent cannot write through."""
        made = {self._folder}
        for folder in {*folders, *map(os.path.dirname, files)}:
            while folder not in made:
                made.add(folder)
                folder = os.path.dirname(folder)
        self._given = sorted(made)
        for folder in self._given[1:]:
            os.mkdir(folder)
        sizes = {path: os.path.getsize(source) for path, source in files.items()}
        for path in sorted(files, key=sizes.__getitem__):
            is_large = sizes[path] > min(LARGEST_COPY, MOST_COPIED - self._given_bytes)
            if may_link and is_large and not path.endswith(".py"):
                os.symlink(files[path], path)
                self._links.add(path)
            else:
                copyfile(files[path], path)
                self._given.append(path)
                self._given_bytes += sizes[path]
        # Most agents never write, and a look at these times shows it. They cannot set them back.
        for path in self._given:
            os.utime(path, (_UNTOUCHED, _UNTOUCHED))

    def is_full(self, pid: int) -> bool:
        """Ask as often as you like: it spends only a small share of the time measuring."""
        if monotonic() < self._next_measure:
            return False
        start = thread_time()
        is_full = self._is_touched() and self._is_over_cap(pid)
        self._next_measure = monotonic() + (thread_time() - start) * _REST_PER_SECOND_MEASURING
        return is_full

    def written(self) -> list[str]:
        """The files that the agent has made or changed."""
        paths = []
        with suppress(OSError):
            entries = _entries_below(self._folder) if self._is_touched() else ()
            for entry in islice(entries, self._most_entries):
                if entry.is_file(follow_symlinks=False) and entry.stat().st_mtime != _UNTOUCHED:
                    paths.append(entry.path)
        return sorted(paths)

    @property
    def _most_entries(self) -> int:
        return len(self._given) - 1 + len(self._links) + SCRATCH_ENTRIES

    def _is_touched(self) -> bool:
        try:
            return any(os.lstat(path).st_mtime != _UNTOUCHED for path in self._given)
        except OSError:
            return True

    def _is_over_cap(self, pid: int) -> bool:
        """Counts files that the process has deleted but holds on to, as well as those in view."""
        sizes: dict[int, int] = {}
        try:
            for count, entry in enumerate(_entries_below(self._folder), 1):
                if count > self._most_entries:
                    return True
                # Windows refuses a file that is being deleted, and lists an open one's old size.
                with suppress(FileNotFoundError, PermissionError):
                    if entry.is_file(follow_symlinks=False):
                        status = os.lstat(entry)
                        sizes[status.st_ino] = status.st_size
        except FileNotFoundError, NotADirectoryError:
            pass
        except OSError:
            # A subfolder that we cannot look into could hold anything.
            return True
        with suppress(OSError):
            _add_deleted(sizes, self._folder, pid)
        return sum(sizes.values()) - self._given_bytes > SCRATCH_BYTES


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
