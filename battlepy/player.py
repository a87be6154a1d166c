"""The class that every agent extends."""

from typing import Any

from battlepy import _context
from battlepy.game.placements import Cell
from battlepy.ship import GameView, Ship

__all__ = ["Cell", "GameClockViolationException", "Player"]


class GameClockViolationException(BaseException):
    """Raised inside an agent whose time for the game has run out.

    It is no `Exception`, so that a loop with `except Exception` in it is stopped too.
    """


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
    """The board's size, the rules, and `shipSpecs`: the name and size of each ship."""
    timeLeft = _context.TimeLeft()
    """The seconds that you have left in this game."""
    isExplaining = _context.IsExplaining()
    """Whether anybody will see what you `explain`. If not, skip the work of preparing it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.initPlayer(*args, **_context.prepare(self, kwargs))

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
        """Your shot hit the named ship. The name is `None` where the rules hide it."""

    def shotMissed(self, shot: Cell) -> None:
        """Your shot missed."""

    def shipSunk(self, shipName: str | None) -> None:
        """The hit that you were just told of sank that ship."""

    def opponentShot(self, shot: Cell) -> None:
        """The opponent fired at you. The shot is always on the board, but it may be a repeat."""

    def gameWon(self) -> None:
        """You won this game."""

    def gameLost(self) -> None:
        """You lost this game."""

    def explain(self, text: object = "", heat: object = None) -> None:
        """Attaches a line of text, and a number for any cells, to the shot that you are choosing.

        `heat` is a dict by `(x, y)`, or nested lists or an array, as `heat[x][y]`.
        """
        if _context.LISTENERS and (log := _context.log_of(self)):
            log.add(text, heat)

    def isShipPlacedLegally(self, ship: Ship) -> bool:
        """Whether the ship is wholly on the board, and as clear of your others as it must be."""
        space = _context.space_of(self, ship)
        for other in _context.fleet_of(self):
            if other is not ship and not other.locations.isdisjoint(space):
                return False
        return ship.isPlacementValid()

    def placeShipsRandomly(self) -> None:
        """Places your whole fleet, with every legal fleet equally likely."""
        for ship, placement in zip(
            _context.fleet_of(self), _context.random_fleet(self), strict=True
        ):
            ship.locations = set(placement.cells)
