"""A plain description of where an agent is, which can travel to another process."""

import os
from dataclasses import dataclass, field
from enum import Enum, auto

from battlepy.common.paths import is_within
from battlepy.entries.finder import Finder


class SeatKind(Enum):
    """How the referee reaches an agent. Each kind of source names its own."""

    TRUSTED = auto()
    SANDBOXED = auto()
    REMOTE = auto()


@dataclass(frozen=True)
class PythonSource:
    """An agent in Python files."""

    spec: str
    """As the user gave it, argstring included."""
    argstring: str | None
    path: str
    """The file that defines `Agent`."""
    module: str
    finder: Finder
    bundled: bool = False
    """Whether it is one of our own samples, which need no sandbox."""
    files: tuple[str, ...] = field(default=(), repr=False)
    """All that the agent consists of, as `files.py` defines it."""

    def seat_kind(self, trust: bool) -> SeatKind:
        return SeatKind.TRUSTED if trust or self.bundled else SeatKind.SANDBOXED

    @property
    def home(self) -> str:
        """The folder that holds the agent."""
        return self.finder.root_folder or os.path.dirname(self.path)

    def takes_in(self, path: str) -> bool:
        """Whether a file at this real path is, or would be, one of the agent's."""
        root_folder = self.finder.root_folder
        return path in self.files or bool(root_folder and is_within(path, root_folder))


@dataclass(frozen=True)
class ClassSource:
    """An agent given to the Python API as a class."""

    spec: str
    agent_class: type
    argstring: str | None = None

    def seat_kind(self, trust: bool) -> SeatKind:
        return SeatKind.TRUSTED


@dataclass(frozen=True)
class RemoteSource:
    """An agent behind a URL, which is its spec."""

    spec: str

    def seat_kind(self, trust: bool) -> SeatKind:
        return SeatKind.REMOTE


def is_url(spec: str) -> bool:
    return spec.lower().startswith(("http://", "https://"))


type Source = PythonSource | ClassSource | RemoteSource
