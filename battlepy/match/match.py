"""A match: the unit of work. From a plain description it yields records."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal

from battlepy.common.errors import LoadError, MachineError, UsageError
from battlepy.entries.source import Source
from battlepy.game.record import SIDES, Fault, GameRecord, Reason
from battlepy.game.referee import Referee
from battlepy.game.seat import FaultError
from battlepy.loading.randomness import seeded_state
from battlepy.match.budget import Budgets
from battlepy.match.inspection import profiled, with_explanations
from battlepy.match.opening import AgentSeat, open_agent, pin_to_core
from battlepy.match.rounds import KNOCKOUT
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import SideTally, Tally
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import AbsentSeat

MAX_GAMES = 10**9
EXTRA_GAMES = 20
"""The most that a level knockout match goes on for, a pair at a time."""


def check_games(games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise UsageError(f"a match of {games} games is not possible. Give 1 to {MAX_GAMES:,}.")


@dataclass(frozen=True)
class Match:
    sources: tuple[Source, Source]
    options: AgentOptions
    games: int
    seed: int
    """The run's."""
    repeat: int = 0
    """Which of the pair's separate matches it is."""
    by_lot: bool = field(default=False, kw_only=True)
    """Whether a lot gives the first shot of an odd game out. If not, side 0 has it."""
    graded: bool = field(default=False, kw_only=True)
    """Whether side 1 is a baseline, which gives every entry on side 0 the same luck."""

    def __post_init__(self) -> None:
        check_games(self.games)

    @property
    def odd_first(self) -> int:
        return self.seed_of("lot") % 2 if self.by_lot else 0

    @property
    def extra_games(self) -> int:
        return EXTRA_GAMES if self.repeat == KNOCKOUT else 0

    def seed_of(self, side: int | Literal["lot"]) -> int:
        later = [self.repeat] if self.repeat else []
        first = "" if self.graded else self.sources[0].id
        return derive_seed(self.seed, first, self.sources[1].id, side, *later)


@dataclass(frozen=True)
class OpenMatch:
    """A match whose agents are loaded."""

    tally: Tally
    """Counts each record before `games` yields it."""
    games: Iterator[GameRecord]
    seats: tuple[AgentSeat, AgentSeat]
    referee: Referee


@contextmanager
def open_match(
    match: Match, output: CapturedOutput, *, must_load: bool = True
) -> Iterator[OpenMatch]:
    """Loads both agents. Unless it `must_load`, one that cannot forfeits every game.

    Loading and playing raise `MachineError` for a failure that is neither agent's.
    """
    with ExitStack() as stack:
        stack.enter_context(pin_to_core(match.sources, match.options))

        def keep_output() -> None:
            for side in SIDES:
                tally.sides[side].output = output.text(side)

        def seat(side: int) -> AgentSeat:
            source, rival = match.sources[side], match.sources[1 - side]
            try:
                return stack.enter_context(
                    open_agent(source, match.options, match.seed_of(side), output, side, rival)
                )
            except LoadError as error:
                if must_load or isinstance(error, MachineError):
                    raise
                fault = Fault.of(Reason.CRASH, "it did not load", str(error), error.traceback)
                return AbsentSeat(source.spec, fault)

        first, second = map(SideTally.of, match.sources)
        tally = Tally((first, second))
        # It runs after the seats have closed, when the last of their output has arrived.
        stack.callback(keep_output)
        seats = seat(0), seat(1)
        for played, seated in zip(tally.sides, seats, strict=True):
            played.name, played.hints = seated.name, seated.hints
        referee = Referee(match.options.rules, seats)
        games = play_games(referee, match.games, tally, match.odd_first, match.extra_games)
        if match.graded:
            games = _reseeding(seats[1], match.seed_of(1), games, match.games)
        if match.options.explain:
            games = with_explanations(games, seats)
        if match.options.profile:
            for played, seated in zip(tally.sides, seats, strict=True):
                games = profiled(games, seated, played)
        yield OpenMatch(tally, games, seats, referee)


def _reseeding(
    seat: AgentSeat, seed: int, records: Iterator[GameRecord], games: int
) -> Iterator[GameRecord]:
    """So that the fleet of one game does not depend on how long the games before it took."""
    set_state = getattr(seat, "set_random_state", None)
    for number, record in enumerate(records, 1):
        if set_state and number < games:
            with suppress(FaultError):
                set_state(seeded_state(derive_seed(seed, "game", number)))
        yield record


def play_games(
    referee: Referee, games: int, tally: Tally, odd_first: int = 0, extra_games: int = 0
) -> Iterator[GameRecord]:
    """Side 0 fires first in the first game, and then they alternate.

    Side `odd_first` does in the last of an odd number of games. While the sides are then
    level, they play further pairs of games, up to `extra_games`.
    """
    budgets = Budgets(referee.seats)
    overdrawn: dict[int, Fault] = {}
    for number in range(games + extra_games):
        first = (number if number < games else number - games) % 2
        if first == 0:
            if number >= games and tally.leader is not None:
                return
            # Only between pairs of games, so that two agents that hang alike run out together.
            overdrawn = overdrawn or budgets.overdrawn(number)
            if number == games - 1:
                first = odd_first
        if overdrawn:
            loser = first if first in overdrawn else 1 - first
            record = GameRecord(first, (None, None), (), 1 - loser, overdrawn[loser])
        else:
            record = referee.play(first)
            if record.forfeit or record.late_faults:
                budgets.charge(record)
        tally.add(record)
        yield record
