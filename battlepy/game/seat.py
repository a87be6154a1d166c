"""The seat: all that the referee knows of a player."""

from typing import Protocol

from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, Reason
from battlepy.game.target import ShotResult


class FaultError(Exception):
    """Raised by a seat whose player has failed."""

    def __init__(self, fault: Fault, *, in_verdict: bool = False) -> None:
        super().__init__(fault.message)
        self.fault = fault
        self.in_verdict = in_verdict
        """Whether the player had already been told that it won or lost."""

    @classmethod
    def of(cls, reason: Reason, place: str, detail: str = "") -> FaultError:
        return cls(Fault.of(reason, place, detail))


class Seat(Protocol):
    """Each call may raise `FaultError`.

    `result` is what the player's last shot did, and `incoming` is where the opponent fired.
    Each is `None` if there is no such news.
    """

    @property
    def seconds(self) -> float:
        """The time that the player has used in this game."""

    def start(self) -> Grid:
        """Begins a game, and returns the player's whole fleet."""

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        """Passes on the news, and returns the next shot as a tuple of two `int`."""

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        """Passes on the news, then the verdict if there is one, and asks for nothing."""


def must_reload(seat: Seat) -> bool:
    """Whether its player has to be loaded again. Only a seat that can lose its player says so."""
    return bool(getattr(seat, "must_reload", False))


def explanations_of(seat: Seat) -> bytes:
    """What its player has explained since this was last asked. Not every seat can say."""
    packed: bytes = getattr(seat, "explanations", bytes)()
    return packed
