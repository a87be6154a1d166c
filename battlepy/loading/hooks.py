"""Spotting a method that was meant to be a hook."""

from collections.abc import Iterator
from inspect import unwrap
from types import CodeType, FunctionType

from battlepy.player import Player

HOOKS = (
    "initPlayer",
    "newGame",
    "placeShips",
    "fireShot",
    "shotHit",
    "shotMissed",
    "shipSunk",
    "opponentShot",
    "gameWon",
    "gameLost",
)


def misspelt_hooks(agent_class: type) -> list[str]:
    """A hint for each method that looks like a hook, and is not one."""
    return [
        f"`{name}` is never called by the engine. Did you mean `{hook}`?"
        for name in dir(agent_class)
        if not (name.startswith("_") or hasattr(Player, name))
        and callable(getattr(agent_class, name, None))
        and (hook := _intended_hook(name, agent_class))
    ]


def _intended_hook(name: str, agent_class: type) -> str | None:
    from difflib import get_close_matches

    hooks = {hook.lower(): hook for hook in HOOKS}
    bare = name.lower().replace("_", "")
    if bare in hooks and _is_unused(name, hooks[bare], agent_class):
        return hooks[bare]
    # Beside a hook that is written, a like name is more likely a helper, such as `placeShip`.
    unwritten = [
        key for key, hook in hooks.items() if getattr(agent_class, hook) is getattr(Player, hook)
    ]
    close = get_close_matches(bare, unwritten, 1, cutoff=0.85)
    return hooks[close[0]] if close else None


def _is_unused(name: str, hook: str, agent_class: type) -> bool:
    is_alias = getattr(agent_class, name) is getattr(agent_class, hook)
    return not is_alias and name not in _names_used_by(agent_class)


def _names_used_by(agent_class: type) -> Iterator[str]:
    for base in agent_class.__mro__:
        for method in vars(base).values():
            if isinstance(method, FunctionType) and hasattr(inner := unwrap(method), "__code__"):
                yield from _names_in(inner.__code__)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
