"""The engine's bookkeeping behind `Player`. Agents have no use for it."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

from battlepy.game.explanation import ExplanationLog
from battlepy.game.placements import Cell, Placement
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.ship import GameView, Ship


@dataclass(slots=True)
class Context:
    """What the engine lends to one agent. It leads to no referee, opponent or seed."""

    rules: Rules
    random: Callable[[], float]
    time_left: Callable[[], float]
    is_running: Callable[[], bool] = bool
    """Whether this thread is inside one of the agent's hooks."""
    argstring: str | None = None
    ships: Sequence[Ship] = ()
    """As they were handed out."""
    initialised: bool = False
    log: ExplanationLog | None = None


CONTEXTS: dict[int, Context] = {}
"""By the agent's `id`. The instance is the agent's own, so the engine keeps nothing on it."""
LISTENERS: set[ExplanationLog] = set()
"""Empty in a plain run, so that one look at it is all that explaining costs there."""


def _context_of(agent: Any) -> Context:
    """A copy or a helper of a seated agent borrows that one's. In a unit test there is none."""
    if context := CONTEXTS.get(id(agent)):
        return context
    for lender in list(CONTEXTS.values()):
        if lender.is_running():
            return Context(lender.rules, lender.random, lender.time_left, log=lender.log)
    return Context(DEFAULT_RULES, random.random, lambda: DEFAULT_RULES.clock)


def fleet_of(agent: Any) -> Sequence[Ship]:
    """The ships that count, in fleet order.

    An agent may reorder `self.ships`, swap in copies, or use the name for something else.
    """
    context, held = _context_of(agent), getattr(agent, "ships", None)
    if isinstance(held, (list, tuple)) and held != context.ships:
        by_name = {ship.name: ship for ship in held if isinstance(ship, Ship)}
        if all(name in by_name for name, _ in context.rules.fleet):
            return [by_name[name] for name, _ in context.rules.fleet]
    return context.ships


def argstring_keywords(method: Callable[..., object], text: str | None) -> dict[str, str | None]:
    """The keywords that pass `text` to this method; none if it takes none and there is no text."""
    try:
        signature(method).bind_partial(argstring=text)
    except TypeError:
        if text is None:
            return {}
        name = getattr(method, "__name__", "initPlayer")
        raise TypeError(
            f"{name} takes no keywords, so it cannot be given the argstring {text!r}. "
            f"Write `def {name}(self, *args, **kwargs)` and read kwargs['argstring']."
        ) from None
    return {"argstring": text}


class TimeLeft:
    """Not a property, so that an agent may still set `self.timeLeft` for its own use."""

    def __get__(self, agent: Any, owner: type) -> float:
        return DEFAULT_RULES.clock if agent is None else _context_of(agent).time_left()


class IsExplaining:
    """Not a property, for the same reason."""

    def __get__(self, agent: Any, owner: type) -> bool:
        return log_of(agent) is not None if LISTENERS else False


def log_of(agent: Any) -> ExplanationLog | None:
    return _context_of(agent).log


def new_ships(agent: Any, rules: Rules) -> list[Ship]:
    """Gives an agent a view of the game and new ships, and returns those."""
    view = GameView(rules.width, rules.height, list(rules.fleet), *rules.switches)
    ships = [Ship(name, size, view) for name, size in rules.fleet]
    agent.currentGame = view
    agent.ships = ships.copy()
    return ships


def set_defaults(agent: Any, rules: Rules) -> None:
    """Sets what an agent may read from its first line on."""
    starting = {
        "name": type(agent).__name__,
        "boardWidth": rules.width,
        "boardHeight": rules.height,
    }
    for attribute, value in starting.items():
        if not hasattr(type(agent), attribute):
            setattr(agent, attribute, value)
    new_ships(agent, rules)


def space_of(agent: Any, ship: Ship) -> set[Cell]:
    """The cells that this ship keeps the agent's others from."""
    if not _context_of(agent).rules.no_touching:
        return ship.locations
    return {(x + dx, y + dy) for x, y in ship.locations for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


def random_fleet(agent: Any) -> tuple[Placement, ...]:
    context = _context_of(agent)
    return context.rules.random_placements(context.random)


def prepare(agent: Any, keywords: dict[str, Any]) -> dict[str, Any]:
    """Readies a new `Player`, and returns the keywords for its `initPlayer`."""
    if context := CONTEXTS.get(id(agent)):
        context.initialised = True
    else:
        set_defaults(agent, _context_of(agent).rules)
    if "argstring" in keywords:
        keywords |= argstring_keywords(agent.initPlayer, keywords.pop("argstring"))
    elif argstring_keywords(agent.initPlayer, None):
        keywords["argstring"] = context.argstring if context else None
    return keywords
