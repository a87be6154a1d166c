"""Importing an agent in a process that it shares: it gets its own modules and `random`."""

import builtins
import importlib
import marshal
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location, spec_from_loader
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from battlepy.entries.finder import ALWAYS_OURS, Found
from battlepy.entries.source import PythonSource
from battlepy.loading.importer import Importer, is_from_c
from battlepy.loading.randomness import Randomness
from battlepy.loading.registry import is_agents_module, register, unregister

if TYPE_CHECKING:
    from importlib.abc import Loader


@lru_cache(maxsize=256)
def _compiled(source: bytes, path: str) -> bytes:
    # As bytes, so that two copies of an agent share no code object and no inline cache.
    return marshal.dumps(compile(source, path, "exec", dont_inherit=True))


class Namespace(Importer):
    """The agent's code runs with our `__import__`; libraries keep Python's own."""

    def __init__(self, source: PythonSource, randomness: Randomness, *, ban: bool) -> None:
        super().__init__(source, randomness, ban=ban)
        self._modules: dict[str, ModuleType] = {}
        self._is_running = randomness.is_running
        self._foreign = set(ALWAYS_OURS)
        self._engine_path = list(sys.path)
        self._added_roots: list[str] = []
        self._builtins = vars(builtins) | {"__import__": self._import_statement}
        if ban:
            self._builtins["breakpoint"] = lambda *_, **__: self._check_ban("pdb")
        own_importlib = ModuleType("importlib")
        vars(own_importlib).update(
            import_module=self._import_module, __getattr__=lambda name: getattr(importlib, name)
        )
        self._stand_ins = {"random": randomness.module, "importlib": own_importlib}
        self._for_libraries = _ForLibraries(self._lends, self._own_module)

    def load(self) -> ModuleType:
        sys.meta_path.append(self._for_libraries)
        try:
            if self._can_keep_name():
                return self._own_module(self._source.module)
            return self._run(self._other_name, Found(self._source.path))
        finally:
            self._take_added_roots()

    def close(self) -> None:
        if self._for_libraries in sys.meta_path:
            sys.meta_path.remove(self._for_libraries)
        self._take_added_roots()
        for name, module in self._modules.items():
            unregister(name, module)

    def _import_statement(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if is_from_c(globals, locals, fromlist) and not self._is_own(name.partition(".")[0]):
            return builtins.__import__(name)
        return self._import_for_statement(name, globals, fromlist or (), level)

    def _import(self, name: str, wanted: Sequence[str] = ()) -> ModuleType:
        top = name.partition(".")[0]
        if not name or self._is_own(top):
            module = self._own_module(name) if name else ModuleType("")
            for child in getattr(module, "__all__", ()) if "*" in wanted else wanted:
                full_name = f"{name}.{child}".lstrip(".")
                if not hasattr(module, child) and self._finder.find(full_name, self._added_roots):
                    setattr(module, child, self._own_module(full_name))
            return module
        self._check_ban(top)
        if is_agents_module(top):
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        builtins.__import__(name, fromlist=wanted)
        self._note_import(top)
        return self._stand_ins.get(name) or sys.modules[name]

    def _is_own(self, top: str) -> bool:
        if top in self._modules:
            return True
        self._take_added_roots()
        if top not in self._foreign and not self._finder.find(top, self._added_roots):
            self._foreign.add(top)
        return top not in self._foreign

    def _take_added_roots(self) -> None:
        """Moves what the agent put on `sys.path` here, where no other agent finds it."""
        if sys.path != self._engine_path:
            from os.path import realpath

            added = [realpath(folder) for folder in sys.path if folder not in self._engine_path]
            self._added_roots[:0] = filter(self._finder.owns, added)
            sys.path[:] = [
                folder
                for folder in sys.path
                if folder in self._engine_path or realpath(folder) not in self._added_roots
            ]
            self._engine_path = list(sys.path)
            self._foreign = set(ALWAYS_OURS)

    def _lends(self, name: str) -> bool:
        return self._is_running() and self._finder.find(name, self._added_roots) is not None

    def _own_module(self, name: str) -> ModuleType:
        parent_name, _, last = name.rpartition(".")
        parent = self._own_module(parent_name) if parent_name else None
        if name not in self._modules:
            if not (found := self._finder.find(name, self._added_roots)):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            module = self._run(name, found)
            if parent:
                setattr(parent, last, module)
        return self._modules[name]

    def _run(self, name: str, found: Found) -> ModuleType:
        spec = spec_from_file_location(name, found.file) if found.file else None
        spec = spec or spec_from_loader(name, None)
        assert spec is not None
        spec.submodule_search_locations = list(found.folders) or None
        module = self._modules[name] = module_from_spec(spec)
        vars(module)["__builtins__"] = self._builtins
        register(name, module, self._is_running)
        try:
            if isinstance(spec.loader, ExtensionFileLoader):
                spec.loader.exec_module(module)
            elif found.file:
                with open(found.file, "rb") as file:
                    code = marshal.loads(_compiled(file.read(), found.file))
                module.__file__ = found.file
                exec(code, vars(module))
        except BaseException:
            unregister(name, self._modules.pop(name))
            raise
        return module


class _ForLibraries:
    """Python's last resort. It finds the running agent's modules for the likes of `pickle`."""

    def __init__(self, has: Callable[[str], bool], load: Callable[[str], ModuleType]) -> None:
        self._has, self._load = has, load

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, cast("Loader", self)) if self._has(name) else None

    def create_module(self, spec: ModuleSpec) -> None:
        """A blank one will do until `exec_module` replaces it."""

    def exec_module(self, module: ModuleType) -> None:
        """Python returns what it finds in `sys.modules` after this, which is the agent's copy."""
        name = module.__name__
        del sys.modules[name]
        sys.modules.setdefault(name, self._load(name))
