"""An agent's files: what the sandbox lets it read, what tells that it changed, and what travels."""

import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, islice, product

from battlepy.common.errors import LoadError
from battlepy.common.paths import is_within
from battlepy.entries.bundled import SAMPLES_FOLDER, is_bundled
from battlepy.entries.clutter import is_clutter, is_clutter_name
from battlepy.entries.file_names import could_name_file, paths_matching
from battlepy.entries.finder import Finder, Found, absolute_name
from battlepy.entries.pickles import pickled_modules
from battlepy.entries.scan import Scan, scan
from battlepy.entries.source import FileSource, PythonSource, Source

MAX_FILES = 10_000
MAX_BYTES = 2**30
RESULTS_APPLICATION_ID = int.from_bytes(b"BtPy")
"""Marks a SQLite file as a results file. Those hold the seed, so they are never an agent's."""
_SQLITE_COMPANIONS = ("-journal", "-wal", "-shm")


def list_files(source: PythonSource, label: str) -> tuple[str, ...]:
    """`label` is what an error calls the agent."""
    path, module, finder = source.path, source.module, source.finder
    argstring = source.argstring or ""
    arguments = {argstring, *re.split(r"[\s=,]+", argstring)}
    files = {path, *finder.listed}
    if finder.root_folder:
        files.update(_limited(files_below(finder.root_folder, finder), label))
    takes_data = not (finder.root_folder or finder.listed)
    waiting = [(file, _package_of(file, finder)) for file in files if file.endswith(".py")]
    waiting.append((path, module if is_package_file(path) else module.rpartition(".")[0]))
    find = cache(finder.find)
    waiting += _modules_named(module, find)
    seen = set()
    while waiting:
        file, package = item = waiting.pop()
        if item in seen:
            continue
        seen.add(item)
        files.add(file)
        if not (file == path or file.lower().endswith(".py")):
            continue
        found = scan(file)
        for name, level in found.imports:
            with suppress(ImportError):
                waiting += _modules_named(absolute_name(name, package, level), find)
        if takes_data and not is_bundled(file):
            folders = {os.path.dirname(file), os.path.dirname(path)}
            texts = found.strings | arguments
            named = (data for text in texts for data in _data_named(text, folders, finder))
            for data in (
                set(_limited(chain(named, _data_like(found, folders, finder)), label)) - files
            ):
                files.add(data)
                for name in pickled_modules(data):
                    waiting += _modules_named(name, find)
    require_small(files, label)
    return tuple(sorted(files))


def empty_folders(source: FileSource) -> tuple[str, ...]:
    """Those that hold none of its files, such as logs/, by their paths from its home."""
    finder, home = source.finder, source.home
    tops = [home] if finder.root_folder else []
    if not (finder.root_folder or finder.listed):
        texts = (
            text for file in source.files if file.endswith(".py") for text in scan(file).strings
        )
        names = {
            re.split(r"[/\\]", text.lstrip("./\\"))[0] for text in filter(could_name_file, texts)
        }
        tops = [os.path.join(home, name) for name in sorted(names) if name]
    found = (
        os.path.relpath(parent, home).replace(os.sep, "/")
        for top in tops
        if os.path.isdir(top) and finder.owns(top) and (top == home or not is_clutter(top))
        for parent, subfolders, names in _walk(top)
        if parent != home
        and not subfolders
        and not any(_is_own_file(os.path.join(parent, n), finder) for n in names)
    )
    return tuple(islice(found, MAX_FILES))


def own_files(folder: str, label: str = "") -> list[str]:
    """All that an entry in this folder would get."""
    return _limited(files_below(folder, Finder((folder,))), label)


def require_small(files: Collection[str], label: str) -> None:
    if len(files) > MAX_FILES or sum(map(os.path.getsize, files)) > MAX_BYTES:
        raise _too_large(label)


def fingerprint(source: Source) -> str:
    """Changes when any of the agent's files does, and not when they all move together."""
    if not isinstance(source, FileSource):
        return ""
    digest = hashlib.sha256()
    for file in source.files:
        home = SAMPLES_FOLDER if is_bundled(file) else os.path.dirname(source.path)
        digest.update(os.fsencode(os.path.relpath(file, home).replace(os.sep, "/")) + b"\0")
        with suppress(OSError), open(file, "rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def is_package_file(path: str) -> bool:
    return os.path.basename(path) == "__init__.py"


def files_below(folder: str, finder: Finder) -> Iterator[str]:
    for parent, _, names in _walk(folder):
        paths = (os.path.join(parent, name) for name in names)
        yield from (path for path in paths if _is_own_file(path, finder))


def _walk(folder: str) -> Iterator[tuple[str, list[str], list[str]]]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not is_clutter(os.path.join(parent, name))]
        yield parent, subfolders, names


def _is_own_file(path: str, finder: Finder) -> bool:
    return (
        os.path.isfile(path)
        and not is_clutter_name(os.path.basename(path))
        and finder.owns(path)
        and not is_results(path)
    )


def is_results(path: str) -> bool:
    if path.endswith(_SQLITE_COMPANIONS):
        return True
    try:
        with open(path, "rb") as file:
            header = file.read(72)
    except OSError:
        return False
    return header.startswith(b"SQLite") and int.from_bytes(header[68:]) == RESULTS_APPLICATION_ID


def _package_of(file: str, finder: Finder) -> str:
    folder = os.path.dirname(file)
    return folder.removeprefix(finder.roots[0]).strip(os.sep).replace(os.sep, ".")


def _modules_named(name: str, find: Callable[[str], Found | None]) -> Iterator[tuple[str, str]]:
    """The file and package of each module that `import a.b.c` runs."""
    for module in accumulate(name.split("."), lambda parent, child: f"{parent}.{child}"):
        if not module.rpartition(".")[2].isidentifier() or not (found := find(module)):
            return
        if found.file:
            yield found.file, module if found.folders else module.rpartition(".")[0]


def _data_named(text: str, folders: set[str], finder: Finder) -> Iterator[str]:
    if not could_name_file(text):
        return
    # Without its first slash too, as in `HERE + "/weights.json"`.
    for folder, name in product(folders, {text, text.lstrip("/\\")}):
        path = os.path.normpath(os.path.join(folder, name))
        if not os.path.exists(path) or not is_within(real := os.path.realpath(path), folder):
            continue
        if os.path.isdir(path) and real != folder and not is_clutter(path):
            yield from files_below(path, finder)
        elif _is_own_file(path, finder):
            yield path


def _data_like(found: Scan, folders: set[str], finder: Finder) -> Iterator[str]:
    for folder, pattern in product(folders, found.patterns):
        for path in paths_matching(pattern, folder):
            if is_within(path, folder) and _is_own_file(path, finder):
                yield path


def _limited(files: Iterator[str], label: str) -> list[str]:
    taken = list(islice(files, MAX_FILES + 1))
    if len(taken) > MAX_FILES:
        raise _too_large(label)
    return taken


def _too_large(label: str) -> LoadError:
    return LoadError(
        f"{label.rstrip('/') or 'the entry'} comes with over {MAX_FILES:,} files or "
        f"{MAX_BYTES // 2**30} GiB. Give it a folder of its own, with only what it needs."
    )
