"""One person's results."""

import os
from dataclasses import dataclass, field
from typing import NamedTuple

from battlepy.authoring.grade.examination import Examination
from battlepy.authoring.grade.failures import Failure
from battlepy.entries.source import Person, Source, is_url
from battlepy.stats.series import Series

ENTRY, BASELINE = 0, 1
"""Their sides in every match."""


class Baseline(NamedTuple):
    source: Source
    """With an id and a spec that no entry has."""
    label: str
    """Its own id, for the organiser."""
    name: str = ""
    """What it calls itself, for the students."""
    module: str = ""
    """If it is a sample, which every student has."""


@dataclass
class Grade:
    spec: str
    person: Person | None
    source: Source | None
    """`None` if no agent was found in what was handed in."""
    name: str = ""
    problem: str = ""
    """Why it could not be loaded."""
    traceback: str = ""
    examination: Examination | None = None
    series: dict[str, Series] = field(default_factory=dict)
    """By the baseline's id, once all the matches against it have been played."""
    failures: list[Failure] = field(default_factory=list)
    is_complete: bool = False

    @property
    def id(self) -> str:
        if self.person:
            return self.person.number
        if self.source:
            return self.source.id
        return self.spec if is_url(self.spec) else os.path.basename(os.path.normpath(self.spec))

    @property
    def status(self) -> str:
        return "did not load" if self.problem else "graded" if self.is_complete else "incomplete"

    @property
    def forfeits(self) -> int:
        """In the games that count: its score's, and those against the baselines."""
        faults = self.examination.score_faults if self.examination else []
        sides = (series.total.sides[ENTRY] for series in self.series.values())
        return sum(seen.games for seen in faults if not seen.late) + sum(
            side.forfeits.total() for side in sides
        )
