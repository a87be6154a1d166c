"""The running count of a match. It takes the same room after a million games as after ten."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from battlepy.entries.source import Source
from battlepy.game.record import Fault, GameRecord, Reason
from battlepy.seats.profile import Profile

MAX_CAUSES = 20
OTHER_CAUSES = "other causes"


class Verdict(StrEnum):
    """Which side a sequential test finds better."""

    P1 = "p1"
    P2 = "p2"
    EVEN = "even"
    UNDECIDED = "undecided"


@dataclass(slots=True)
class Cause:
    """Faults of one kind, at one place in an agent's code."""

    fault: Fault
    """The first of them."""
    first_game: int
    """From 1."""
    late: bool = False
    """Whether they came once the game was decided, and so cost nothing."""
    count: int = 0


@dataclass(slots=True)
class SideTally:
    """One agent's part in a match. `name`, `hints`, `output` and faults are untrusted text."""

    agent: str
    """Its id."""
    name: str
    wins: int = 0
    sinkings: int = 0
    """Games won by sinking the fleet."""
    shots_to_win: int = 0
    """In those games together."""
    seconds: float = field(default=0.0, compare=False)
    causes: dict[tuple[Reason, str, bool], Cause] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    output: str = ""
    spec: str = field(default="", compare=False)
    file: str | None = field(default=None, compare=False)
    """The one that played."""
    memoryless: bool | None = field(default=None, compare=False)
    """Whether a probe found that it keeps nothing between games; `None` if there was none."""
    profile: Profile = field(default_factory=Profile, compare=False, repr=False)
    """Empty without --profile, and never saved."""

    @classmethod
    def of(cls, source: Source) -> SideTally:
        return cls(source.id, source.spec, spec=source.spec, file=source.file or None)

    def before_play(self) -> SideTally:
        """Who it is, with every count at zero."""
        known = {name: getattr(self, name) for name in ("hints", "spec", "file", "memoryless")}
        return SideTally(self.agent, self.name, **known)

    @property
    def mean_shots_to_win(self) -> float | None:
        return self.shots_to_win / self.sinkings if self.sinkings else None

    @property
    def forfeits(self) -> Counter[Reason]:
        counts: Counter[Reason] = Counter()
        for cause in self.causes.values():
            if not cause.late:
                counts[cause.fault.reason] += cause.count
        return counts

    def note(self, fault: Fault, game: int, *, late: bool = False, count: int = 1) -> None:
        key = fault.reason, fault.place or fault.message, late
        if key not in self.causes and len(self.causes) >= MAX_CAUSES:
            key, fault = (fault.reason, OTHER_CAUSES, late), Fault(fault.reason, OTHER_CAUSES)
        self.causes.setdefault(key, Cause(fault, game, late)).count += count


@dataclass(slots=True)
class Tally:
    """The result of a match, or of as much of it as has been played."""

    sides: tuple[SideTally, SideTally]
    draws: int = 0
    verdict: Verdict | None = None
    """Only from format 1, which tested within one match."""

    @property
    def games(self) -> int:
        return self.sides[0].wins + self.sides[1].wins + self.draws

    @property
    def agents(self) -> tuple[str, str]:
        return self.sides[0].agent, self.sides[1].agent

    @property
    def leader(self) -> int | None:
        """The side that has won more games."""
        lead = self.sides[0].wins - self.sides[1].wins
        return None if lead == 0 else int(lead < 0)

    def ms_per_game(self, side: int) -> float:
        return 1000 * self.sides[side].seconds / max(self.games, 1)

    def add_match(self, match: Tally) -> None:
        """Its games are numbered on from those so far."""
        before = self.games
        self.draws += match.draws
        for total, side in zip(self.sides, match.sides, strict=True):
            total.wins += side.wins
            total.sinkings += side.sinkings
            total.shots_to_win += side.shots_to_win
            total.seconds += side.seconds
            total.profile.add(side.profile)
            total.output = total.output or side.output
            for c in side.causes.values():
                total.note(c.fault, before + c.first_game, late=c.late, count=c.count)

    def add(self, record: GameRecord) -> None:
        self.sides[0].seconds += record.seconds[0]
        self.sides[1].seconds += record.seconds[1]
        if record.winner is None:
            self.draws += 1
        else:
            winner = self.sides[record.winner]
            winner.wins += 1
            if record.forfeit:
                self.sides[1 - record.winner].note(record.forfeit, self.games)
            else:
                winner.sinkings += 1
                winner.shots_to_win += len(record.shots_by(record.winner))
        for side, fault in record.late_faults:
            self.sides[side].note(fault, self.games, late=True)


type Watcher = Callable[[Tally, GameRecord], None]
"""Called after each game, with the tally that includes it."""
