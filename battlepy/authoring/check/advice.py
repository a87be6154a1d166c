"""Habits that forfeit nothing, but lose games all the same."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import Ending, GameRecord, Reason
from battlepy.game.rules import Rules

GAMES_TO_SHOW_A_HABIT = 10


class Advice(NamedTuple):
    kind: str
    message: str


def wasted_shots(shots: Iterable[Cell], rules: Rules) -> Iterator[Cell]:
    """Those that could not hit: repeats, and shots off the board."""
    fresh = set(rules.cells)
    for shot in shots:
        if shot in fresh:
            fresh.remove(shot)
        else:
            yield shot


@dataclass
class _Waste:
    count: int = 0
    example: Cell | None = None


@dataclass
class Habits:
    """What is noticed of an agent over all its games."""

    rules: Rules
    _shots: int = 0
    _repeats: _Waste = field(default_factory=_Waste)
    _strays: _Waste = field(default_factory=_Waste)
    _unfinished: int = 0
    _most_seconds: float = 0.0
    _placements: int = 0
    _first_fleet: Grid | None = None
    _fleet_varies: bool = False

    def add(self, record: GameRecord, side: int) -> None:
        shots = record.shots_by(side)
        self._shots += len(shots)
        for shot in wasted_shots(shots, self.rules):
            waste = self._repeats if self.rules.on_board(shot) else self._strays
            waste.count += 1
            waste.example = waste.example or shot
        self._unfinished += record.ending is Ending.DRAW
        if all(fault.reason is not Reason.CLOCK for _, fault in record.faults):
            self._most_seconds = max(self._most_seconds, record.seconds[side])
        if fleet := record.fleets[side]:
            self._placements += 1
            self._first_fleet = self._first_fleet or fleet
            self._fleet_varies |= fleet != self._first_fleet

    def extend(self, later: Habits) -> None:
        """Adds what was noticed in another match."""
        self._shots += later._shots
        for waste, more in (self._repeats, later._repeats), (self._strays, later._strays):
            waste.count += more.count
            waste.example = waste.example or more.example
        self._unfinished += later._unfinished
        self._most_seconds = max(self._most_seconds, later._most_seconds)
        self._placements += later._placements
        self._first_fleet = self._first_fleet or later._first_fleet
        self._fleet_varies |= later._fleet_varies or later._first_fleet not in (
            None,
            self._first_fleet,
        )

    def advice(self, clock: float, *, is_python: bool) -> Iterator[Advice]:
        if self._repeats.count:
            yield Advice(
                "repeated_shots",
                f"{self._wasted(self._repeats)} on cells that it had fired at before, such as "
                f"{self._repeats.example}. A repeat always misses: keep track of your shots.",
            )
        if self._strays.count:
            yield Advice(
                "off_board_shots",
                f"{self._wasted(self._strays)} off the board, as at {self._strays.example}. "
                f"Cells run from (0, 0) to {self.rules.cells[-1]}.",
            )
        if self._unfinished:
            yield Advice(
                "unfinished",
                f"It can leave a fleet afloat after {self.rules.shot_limit:,} shots. "
                "Are there cells that it never fires at?",
            )
        if self._most_seconds > clock / 2:
            yield Advice(
                "clock",
                f"It used {self._most_seconds / clock:.0%} of its {clock:g} s clock in "
                "one game, and would forfeit on a slower machine. "
                f"Watch {'self.timeLeft' if is_python else 'the time left'}.",
            )
        if self._keeps_one_fleet():
            yield Advice(
                "same_fleet",
                "It placed the same fleet in every game, and an opponent that learns will sink "
                "that without a miss. "
                f"Try {'self.placeShipsRandomly()' if is_python else 'a random fleet'}.",
            )

    def _wasted(self, waste: _Waste) -> str:
        return f"It wasted {waste.count:,} of {self._shots:,} shots"

    def _keeps_one_fleet(self) -> bool:
        has_choice = any(len(placements) > 1 for placements in self.rules.placements)
        return has_choice and self._placements >= GAMES_TO_SHOW_A_HABIT and not self._fleet_varies
