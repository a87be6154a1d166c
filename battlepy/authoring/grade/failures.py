"""An entry's faults, each listed once wherever it came."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from battlepy.authoring.grade.examination import Examination, Sighting
from battlepy.game.record import Fault, Reason
from battlepy.match.budget import SPENT
from battlepy.match.tally import Cause

type Kind = tuple[Reason, str]


def kind_of(fault: Fault) -> Kind:
    """The clock runs out wherever the agent happens to be."""
    return fault.reason, "" if fault.reason is Reason.CLOCK else fault.place or fault.message


@dataclass
class Failure:
    fault: Fault
    late: bool = True
    """Whether it only ever came once a game was decided."""
    check_games: int = 0
    score_games: int = 0
    match_games: Counter[str] = field(default_factory=Counter)
    """By the baseline's id."""
    practice: Sighting | None = None
    """A game that shows it, and that the author may play again."""

    @property
    def graded_games(self) -> int:
        return self.score_games + self.match_games.total()


def failures_of(
    examination: Examination, causes: Mapping[str, Iterable[Cause]]
) -> dict[Kind, Failure]:
    """`causes` are those of its matches, by the baseline's id."""
    found: dict[Kind, Failure] = {}

    def failure(fault: Fault, late: bool) -> Failure:
        kind = kind_of(fault)
        if fault.message == SPENT:
            kind = next((earlier for earlier in found if earlier[0] is fault.reason), kind)
        known = found.setdefault(kind, Failure(fault))
        known.late &= late
        return known

    for seen in examination.check_faults:
        known = failure(seen.fault, seen.late)
        known.check_games += seen.games
        known.practice = known.practice or seen
    for seen in examination.score_faults:
        failure(seen.fault, seen.late).score_games += seen.games
    for baseline, of_baseline in causes.items():
        for cause in of_baseline:
            failure(cause.fault, cause.late).match_games[baseline] += cause.count
    return found
