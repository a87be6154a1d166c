"""Spotting a method that was meant to be a hook, and a hook that cannot be called."""

from collections.abc import Iterator
from inspect import CO_COROUTINE, CO_GENERATOR, getattr_static, signature, unwrap
from itertools import compress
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


def uncallable_hooks(agent_class: type) -> Iterator[str]:
    """A hint for each hook that does not run when the engine calls it."""
    # `initPlayer` is left out, because what it is given depends on what it takes.
    for hook in HOOKS[1:]:
        method, model = getattr_static(agent_class, hook), getattr(Player, hook)
        if method is model or not isinstance(method, FunctionType):
            continue
        arguments = model.__code__.co_varnames[: model.__code__.co_argcount]
        if method.__code__.co_flags & (CO_COROUTINE | CO_GENERATOR):
            yield f"`{hook}` never runs, because of its `async` or `yield`. Write it without."
        try:
            signature(method, follow_wrapped=False).bind(*arguments)
        except TypeError:
            yield f"`{hook}` takes the wrong arguments. Write `def {hook}({', '.join(arguments)}):`"


def overwritten_hook(agent: Player) -> str | None:
    """A hook whose name the agent has given to a value, as in `self.gameWon = False`."""
    values = (getattr_static(agent, hook) for hook in HOOKS)
    is_data = (not (callable(value) or hasattr(type(value), "__get__")) for value in values)
    return next(compress(HOOKS, is_data), None)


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
