"""A match: the unit of work. From a plain description it yields records."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from battlepy.common.errors import LoadError, UsageError
from battlepy.entries.source import Source
from battlepy.game.record import SIDES, Fault, GameRecord, Reason
from battlepy.game.referee import Referee
from battlepy.match.opening import AgentSeat, open_agent, pin_to_core
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import SideTally, Tally
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import AbsentSeat

MAX_GAMES = 10**9
STALLS_IN_A_ROW = 10
_STALLS = (Reason.CLOCK, Reason.CRASH)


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

    def __post_init__(self) -> None:
        check_games(self.games)

    def seed_of(self, side: int) -> int:
        return derive_seed(self.seed, self.sources[0].id, self.sources[1].id, side)


@dataclass(frozen=True)
class OpenMatch:
    """A match whose agents are loaded."""

    tally: Tally
    """Counts each record before `games` yields it."""
    games: Iterator[GameRecord]


@contextmanager
def open_match(
    match: Match, output: CapturedOutput, *, must_load: bool = True
) -> Iterator[OpenMatch]:
    """Loads both agents. Unless it `must_load`, one that cannot forfeits every game."""
    with ExitStack() as stack:
        stack.enter_context(pin_to_core(match.sources, match.options))

        def keep_output() -> None:
            for side in SIDES:
                tally.sides[side].output = output.text(side)

        def seat(side: int) -> AgentSeat:
            source = match.sources[side]
            try:
                return stack.enter_context(
                    open_agent(source, match.options, match.seed_of(side), output, side)
                )
            except LoadError as error:
                if must_load:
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
        yield OpenMatch(tally, play_games(Referee(match.options.rules, seats), match.games, tally))


def play_games(referee: Referee, games: int, tally: Tally) -> Iterator[GameRecord]:
    """Side 0 fires first in the first game, and then they alternate."""
    stalls: list[list[Fault]] = [[], []]
    for number in range(games):
        first = number % 2
        stalling = any(stalls)
        record = _unplayed_forfeit(first, stalls) if stalling else None
        if record is None:
            record = referee.play(first)
            if stalling or record.forfeit or record.late_faults:
                _count_stalls(record, stalls)
        tally.add(record)
        yield record


def _count_stalls(record: GameRecord, stalls: list[list[Fault]]) -> None:
    latest = {side: fault for side, fault in record.faults if fault.reason in _STALLS}
    for side in SIDES:
        stalls[side] = [*stalls[side], latest[side]] if side in latest else []


def _unplayed_forfeit(first: int, stalls: list[list[Fault]]) -> GameRecord | None:
    """A game lost unplayed, so that nobody waits out a hung agent's clock a thousand times."""
    for side in (first, 1 - first):
        if len(stalls[side]) >= STALLS_IN_A_ROW:
            message = f"not played, after {STALLS_IN_A_ROW} clock or crash forfeits in a row"
            fault = Fault(stalls[side][-1].reason, message)
            return GameRecord(first, (None, None), (), 1 - side, fault)
    return None
