"""Finding out whether an agent keeps anything between games. If not, its games are independent.

A fresh instance, with another seed, gets the random state and the news of a few of the match's
games. One that keeps nothing plays them exactly as they were played.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Protocol, cast

from battlepy.common.errors import BattlePyError
from battlepy.entries.source import FileSource, Source
from battlepy.game.placements import Cell
from battlepy.game.record import SIDES, GameRecord, Reason
from battlepy.game.referee import Referee
from battlepy.game.seat import FaultError, Seat
from battlepy.game.target import ShotResult
from battlepy.match.match import Match, OpenMatch, open_match
from battlepy.match.opening import confinement_gap, open_agent, pin_to_core, prepare_sandbox
from battlepy.match.seeds import derive_seed
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import AbsentSeat, ScriptedSeat

_CHECKPOINTS = (0, 0.5, 0.9)
"""Shares of the match. From each, the first game after a win and after a loss are sampled."""
_OUTLASTING = (Reason.CLOCK, Reason.CRASH)
"""Failures that bear on later games, through a reload or the match's budget."""


class RepeatableSeat(Seat, Protocol):
    """Both calls are for between games, and may raise `FaultError`."""

    def random_state(self) -> bytes:
        """Opaque, and empty while the agent has drawn no random number."""

    def set_random_state(self, state: bytes) -> None: ...


class _Sample(NamedTuple):
    state: bytes
    record: GameRecord
    after_win: bool


@contextmanager
def open_probed_match(
    match: Match, output: CapturedOutput, *, must_load: bool = True
) -> Iterator[OpenMatch]:
    """As `open_match`. Once its games are over, each side's tally says if it is `memoryless`."""
    with open_match(match, output, must_load=must_load) as opened:
        probes = [MemoryProbe(match.sources[side], match.options, side) for side in SIDES]
        games = opened.games
        for probe, seat in zip(probes, opened.seats, strict=True):
            games = probe.sampling(seat, games, match.games)
        yield replace(opened, games=games)
    for side, probe in enumerate(probes):
        opened.tally.sides[side].memoryless = probe.finds_no_memory(match.seed_of(side))


class MemoryProbe:
    """Pass a match's games through `sampling`. Ask `finds_no_memory` when its seats are closed."""

    def __init__(self, source: Source, options: AgentOptions, side: int) -> None:
        self._source, self._side = source, side
        # Sandboxed even with --trust, or the fresh instance might overwrite what the agent saved.
        self._options = replace(
            options, trust=False, debug=False, must_confine=False, explain=False, profile=False
        )
        self._is_trusted = options.trust
        prepare_sandbox(source, self._options)
        self._samples: list[_Sample] = []
        self._in_doubt = not isinstance(source, FileSource)

    def sampling(
        self, seat: Seat, records: Iterator[GameRecord], games: int
    ) -> Iterator[GameRecord]:
        """Yields the `games` records, each of which must be played only when it is asked for."""
        self._in_doubt |= isinstance(seat, AbsentSeat)
        checkpoints = {max(int(share * games), 1) for share in _CHECKPOINTS}
        wanted: set[bool] = set()
        after_win = False
        for number in range(games):
            if number in checkpoints:
                wanted = {True, False}
            state = None
            if (after_win in wanted or number == games - 1) and not self._in_doubt:
                wanted.discard(after_win)
                try:
                    state = cast(RepeatableSeat, seat).random_state()
                except FaultError:
                    self._in_doubt = True
            record = next(records)
            if state is not None:
                self._samples.append(_Sample(state, record, after_win))
            if record.forfeit or record.late_faults:
                faults = (fault for side, fault in record.faults if side == self._side)
                self._in_doubt |= any(fault.reason in _OUTLASTING for fault in faults)
            after_win = record.winner == self._side
            yield record
        yield from records

    def finds_no_memory(self, seed: int) -> bool:
        """Any doubt is a no. `seed` is the one that the sampled instance had."""
        if self._in_doubt or not self._samples:
            return False
        samples = self._samples[::-1]
        try:
            if self._is_trusted and confinement_gap([self._source], self._options):
                return False
            with self._fresh_instance(seed, 0) as seat:
                drew_while_loading = bool(seat.random_state())
                if not self._plays_alike(seat, samples):
                    return False
            # It may have drawn one of a few plans for the match, and the same one by luck.
            for number, sample in enumerate(samples * drew_while_loading, 1):
                with self._fresh_instance(seed, number) as seat:
                    if not self._plays_alike(seat, [sample]):
                        return False
        except BattlePyError, FaultError:
            return False
        return True

    @contextmanager
    def _fresh_instance(self, seed: int, number: int) -> Iterator[RepeatableSeat]:
        seed = derive_seed(seed, "probe", number)
        with (
            pin_to_core([self._source], self._options),
            open_agent(self._source, self._options, seed, CapturedOutput(0)) as seat,
        ):
            yield cast(RepeatableSeat, seat)

    def _plays_alike(self, seat: RepeatableSeat, samples: Sequence[_Sample]) -> bool:
        side = self._side
        for (state, record, _), following in zip(samples, [*samples[1:], samples[0]], strict=True):
            seat.set_random_state(state)
            own: Seat = _OtherVerdict(seat, won=not following.after_win)
            rival = _as_played(record, 1 - side)
            again = Referee(self._options.rules, (rival, own) if side else (own, rival)).play(
                record.first
            )
            # Where the rival forfeited, its script plays on.
            is_cut = record.forfeit and record.winner == side
            shots = again.shots[: len(record.shots)] if is_cut else again.shots
            if again.fleets[side] != record.fleets[side] or shots != record.shots:
                return False
            if not is_cut and again.winner != record.winner:
                return False
        return True


def _as_played(record: GameRecord, side: int) -> Seat:
    fleet, shots = record.fleets[side], record.shots_by(side) or [(0, 0)]
    if fleet is None:
        return AbsentSeat("", dict(record.faults)[side])
    return ScriptedSeat("", lambda: (fleet, shots))


class _OtherVerdict:
    """Gives a seat a past that differs from the match's, so that any memory of it shows."""

    seconds = 0.0

    def __init__(self, seat: Seat, *, won: bool) -> None:
        self.start, self.turn = seat.start, seat.turn
        self._seat, self._won = seat, won

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        self._seat.tell(result, incoming, None if won is None else self._won)
