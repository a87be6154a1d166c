"""Showing agents' modules in `sys.modules`, where `pickle` and `dataclasses` look for them."""

import sys
from collections.abc import Callable
from types import ModuleType

_COPIES: dict[str, dict[ModuleType, Callable[[], bool]]] = {}
"""By name: each agent's module, with a test of whether that agent is running."""


def is_agents_module(name: str) -> bool:
    return name in _COPIES


def register(name: str, module: ModuleType, is_running: Callable[[], bool]) -> None:
    """It never takes the place of one of the engine's own modules."""
    top = name.partition(".")[0]
    if top not in sys.stdlib_module_names and (top in _COPIES or top not in sys.modules):
        _COPIES.setdefault(name, {})[module] = is_running
        _show(name)


def unregister(name: str, module: ModuleType) -> None:
    if _COPIES.get(name, {}).pop(module, None):
        _show(name)


def _show(name: str) -> None:
    copies = _COPIES[name]
    if not copies:
        del _COPIES[name]
        sys.modules.pop(name, None)
        return

    def current() -> ModuleType:
        return max(copies, key=lambda module: copies[module]())

    class RunningCopy(ModuleType):
        """Stands for the copy of whichever agent is running."""

        def __getattribute__(self, attribute: str) -> object:
            return getattr(current(), attribute)

        def __setattr__(self, attribute: str, value: object) -> None:
            setattr(current(), attribute, value)

    sys.modules[name] = current() if len(copies) == 1 else RunningCopy(name)
