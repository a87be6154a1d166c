"""What holds for an agent's imports in any process: the ban on some, and seeding NumPy."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from battlepy.entries.finder import ALWAYS_OURS, absolute_name
from battlepy.entries.source import PythonSource
from battlepy.loading.randomness import Randomness

FORBIDDEN = frozenset(
    {"threading", "_thread", "multiprocessing", "concurrent", "subprocess"}
    | {"pdb", "traceback", "inspect"}
)


class ForbiddenImport(BaseException):
    """No `ImportError`, because `except ImportError` does not excuse it."""


class Importer(ABC):
    def __init__(self, source: PythonSource, randomness: Randomness, *, ban: bool) -> None:
        self.hidden_fault: BaseException | None = None
        """The last error that must not be excused, kept here in case the agent swallows it."""
        self._source, self._finder = source, source.finder
        self._randomness = randomness
        self._ban = ban

    @abstractmethod
    def load(self) -> ModuleType:
        """Runs the agent's main file."""

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def excusing(self) -> Iterator[None]:
        """What a person types in the debugger is not the agent's doing."""
        before = self._ban, self.hidden_fault
        self._ban = False
        try:
            yield
        finally:
            self._ban, self.hidden_fault = before

    @abstractmethod
    def _import(self, name: str, wanted: Sequence[str] = ()) -> ModuleType:
        """Imports an absolute name for the agent's own code. '' is its own folder."""

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        bare = name.lstrip(".")
        return self._import(absolute_name(bare, package or "", len(name) - len(bare)))

    def _import_for_statement(
        self, name: str, globals: Mapping[str, Any] | None, fromlist: Sequence[str], level: int
    ) -> ModuleType:
        name = absolute_name(name, (globals or {}).get("__package__") or "", level)
        module = self._import(name, fromlist)
        return module if fromlist or "." not in name else self._import(name.partition(".")[0])

    def _check_ban(self, top: str) -> None:
        if self._ban and top in FORBIDDEN:
            self.hidden_fault = ForbiddenImport(f"agents may not import {top}")
            raise self.hidden_fault

    def _note_import(self, top: str) -> None:
        if top not in sys.stdlib_module_names and top not in ALWAYS_OURS:
            self._randomness.adopt_numpy()

    def _can_keep_name(self) -> bool:
        """A file such as random.py must not stand in for the module that it is named after."""
        name = self._source.module
        found = self._finder.find(name)
        return bool(found and found.file == self._source.path) and (
            name not in sys.stdlib_module_names
        )

    @property
    def _other_name(self) -> str:
        return f"_agent_{self._source.module}".replace(".", "_")


def is_from_c(globals: object, locals: object, fromlist: object) -> bool:
    """Whether a library written in C is importing, while the agent's frame is on top."""
    return fromlist == [] and globals is locals
