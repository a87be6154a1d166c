"""The job that scoring consists of: a fresh instance of one agent fires at one block of fleets."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random

from battlepy.common.errors import LoadError
from battlepy.entries.source import Source
from battlepy.game.grid import Grid
from battlepy.game.record import Ending, Fault, GameRecord
from battlepy.game.referee import Referee
from battlepy.game.rules import Rules
from battlepy.match.budget import SPENT
from battlepy.match.inspection import profiled
from battlepy.match.match import play_games
from battlepy.match.opening import AgentSeat, open_agent, pin_to_core
from battlepy.match.probe import MemoryProbe
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import SideTally, Tally
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import FleetRevealingSeat, ScriptedSeat, sparing_shots

AGENT = 0
"""The side on which an agent meets a script."""


def tally_against_script(source: Source) -> Tally:
    return Tally((SideTally.of(source), SideTally("script", "script")))


@dataclass
class Block:
    fleets: range
    """Their numbers."""
    tally: Tally
    output: CapturedOutput
    shots: list[int] = field(default_factory=list)
    """What each fleet took to sink, or 0 if it stayed afloat."""
    load_error: LoadError | None = None

    @property
    def share_done(self) -> float:
        return len(self.shots) / len(self.fleets)

    @property
    def spent_budget(self) -> Fault | None:
        """The forfeit of an agent that has hung or crashed too often to play on."""
        causes = self.tally.sides[AGENT].causes.values()
        return next((cause.fault for cause in causes if cause.fault.message == SPENT), None)

    @classmethod
    def forfeited(cls, source: Source, fleets: range, fault: Fault) -> Block:
        tally = tally_against_script(source)
        tally.sides[AGENT].note(fault, 1, count=len(fleets))
        return cls(fleets, tally, CapturedOutput(0), [0] * len(fleets))


def play_block(
    options: AgentOptions, seed: int, fleets: range, probed: bool, sources: tuple[Source, ...]
) -> Generator[Block]:
    """Yields the block after each game, and once more when the agent has closed.

    If it is `probed`, its tally then says whether the agent is `memoryless`.
    """
    (source,) = sources
    block = Block(fleets, tally_against_script(source), CapturedOutput(options.output_limit))
    agent_seed = derive_seed(seed, "score agent", source.id, fleets.start)
    probe = MemoryProbe(source, options, AGENT)
    with ExitStack() as stack:
        stack.enter_context(pin_to_core(sources, options))
        try:
            seat = stack.enter_context(open_agent(source, options, agent_seed, block.output))
        except LoadError as error:
            block.load_error = error
        else:
            side = block.tally.sides[AGENT]
            side.name, side.hints = seat.name, seat.hints
            games = _games(seat, _draw_fleets(options.rules, seed, fleets), block.tally)
            if options.profile:
                games = profiled(games, seat, side)
            for record in probe.sampling(seat, games, len(fleets)) if probed else games:
                sunk = record.ending is Ending.SUNK
                block.shots.append(len(record.shots_by(AGENT)) if sunk else 0)
                yield block
    block.tally.sides[AGENT].memoryless = probe.finds_no_memory(agent_seed)
    yield block


def skip_block(fleets: range, sources: tuple[Source, ...]) -> Generator[Block]:
    """Keeps the place of an agent that plays no more."""
    yield Block(fleets, tally_against_script(sources[0]), CapturedOutput(0))


def _games(seat: AgentSeat, grids: tuple[Grid, ...], tally: Tally) -> Iterator[GameRecord]:
    shooter = FleetRevealingSeat(seat)
    target = ScriptedSeat("target", lambda: (grids[tally.games], sparing_shots(shooter)))
    return play_games(Referee(grids[0].rules, (shooter, target)), len(grids), tally)


@lru_cache(maxsize=1)
def _draw_fleets(rules: Rules, seed: int, numbers: range) -> tuple[Grid, ...]:
    """Cached, because every agent has a block before any has the next."""
    return tuple(Grid.random(Random(derive_seed(seed, "score fleet", n)), rules) for n in numbers)
