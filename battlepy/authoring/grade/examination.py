"""What checking and scoring found of one entry, in a form that the results file can keep."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from battlepy.authoring.check.advice import Advice
from battlepy.authoring.check.findings import Finding
from battlepy.game.record import Fault
from battlepy.stats.intervals import Mean
from battlepy.store.packing import read_fault, write_fault


class Sighting(NamedTuple):
    """Faults of one kind, and the first game that showed one."""

    fault: Fault
    late: bool
    games: int
    first_game: int
    opponent: str = ""
    """One of `check`'s by its name, or a sample by its module."""
    circumstance: str = ""
    fleet: str = ""
    """The opponent's, as `Grid.to_string` gives it, where that may be the cause."""

    @classmethod
    def of(cls, finding: Finding) -> Sighting:
        opponent, games = finding.opponent, finding.counts.total()
        fleet = finding.fleet.to_string() if finding.fleet and opponent.fleet_matters else ""
        where = finding.game, opponent.name, finding.circumstance, fleet
        return cls(finding.fault, finding.late, games, *where)


@dataclass
class Examination:
    agent: str
    file: str
    fingerprint: str
    fleets: int
    """How many it was given to sink."""
    sunk: int = 0
    mean_shots: Mean = field(default_factory=Mean)
    """Like the median, it covers every fleet, sunk or not."""
    median_shots: float | None = None
    score_faults: list[Sighting] = field(default_factory=list)
    check_games: int = 0
    check_finished: bool = False
    check_faults: list[Sighting] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)

    def to_json(self) -> str:
        return json.dumps(vars(self), default=write_fault)

    @classmethod
    def from_json(cls, text: str) -> Examination:
        saved: dict[str, Any] = dict(json.loads(text))
        saved["mean_shots"] = Mean(*saved["mean_shots"])
        saved["advice"] = [Advice(*advice) for advice in saved["advice"]]
        for name in "score_faults", "check_faults":
            saved[name] = [Sighting(read_fault(fault), *rest) for fault, *rest in saved[name]]
        return cls(**saved)
