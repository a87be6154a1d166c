"""A plain description of where an agent is, which can travel to another process."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple
from unicodedata import normalize

from battlepy.common.paths import is_within
from battlepy.entries.finder import Finder
from battlepy.entries.frozen_folder import FrozenFolder

type Stamp = tuple[int, int] | None
"""A file's size and time, or `None` if it is gone."""


class Person(NamedTuple):
    """Who handed an entry in, as a course's export has it. It is never published."""

    name: str
    number: str


class SeatKind(Enum):
    """How the referee reaches an agent. Each kind of source names its own."""

    TRUSTED = auto()
    SANDBOXED = auto()
    REMOTE = auto()


@dataclass(frozen=True)
class FileSource:
    """An agent in files, in any language."""

    spec: str
    """As the user gave it, argstring included."""
    argstring: str | None
    path: str
    """The file that plays."""
    finder: Finder
    bundled: bool = False
    """Whether it is one of our own samples, which need no sandbox."""
    files: tuple[str, ...] = field(default=(), repr=False)
    """All that the agent consists of, as `files.py` defines it."""
    id: str = ""
    """What its seeds and results go by. By default, the last part of its spec."""
    file: str = ""
    """The file that plays, as its author knows it. By default, its path from `home`."""
    workdir: str = ""
    """Where its relative paths start, as a path from `home`."""
    default_name: str = ""
    """What results call it if it gives no name: its folder's or file's name."""
    fingerprint: str = ""
    """Set by `freeze`, as are the fields below."""
    original: str = ""
    """The folder that `home` is a copy of, or `home` itself if it plays where it lies."""
    empty_folders: tuple[str, ...] = field(default=(), repr=False)
    """From `home`. A working copy has them too, since the agent may write there."""
    stamps: tuple[tuple[str, Stamp], ...] = field(default=(), repr=False)
    """For each file of code that was not copied."""
    copy: FrozenFolder | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not self.id:
            tail = f" {self.argstring}" if self.argstring else ""
            name = os.path.basename(os.path.abspath(self.spec.removesuffix(tail)))
            object.__setattr__(self, "id", normalize("NFC", name) + tail)
        if not self.file:
            file = os.path.relpath(self.path, self.home).replace(os.sep, "/")
            object.__setattr__(self, "file", file)

    def seat_kind(self, trust: bool) -> SeatKind:
        return SeatKind.SANDBOXED

    @property
    def home(self) -> str:
        """The folder that holds the agent."""
        return self.finder.root_folder or os.path.dirname(self.path)

    @property
    def start_folder(self) -> str:
        """Its current folder when it starts."""
        return os.path.normpath(os.path.join(self.home, self.workdir))

    def takes_in(self, path: str) -> bool:
        """Whether a file at this real path is, or would be, one of the agent's."""
        with suppress(ValueError):  # another drive
            if self.original:
                path = os.path.normpath(
                    os.path.join(self.home, os.path.relpath(path, self.original))
                )
        root_folder = self.finder.root_folder
        return path in self.files or bool(root_folder and is_within(path, root_folder))


@dataclass(frozen=True, kw_only=True)
class PythonSource(FileSource):
    module: str

    def seat_kind(self, trust: bool) -> SeatKind:
        return SeatKind.TRUSTED if trust or self.bundled else SeatKind.SANDBOXED


@dataclass(frozen=True)
class _WithoutFiles:
    spec: str
    file = fingerprint = original = ""

    @property
    def id(self) -> str:
        return self.spec


@dataclass(frozen=True)
class ClassSource(_WithoutFiles):
    """An agent given to the Python API as a class."""

    agent_class: type
    argstring: str | None = None

    def seat_kind(self, trust: bool) -> SeatKind:
        return SeatKind.TRUSTED


@dataclass(frozen=True)
class RemoteSource(_WithoutFiles):
    """An agent behind a URL, which is its spec."""

    argstring = None

    def seat_kind(self, trust: bool) -> SeatKind:
        return SeatKind.REMOTE


def is_url(spec: str) -> bool:
    return spec.lower().startswith(("http://", "https://"))


type Source = FileSource | ClassSource | RemoteSource
