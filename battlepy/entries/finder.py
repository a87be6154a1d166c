"""Which file a module name means to one agent.

Loading and the list of an agent's files both ask here, so they cannot disagree.
"""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from typing import NamedTuple

from battlepy.common.paths import PACKAGE_FOLDER, is_within, package_folders
from battlepy.entries.bundled import SAMPLES_FOLDER, is_bundled

ALWAYS_OURS = frozenset({"battlepy", "battlePy", "random", *sys.builtin_module_names})


class Found(NamedTuple):
    file: str | None
    """`None` for a folder with no `__init__.py`."""
    folders: tuple[str, ...] = ()
    """Where its submodules are, if it is a package."""


def is_installed(name: str) -> bool:
    if name in sys.stdlib_module_names:
        return True
    return PathFinder.find_spec(name, package_folders()) is not None


@dataclass(frozen=True)
class Finder:
    roots: tuple[str, ...]
    """Where top-level names are looked up, in order. The first holds the agent."""
    root_folder: str | None = None
    """For an entry that is a folder: nothing outside it is the agent's."""
    rivals: tuple[str, ...] = ()
    """Other entries' folders beside this agent, which are never its own."""
    listed: frozenset[str] = frozenset()
    """In a folder of entries: the only files outside `root_folder` that are the agent's."""
    among_strangers: bool = False
    """Whether a neighbour's `math.py` must not stand in for the real one."""

    def moved(self, paths: Mapping[str, str]) -> Finder:
        """For a copy that holds nothing but the agent's files. `paths` maps old folders to new."""
        root_folder = self.root_folder and paths[self.root_folder]
        roots = tuple(paths[root] for root in self.roots)
        listed = frozenset(paths[file] for file in self.listed)
        return Finder(roots, root_folder, listed=listed, among_strangers=self.among_strangers)

    def owns(self, path: str) -> bool:
        """Whether this path could be the agent's."""
        if is_bundled(path):
            return True
        homes = (self.root_folder,) if self.root_folder else () if self.listed else self.roots
        real = os.path.realpath(path)
        if real in self.listed or any(is_within(file, real) for file in self.listed):
            return any(is_within(real, root) for root in self.roots)
        return (
            any(is_within(real, home) and "." not in _initials(real, home) for home in homes)
            and not any(is_within(real, rival) for rival in self.rivals)
            and not is_within(real, PACKAGE_FOLDER)
        )

    def find(self, name: str, more_roots: Iterable[str] = ()) -> Found | None:
        """The agent's own module of this dotted name, or `None` if it has none."""
        parent, _, last = name.rpartition(".")
        if parent:
            package = self.find(parent, more_roots)
            return self._find_in(package.folders, last) if package else None
        if name in ALWAYS_OURS:
            return None
        found = self._find_in((*more_roots, *self.roots), name)
        if name == "samples":
            own = found or Found(None)
            return Found(own.file, tuple(dict.fromkeys((*own.folders, SAMPLES_FOLDER))))
        if found and (self.among_strangers or not found.file) and is_installed(name):
            return None
        return found

    def _find_in(self, folders: Iterable[str], name: str) -> Found | None:
        plain_folders = []
        for folder in folders:
            base = os.path.join(folder, name)
            package_file = f"{base}{os.sep}__init__.py"
            is_folder = _is_named(base) and os.path.isdir(base)
            if is_folder and os.path.isfile(package_file) and self.owns(package_file):
                return Found(package_file, (base,))
            for file in (base + ending for ending in (*EXTENSION_SUFFIXES, ".py")):
                if _is_named(file) and os.path.isfile(file) and self.owns(file):
                    return Found(file)
            if is_folder and (self.owns(base) or is_within(self.root_folder or "", base)):
                plain_folders.append(base)
        return Found(None, tuple(plain_folders)) if plain_folders else None


def _is_named(path: str) -> bool:
    """Whether it exists, spelt just so. Python asks the same where a file system ignores case."""
    if not os.access(path, os.F_OK):
        return False
    folder, name = os.path.split(path)
    if not (
        os.access(os.path.join(folder, name.swapcase()), os.F_OK) and os.access(folder, os.R_OK)
    ):
        return True
    return name in os.listdir(folder)


def _initials(path: str, home: str) -> list[str]:
    return [part[:1] for part in path.removeprefix(home).split(os.sep)]


def absolute_name(name: str, package: str, level: int) -> str:
    """Resolves a relative import. An agent's own folder counts as a package, whose name is ''."""
    if not level:
        return name
    parts = package.split(".") if package else []
    if level - 1 > len(parts):
        raise ImportError("attempted relative import beyond the agent's own folder")
    return ".".join(filter(None, [*parts[: len(parts) - level + 1], name]))
