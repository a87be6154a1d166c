"""The seat: all that the referee knows of a player."""

from typing import NamedTuple, Protocol

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, Reason
from battlepy.game.rules import Rules


class ShotResult(NamedTuple):
    """What a shot did, as told to the side that fired it."""

    kind: Result
    name: str | None = None
    """The name of the ship that was hit, unless the rules hide it."""
    ship: int | None = None
    """Its fleet index. For the engine's own use: this never reaches an agent."""


MISSED = ShotResult(Result.MISS)


def hit_results(rules: Rules, result: Result) -> tuple[ShotResult, ...]:
    """For each ship, the result of a shot that hits or sinks it."""
    return tuple(
        ShotResult(result, None if rules.hide_ship_names else name, ship)
        for ship, (name, _) in enumerate(rules.fleet)
    )


class FaultError(Exception):
    """Raised by a seat whose player has failed."""

    def __init__(self, fault: Fault, *, in_verdict: bool = False) -> None:
        super().__init__(fault.message)
        self.fault = fault
        self.in_verdict = in_verdict
        """Whether the player had already been told that it won or lost."""

    @classmethod
    def of(cls, reason: Reason, message: str) -> FaultError:
        return cls(Fault(reason, message))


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
