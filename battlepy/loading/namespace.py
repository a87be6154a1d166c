"""One agent's own copy of its modules, its own `random`, and the ban on some imports."""

import builtins
import importlib
import marshal
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from importlib.util import module_from_spec, spec_from_file_location, spec_from_loader
from types import ModuleType
from typing import Any

from battlepy.entries.finder import ALWAYS_OURS, Finder, Found, absolute_name
from battlepy.loading.registry import is_agents_module, register, unregister

FORBIDDEN = frozenset(
    {"threading", "_thread", "multiprocessing", "concurrent", "subprocess"}
    | {"pdb", "traceback", "inspect"}
)


class ForbiddenImport(BaseException):
    """No `ImportError`, because `except ImportError` does not excuse it."""


@lru_cache(maxsize=256)
def _compiled(source: bytes, path: str) -> bytes:
    # As bytes, so that two copies of an agent share no code object and no inline cache.
    return marshal.dumps(compile(source, path, "exec", dont_inherit=True))


def _private_random(generator: random.Random) -> ModuleType:
    module = ModuleType("random")
    vars(module).update(vars(random))
    for name in random.__all__:
        if hasattr(generator, name):
            setattr(module, name, getattr(generator, name))
    return module


class Namespace:
    """The agent's code runs with our `__import__`; libraries keep Python's own."""

    def __init__(
        self,
        finder: Finder,
        generator: random.Random,
        seed: int,
        is_running: Callable[[], bool],
        *,
        ban: bool,
    ) -> None:
        self.forbidden_import: ForbiddenImport | None = None
        """The last forbidden import, kept here in case the agent swallows the exception."""
        self._finder = finder
        self._ban = ban
        self._numpy_seed: int | None = seed % 2**32
        self._modules: dict[str, ModuleType] = {}
        self._is_running = is_running
        self._foreign = set(ALWAYS_OURS)
        self._engine_path = list(sys.path)
        self._added_roots: list[str] = []
        self._builtins = vars(builtins) | {"__import__": self._import_statement}
        if ban:
            self._builtins["breakpoint"] = lambda *_, **__: self._import("pdb")
        own_importlib = ModuleType("importlib")
        vars(own_importlib).update(
            import_module=self._import_module, __getattr__=lambda name: getattr(importlib, name)
        )
        self._stand_ins = {"random": _private_random(generator), "importlib": own_importlib}

    def load(self, name: str, path: str) -> ModuleType:
        """Runs the agent's main file as the module `name`."""
        try:
            found = self._finder.find(name)
            if found and found.file == path and name not in sys.stdlib_module_names:
                return self._own_module(name)
            # A file such as random.py must not stand in for the module that it is named after.
            return self._run(f"_agent_{name}".replace(".", "_"), Found(path))
        finally:
            self._take_added_roots()

    def close(self) -> None:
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
        name = absolute_name(name, (globals or {}).get("__package__") or "", level)
        top = name.partition(".")[0]
        # This is how a library written in C imports while the agent's frame is on top.
        if fromlist == [] and globals is locals and not self._is_own(top):
            return builtins.__import__(name)
        module = self._import(name, fromlist or ())
        return module if fromlist else self._import(top)

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        bare = name.lstrip(".")
        return self._import(absolute_name(bare, package or "", len(name) - len(bare)))

    def _import(self, name: str, wanted: Sequence[str] = ()) -> ModuleType:
        top = name.partition(".")[0]
        if not name or self._is_own(top):
            module = self._own_module(name) if name else ModuleType("")
            for child in getattr(module, "__all__", ()) if "*" in wanted else wanted:
                full_name = f"{name}.{child}".lstrip(".")
                if not hasattr(module, child) and self._finder.find(full_name, self._added_roots):
                    setattr(module, child, self._own_module(full_name))
            return module
        if self._ban and top in FORBIDDEN:
            self.forbidden_import = ForbiddenImport(f"agents may not import {top}")
            raise self.forbidden_import
        if is_agents_module(top):
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        builtins.__import__(name, fromlist=wanted)
        if top not in sys.stdlib_module_names and top not in ALWAYS_OURS:
            self._seed_numpy()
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

    def _seed_numpy(self) -> None:
        if self._numpy_seed is not None and "numpy" in sys.modules:
            importlib.import_module("numpy.random").seed(self._numpy_seed)
            self._numpy_seed = None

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
        if found.file:
            try:
                with open(found.file, "rb") as file:
                    code = marshal.loads(_compiled(file.read(), found.file))
                module.__file__ = found.file
                exec(code, vars(module))
            except BaseException:
                unregister(name, self._modules.pop(name))
                raise
        return module
