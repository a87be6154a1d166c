"""A person against agents. The terminal and the web page both play through this."""

import os
from collections.abc import Callable
from contextlib import ExitStack, chdir
from dataclasses import replace
from functools import partial
from random import Random

from battlepy.common.errors import LoadError
from battlepy.common.text import plain, plain_lines
from battlepy.entries.bundled import SAMPLE_SPECS, SAMPLES_FOLDER
from battlepy.entries.files import fingerprint
from battlepy.entries.finder import Finder
from battlepy.entries.freeze import freeze
from battlepy.entries.locate import from_file
from battlepy.entries.source import PythonSource, Source
from battlepy.game.explanation import Explanation, read_explanations
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import SIDES, GameRecord
from battlepy.game.referee import Referee
from battlepy.game.seat import Seat, explanations_of
from battlepy.game.target import ShotResult
from battlepy.match.opening import open_agent
from battlepy.match.seeds import derive_seed
from battlepy.match.tally import SideTally, Tally
from battlepy.play.cells import MoveError
from battlepy.play.fleet_editor import FleetEditor
from battlepy.play.human_seat import OPPONENT, Aim, HumanSeat
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.scripted import FleetRevealingSeat

LEVELS = dict(enumerate(SAMPLE_SPECS, 1))
DEFAULT_OPPONENT = "samples.hunt_target"
LEVELS_AS_TYPED = {str(level): spec for level, spec in LEVELS.items()} | {
    spec.removeprefix("samples."): spec for spec in SAMPLE_SPECS
}


def bundled_source(spec: str) -> Source:
    """Our own sample, even if the current folder has one of the same name."""
    found = Finder((SAMPLES_FOLDER,)).find(spec)
    assert found and found.file
    return from_file(spec, None, found.file)


class Duel:
    """A run of games against one agent. It lives, and can learn, until its files change."""

    def __init__(
        self,
        find: Callable[[], Source],
        options: AgentOptions,
        seed: int,
        on_output: Callable[[str], None],
    ) -> None:
        self._find, self._options, self._on_output = find, options, on_output
        source = find()
        self.spec = self.name = source.spec
        self.tally = Tally((SideTally("", "You"), SideTally.of(source)))
        self.first = 0
        """Who fires first in the game in hand."""
        self.is_reloaded = False
        """Whether the game in hand is the first of a changed agent."""
        self.explanation: Explanation | None = None
        """What the agent said of its last shot in the game in hand."""
        self._seed = derive_seed(seed, source.id, "agent")
        self._lot = Random(derive_seed(seed, source.id, "lot"))
        self._has_failed = False
        self._source: Source | None = None
        self._loaded = ExitStack()
        self._load(source)

    @property
    def secret_fleet(self) -> Grid:
        """The agent's, in the game in hand."""
        return self._agent.fleet

    def reload_if_changed(self) -> None:
        """Call it before each game. It raises `MoveError` until a broken agent is mended."""
        try:
            source = self._find()
            self.is_reloaded = self._has_changed(source)
            if self.is_reloaded:
                self.close()
                self._load(source)
        except LoadError as error:
            for line in plain_lines(error.traceback):
                self._on_output(line)
            raise MoveError(
                f"{plain(self.spec)} no longer loads. Mend it, and start again: {plain(str(error))}"
            ) from None

    def play(self, fleet: Grid, aim: Aim) -> tuple[HumanSeat, GameRecord]:
        def aim_after_output(seat: HumanSeat) -> Cell | None:
            self._flush_output()
            return aim(seat)

        seat = HumanSeat(fleet, aim_after_output)
        self.first, self.explanation = self._lot.choice(SIDES), None
        record = Referee(fleet.rules, (seat, self._agent)).play(self.first)
        self.tally.add(record)
        self._has_failed = any(side == OPPONENT for side, _ in record.faults)
        self._flush_output()
        return seat, record

    def close(self) -> None:
        self._source = None
        self._loaded.close()

    def _has_changed(self, source: Source) -> bool:
        if not self._source:
            return True
        # A trusted agent may write to its own data files, which is no cause to start it afresh.
        if self._options.trust and not self._has_failed:
            return _code_fingerprint(source) != self._code
        return fingerprint(source) != self._source.fingerprint

    def _load(self, source: Source) -> None:
        self._code = _code_fingerprint(source)
        frozen = freeze(source, trust=self._options.trust)
        self._output = CapturedOutput(self._options.output_limit)
        with ExitStack() as stack:
            # This runs once the seat has closed, when the last of its output has arrived.
            stack.callback(self._flush_output)
            agent = stack.enter_context(open_agent(frozen, self._options, self._seed, self._output))
            self._loaded = stack.pop_all()
        self._source = frozen
        self._agent = FleetRevealingSeat(agent)
        if self._options.explain:
            self._agent.turn = partial(self._explained_turn, agent)
        self.name = self.tally.sides[OPPONENT].name = plain(agent.name)
        self._flush_output()
        for hint in agent.hints:
            self._on_output(f"Hint for {agent.name}: {hint}")

    def _explained_turn(
        self, agent: Seat, result: ShotResult | None, incoming: Cell | None
    ) -> Cell:
        shot = agent.turn(result, incoming)
        said = read_explanations(explanations_of(agent), self._options.rules)
        self.explanation = said[max(said)] if said else None
        return shot

    def _flush_output(self) -> None:
        for line in self._output.take(lambda _: self.spec):
            self._on_output(line)


def _code_fingerprint(source: Source) -> str:
    if isinstance(source, PythonSource):
        source = replace(source, files=tuple(f for f in source.files if f.endswith(".py")))
    return fingerprint(source)


class Opponents(ExitStack):
    """The ladder and the agent that was asked for. Each is loaded when it is first chosen.

    Enter and use it in one thread. `on_output` gets hints, and each line that an agent prints.
    """

    def __init__(
        self,
        find: Callable[[], Source],
        options: AgentOptions,
        seed: int,
        on_output: Callable[[str], None],
    ) -> None:
        """`find` finds the wanted agent's files as they are now."""
        super().__init__()
        self.rules = options.rules
        self.wanted = find()
        self.specs = tuple(dict.fromkeys((*SAMPLE_SPECS, self.wanted.spec)))
        self._find, self._folder = find, os.getcwd()
        self._options, self._seed, self._on_output = options, seed, on_output
        self._duels: dict[str, Duel] = {}
        self._dice = Random(derive_seed(seed, "person"))

    def duel(self, spec: str) -> Duel:
        if spec not in self.specs:
            raise MoveError("That opponent is not on offer. Name it with --against.")
        if spec not in self._duels:
            find = self._find_wanted if spec == self.wanted.spec else partial(bundled_source, spec)
            self._duels[spec] = Duel(find, self._options, self._seed, self._on_output)
            self.callback(self._duels[spec].close)
        return self._duels[spec]

    def new_fleet_editor(self) -> FleetEditor:
        return FleetEditor(self.rules, self._dice)

    def _find_wanted(self) -> Source:
        # A trusted agent may have moved this process to another folder.
        with chdir(self._folder):
            return self._find()
