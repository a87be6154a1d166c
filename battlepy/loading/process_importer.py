"""Importing an agent in a process of its own, where Python's own import system does the work."""

import builtins
import importlib
import os
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType
from typing import Any

from battlepy.common.paths import is_within, package_folders
from battlepy.entries.bundled import is_bundled
from battlepy.entries.source import PythonSource
from battlepy.loading.importer import Importer, is_from_c
from battlepy.loading.left_out import LeftOutFiles
from battlepy.loading.randomness import Randomness

_ASIDE = "_agent_"
"""The package under which an agent's `queue.py` loads, so that libraries still get Python's."""
_TAKEN = sys.stdlib_module_names.union(sys.modules)
_python_import = builtins.__import__
_python_import_module = importlib.import_module


class ProcessImporter(Importer):
    """It changes the process for good, and only watches the imports of the agent's own code."""

    def __init__(self, source: PythonSource, randomness: Randomness, *, ban: bool) -> None:
        super().__init__(source, randomness, ban=ban)
        self._library_path = list(sys.path)
        self._is_own_file = cache(self._lies_in_own_folders)
        self._is_aside = cache(self._hides_a_taken_name)

    def load(self) -> ModuleType:
        self._randomness.adopt_global()
        roots = list(self._finder.roots)
        sys.path[:0] = roots
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        sys.modules[_ASIDE] = module_from_spec(_package_spec(_ASIDE, None, roots))
        builtins.__import__ = self._watched_import
        importlib.import_module = self._watched_import_module
        if self._ban:
            sys.breakpointhook = lambda *_, **__: self._check_ban("pdb")
        LeftOutFiles(self._source, self._keep_fault).watch()
        if self._can_keep_name():
            return self._import(self._source.module)
        name, path = self._other_name, self._source.path
        loader = SourceFileLoader(name, path)
        spec = spec_from_file_location(name, path, loader=loader, submodule_search_locations=None)
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        loader.exec_module(module)
        return module

    def close(self) -> None:
        """The process ends with the agent."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Python asks here before it searches `sys.path`, where the agent's folders come first."""
        if name == "samples" and (found := self._finder.find(name)):
            return _package_spec(name, found.file, found.folders)
        if name in sys.stdlib_module_names:
            return PathFinder.find_spec(name, self._library_path)
        if path is None and self._finder.among_strangers:
            return PathFinder.find_spec(name, package_folders())
        return None

    def _watched_import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if self._called_by_agent() and not is_from_c(globals, locals, fromlist):
            return self._import_for_statement(name, globals, fromlist or (), level)
        return _python_import(name, globals, locals, fromlist, level)

    def _watched_import_module(self, name: str, package: str | None = None) -> ModuleType:
        if self._called_by_agent():
            return self._import_module(name, package)
        return _python_import_module(name, package)

    def _called_by_agent(self) -> bool:
        frame = sys._getframe(1).f_back
        file = frame and frame.f_globals.get("__file__", frame.f_code.co_filename)
        return isinstance(file, str) and self._is_own_file(file)

    def _import(self, name: str, wanted: Sequence[str] = ()) -> ModuleType:
        if name.partition(".")[0] == _ASIDE:
            name = name.partition(".")[2]
        if not name:
            folder = ModuleType("")
            for child in filter(self._finder.find, wanted):
                setattr(folder, child, self._import(child))
            return folder
        if name == "random":
            return self._randomness.module
        top = name.partition(".")[0]
        if top in _TAKEN and self._is_aside(top):
            name = f"{_ASIDE}.{name}"
        else:
            self._check_ban(top)
        _python_import(name, fromlist=wanted)
        self._note_import(top)
        return sys.modules[name]

    def _hides_a_taken_name(self, top: str) -> bool:
        return self._finder.find(top) is not None

    def _lies_in_own_folders(self, file: str) -> bool:
        path = os.path.abspath(file)
        is_own = any(is_within(path, root) for root in self._finder.roots)
        return not file.startswith("<") and (is_own or is_bundled(path))

    def _keep_fault(self, error: BaseException) -> None:
        self.hidden_fault = error


def _package_spec(name: str, file: str | None, folders: Sequence[str]) -> ModuleSpec:
    spec = (file and spec_from_file_location(name, file)) or ModuleSpec(name, None)
    spec.submodule_search_locations = list(folders)
    return spec
