"""An agent that is named as a file gets only the neighbours that its source names.

When it looks for another one, carrying on would let a trained agent play untrained.
"""

import builtins
import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from battlepy.common.paths import is_within
from battlepy.entries.files import is_results
from battlepy.entries.source import PythonSource


class LeftOutFile(BaseException):
    """No `OSError`, because a fallback for a missing file does not excuse it."""


class LeftOutFiles:
    def __init__(self, source: PythonSource, on_fault: Callable[[LeftOutFile], None]) -> None:
        """`source` is the working copy."""
        self._source = source
        self._on_fault = on_fault

    def watch(self) -> None:
        """Changes this process for good. Unlike an audit hook, it slows nothing but a miss."""
        if not self._source.original:
            return
        builtins.open = io.open = self._watched_open(open)
        if not self._source.finder.root_folder:
            for name in ("exists", "isfile", "isdir"):
                setattr(os.path, name, self._watched_test(getattr(os.path, name)))
            sys.meta_path.append(self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Python asks here last, when it has found no such module."""
        module = name.rpartition(".")[2]
        for folder in path or self._source.finder.roots:
            self._check(os.path.join(folder, f"{module}.py"), f"Add `import {name}` to its source")

    def _watched_open(self, plain_open: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(plain_open)
        def watched(file: Any, *arguments: Any, **keywords: Any) -> Any:
            try:
                return plain_open(file, *arguments, **keywords)
            except FileNotFoundError:
                self._check(file)
                raise
            except PermissionError:
                # One of its own files, by the full path that it has on the author's disk.
                source = self._source
                copy = _moved(_full_path(file), source.original, source.home)
                if copy not in source.files:
                    raise
            return plain_open(copy, *arguments, **keywords)

        return watched

    def _watched_test(self, test: Callable[[Any], bool]) -> Callable[[Any], bool]:
        @wraps(test)
        def watched(path: Any) -> bool:
            if not (found := test(path)):
                self._check(path)
            return found

        return watched

    def _check(self, file: Any, way_out: str = "Write its name in full in the source") -> None:
        source, path = self._source, _full_path(file)
        if source.finder.root_folder or not is_within(path, source.home) or path in source.files:
            return
        name = os.path.relpath(path, source.home)
        original = _moved(path, source.home, source.original)
        is_hidden = any(part.startswith((".", "__pycache__")) for part in name.split(os.sep))
        if is_hidden or os.access(path, os.F_OK) or not os.access(original, os.F_OK):
            return
        if not is_results(original):
            error = LeftOutFile(
                f"{name} lies beside the agent, but was left out of its files. {way_out}, "
                "or give the agent a folder of its own and name that folder."
            )
            self._on_fault(error)
            raise error from None


def _full_path(file: Any) -> str:
    return os.sep if isinstance(file, int) else os.path.abspath(os.fsdecode(file))


def _moved(path: str, old_home: str, new_home: str) -> str:
    return os.path.normpath(os.path.join(new_home, os.path.relpath(path, old_home)))
