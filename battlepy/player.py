"""The class that every agent extends."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

from battlepy.game.placements import Cell
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.ship import GameView, Ship

__all__ = ["Cell", "GameClockViolationException", "Player"]


class GameClockViolationException(BaseException):
    """Raised inside an agent whose time for the game has run out.

    It is no `Exception`, so that a loop with `except Exception` in it is stopped too.
    """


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
    """As they were dealt."""
    initialised: bool = False


CONTEXTS: dict[int, Context] = {}
"""By the agent's `id`. The instance is the agent's own, so the engine keeps nothing on it."""


def _context(agent: Player) -> Context:
    """A copy or a helper of a seated agent borrows that one's. In a unit test there is none."""
    if context := CONTEXTS.get(id(agent)):
        return context
    for lender in list(CONTEXTS.values()):
        if lender.is_running():
            return Context(lender.rules, lender.random, lender.time_left)
    return Context(DEFAULT_RULES, random.random, lambda: DEFAULT_RULES.clock)


def fleet_of(agent: Player, context: Context) -> Sequence[Ship]:
    """For the engine: the ships that count, in fleet order.

    An agent may reorder `self.ships`, swap in copies, or use the name for something else.
    """
    held = getattr(agent, "ships", None)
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


class _TimeLeft:
    """Not a property, so that an agent may still set `self.timeLeft` for its own use."""

    def __get__(self, agent: Player | None, owner: type) -> float:
        return DEFAULT_RULES.clock if agent is None else _context(agent).time_left()


class Player:
    """Extend this, write `placeShips` and `fireShot`, and end the file with `Agent = YourClass`.

    One instance plays the whole match, so it can learn from game to game.
    Cells are `(x, y)`, with `(0, 0)` at the bottom left.
    """

    name: str
    """What results call you: the class name until you set it."""
    ships: list[Ship]
    """Your fleet. Each game hands out new ships, before `newGame`."""
    boardWidth: int
    """`x` runs from 0 to `boardWidth - 1`."""
    boardHeight: int
    """`y` runs from 0 to `boardHeight - 1`."""
    currentGame: GameView
    """The board's size, and `shipSpecs`: the name and size of each ship."""
    timeLeft = _TimeLeft()
    """The seconds that you have left in this game."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        context = CONTEXTS.get(id(self))
        if context is None:
            set_defaults(self, _context(self).rules)
        else:
            context.initialised = True
        if "argstring" in kwargs:
            kwargs |= argstring_keywords(self.initPlayer, kwargs.pop("argstring"))
        elif argstring_keywords(self.initPlayer, None):
            kwargs["argstring"] = context.argstring if context else None
        self.initPlayer(*args, **kwargs)

    def initPlayer(self, *args: Any, **kwargs: Any) -> None:
        """Called once, before the first game and off the game clock.

        `kwargs["argstring"]` is the text after the agent's name on the command line, or `None`.
        """

    def newGame(self) -> None:
        """Called before each game. Reset here what you track during a game."""

    def placeShips(self) -> None:
        """Place each of `self.ships`. Called again, up to 100 times, while the fleet is illegal."""
        raise NotImplementedError("write placeShips(self); it can call self.placeShipsRandomly()")

    def fireShot(self) -> Cell:
        """Return the `(x, y)` to fire at. A repeat, or a shot off the board, is a miss."""
        raise NotImplementedError("write fireShot(self), which returns the (x, y) to fire at")

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        """Your shot hit the named ship. The name is `None` with `--hide-ship-names`."""

    def shotMissed(self, shot: Cell) -> None:
        """Your shot missed."""

    def shipSunk(self, shipName: str | None) -> None:
        """The hit that you were just told of sank that ship."""

    def opponentShot(self, shot: Cell) -> None:
        """The opponent fired at you. The shot may be a repeat, or off the board."""

    def gameWon(self) -> None:
        """You won this game."""

    def gameLost(self) -> None:
        """You lost this game."""

    def isShipPlacedLegally(self, ship: Ship) -> bool:
        """Whether the ship is wholly on the board, and overlaps none of your other ships."""
        for other in fleet_of(self, _context(self)):
            if other is not ship and not other.locations.isdisjoint(ship.locations):
                return False
        return ship.isPlacementValid()

    def placeShipsRandomly(self) -> None:
        """Places your whole fleet, with every legal fleet equally likely."""
        context = _context(self)
        placements = context.rules.random_placements(context.random)
        for ship, placement in zip(fleet_of(self, context), placements, strict=True):
            ship.locations = set(placement.cells)


def new_ships(agent: Player, rules: Rules) -> list[Ship]:
    """For the engine: gives an agent a view of the game and new ships, and returns those."""
    view = GameView(rules.width, rules.height, list(rules.fleet))
    ships = [Ship(name, size, view) for name, size in rules.fleet]
    agent.currentGame = view
    agent.ships = ships.copy()
    return ships


def set_defaults(agent: Player, rules: Rules) -> None:
    """For the engine: sets what an agent may read from its first line on."""
    starting = {
        "name": type(agent).__name__,
        "boardWidth": rules.width,
        "boardHeight": rules.height,
    }
    for attribute, value in starting.items():
        if not hasattr(type(agent), attribute):
            setattr(agent, attribute, value)
    new_ships(agent, rules)
