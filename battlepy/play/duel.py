"""A person against agents. The terminal and the web page both play through this."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from random import Random

from battlepy.common.text import plain
from battlepy.entries.bundled import SAMPLE_SPECS, SAMPLES_FOLDER
from battlepy.entries.finder import Finder
from battlepy.entries.locate import from_file
from battlepy.entries.source import Source
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import SIDES, GameRecord
from battlepy.game.referee import Referee
from battlepy.match.opening import AgentSeat, open_agent
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import SideTally, Tally
from battlepy.play.cells import MoveError
from battlepy.play.fleet_editor import FleetEditor
from battlepy.play.human_seat import Aim, HumanSeat
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import FleetRevealingSeat

LEVELS = dict(enumerate(SAMPLE_SPECS, 1))
DEFAULT_OPPONENT = "samples.hunt_target"


def bundled_source(spec: str) -> Source:
    """Our own sample, even if the current folder has one of the same name."""
    found = Finder((SAMPLES_FOLDER,)).find(spec)
    assert found and found.file
    return from_file(spec, None, found.file)


class Duel:
    """A run of games against one agent, which lives through them all and so can learn."""

    def __init__(self, spec: str, agent: AgentSeat, lot: Random, flush: Callable[[], None]) -> None:
        self.spec, self.name = spec, plain(agent.name)
        self.tally = Tally((SideTally("", "You"), SideTally(spec, self.name)))
        self.first = 0
        """Who fires first in the game in hand."""
        self._agent = FleetRevealingSeat(agent)
        self._lot = lot
        self._flush_output = flush

    @property
    def secret_fleet(self) -> Grid:
        """The agent's, in the game in hand."""
        return self._agent.fleet

    def play(self, fleet: Grid, aim: Aim) -> tuple[HumanSeat, GameRecord]:
        def aim_after_output(seat: HumanSeat) -> Cell | None:
            self._flush_output()
            return aim(seat)

        seat = HumanSeat(fleet, aim_after_output)
        self.first = self._lot.choice(SIDES)
        record = Referee(fleet.rules, (seat, self._agent)).play(self.first)
        self.tally.add(record)
        self._flush_output()
        return seat, record


class Opponents(ExitStack):
    """The ladder and the agent that was asked for. Each is loaded when it is first chosen.

    Enter and use it in one thread. `on_output` gets hints, and each line that an agent prints.
    """

    def __init__(
        self, wanted: Source, options: AgentOptions, seed: int, on_output: Callable[[str], None]
    ) -> None:
        super().__init__()
        self.rules = options.rules
        self.specs = tuple(dict.fromkeys((*SAMPLE_SPECS, wanted.spec)))
        self.wanted = wanted
        self._options, self._seed, self._on_output = options, seed, on_output
        self._duels: dict[str, Duel] = {}
        self._dice = Random(derive_seed(seed, "person"))

    def duel(self, spec: str) -> Duel:
        if spec not in self.specs:
            raise MoveError("That opponent is not on offer. Name it with --against.")
        if spec not in self._duels:
            source = self.wanted if spec == self.wanted.spec else bundled_source(spec)
            self._duels[spec] = self._seat(source)
        return self._duels[spec]

    def new_fleet_editor(self) -> FleetEditor:
        return FleetEditor(self.rules, self._dice)

    def _seat(self, source: Source) -> Duel:
        output = CapturedOutput(self._options.output_limit)

        def flush() -> None:
            for line in output.take(lambda _: source.spec):
                self._on_output(line)

        # This runs once the seat has closed, when the last of its output has arrived.
        self.callback(flush)
        seed = partial(derive_seed, self._seed, source.spec)
        agent = self.enter_context(open_agent(source, self._options, seed("agent"), output))
        flush()
        for hint in agent.hints:
            self._on_output(f"Hint for {agent.name}: {hint}")
        return Duel(source.spec, agent, Random(seed("lot")), flush)
