"""Helpers for an agent's own tests. See docs/authoring.md.

The agent runs in this process, and what it raises reaches the test with its own traceback.
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from random import Random
from types import TracebackType

from battlepy.authoring.check.advice import wasted_shots
from battlepy.authoring.position import Hits, as_cell, told_shots
from battlepy.common.errors import LoadError, UsageError
from battlepy.entries.source import ClassSource, PythonSource
from battlepy.game.grid import WATER, Grid
from battlepy.game.placements import Cell
from battlepy.game.referee import Referee
from battlepy.game.rules import DEFAULT_RULES, Rules, require_rules
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult
from battlepy.loading.faults import is_engine_file
from battlepy.match.api import Agent, source_of
from battlepy.match.seeds import derive_seed
from battlepy.seats.local import LocalSeat
from battlepy.seats.options import AgentOptions
from battlepy.seats.scripted import FleetRevealingSeat, ScriptedSeat, sparing_shots
from battlepy.seats.trusted import trusted_seat

__all__ = ["ForfeitError", "Game", "next_shot", "play_against"]
__tracebackhide__ = True  # pytest leaves this module's frames out


class ForfeitError(AssertionError):
    """The agent would have forfeited, though not by an ordinary exception of its own."""


@dataclass(frozen=True)
class Game:
    """The agent's side of one game."""

    won: bool
    shots: list[Cell]
    """In order."""
    wasted: list[Cell]
    """Those of its shots that were repeats, or off the board."""
    fleet: Grid
    """Where it placed its own ships."""


def next_shot(
    agent: Agent,
    *,
    hits: Hits = (),
    misses: Iterable[Cell] = (),
    seed: int = 0,
    rules: Rules = DEFAULT_RULES,
    debug: bool = False,
) -> Cell:
    """Starts a game, tells the agent that it had these misses and hits, and asks for its shot.

    `hits` is a list of cells on the longest ship, or a dict from ships' names to such lists.
    A ship whose every cell is listed has sunk.
    """
    require_rules(rules)
    position = told_shots(hits, misses, rules)

    def ask(seat: LocalSeat) -> Cell:
        seat.start()
        for cell, result in position.items():
            seat.suppose(cell, result)
        # Many agents strike a cell off only as they choose it, so each gets the chance to.
        while (shot := seat.turn(None, None)) in position:
            del position[shot]
        seat.tell(None, None, None)
        return shot

    return _with_seat(agent, AgentOptions(rules, trust=True, debug=debug), seed, ask)


def play_against(
    agent: Agent,
    grid: Grid | str | None = None,
    *,
    incoming: Iterable[Cell] = (),
    seed: int = 0,
    rules: Rules | None = None,
    debug: bool = False,
) -> Game:
    """Plays one game, in which the agent fires first at `grid`, or else at a random fleet.

    As text, a grid has its top row first, `.` for water, and each ship's number from 1.
    The opponent fires `incoming`, and then spares one cell of the agent's fleet.
    """
    require_rules(rules or DEFAULT_RULES)
    target = _as_grid(grid, rules, seed)
    first_shots = list(map(as_cell, incoming))

    def play(seat: LocalSeat) -> Game:
        keeper = _ErrorKeepingSeat(seat)
        shooter = FleetRevealingSeat(keeper)
        shots = sparing_shots(shooter, first_shots)
        opponent = ScriptedSeat("opponent", lambda: (target, shots))
        record = Referee(target.rules, (shooter, opponent)).play(0)
        if keeper.errors:
            raise keeper.errors[0]
        own = list(record.shots_by(0))
        return Game(record.winner == 0, own, list(wasted_shots(own, target.rules)), shooter.fleet)

    return _with_seat(agent, AgentOptions(target.rules, trust=True, debug=debug), seed, play)


def _as_grid(grid: Grid | str | None, rules: Rules | None, seed: int) -> Grid:
    if grid is None:
        return Grid.random(Random(derive_seed(seed, "test fleet")), rules or DEFAULT_RULES)
    if isinstance(grid, str):
        return Grid.from_string(grid.replace(".", WATER), rules or DEFAULT_RULES)
    # Through its text, which refuses a fleet that is not whole or that breaks the rules given.
    return Grid.from_string(grid.to_string(), rules or grid.rules)


def _with_seat[Answer](
    agent: Agent, options: AgentOptions, seed: int, use: Callable[[LocalSeat], Answer]
) -> Answer:
    source = source_of(agent)
    if not isinstance(source, PythonSource | ClassSource):
        raise UsageError(
            f"these helpers need a class or a Python file. Try: battlepy check {source.spec}"
        )
    write = partial(print, end="", file=sys.stdout)
    try:
        with trusted_seat(source, options, derive_seed(seed, "test agent"), write) as seat:
            return use(seat)
    except (FaultError, LoadError) as error:
        failure = _as_the_agents_own(error)
    # Out here, so that no error of ours is chained to it.
    raise failure


def _as_the_agents_own(error: FaultError | LoadError) -> Exception:
    cause = error.__cause__
    frames = _without_our_frames(cause.__traceback__ if cause else None)
    if isinstance(cause, Exception) and not isinstance(cause, FaultError):
        return cause.with_traceback(frames)
    if isinstance(error, LoadError):
        return LoadError(str(error), error.traceback).with_traceback(frames)
    return ForfeitError(f"{error.fault.reason}: {error.fault.message}").with_traceback(frames)


def _without_our_frames(frames: TracebackType | None) -> TracebackType | None:
    kept = []
    while frames:
        if not is_engine_file(frames.tb_frame.f_code.co_filename):
            kept.append(frames)
        frames = frames.tb_next
    for entry in reversed(kept):
        frames = TracebackType(frames, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return frames


class _ErrorKeepingSeat:
    """A seat that keeps the errors themselves, of which the referee keeps only the text."""

    seconds = 0.0

    def __init__(self, seat: LocalSeat) -> None:
        self.errors: list[FaultError] = []
        self._seat = seat

    def start(self) -> Grid:
        return self._call(self._seat.start)

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        return self._call(lambda: self._seat.turn(result, incoming))

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        self._call(lambda: self._seat.tell(result, incoming, won))

    def _call[Answer](self, step: Callable[[], Answer]) -> Answer:
        try:
            return step()
        except FaultError as error:
            self.errors.append(error)
            raise
