"""The seat of a program: it turns the referee's calls into lines, on the usual clock."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from os import read, write
from random import Random
from time import perf_counter

from battlepy.common.errors import LoadError, MachineError
from battlepy.common.text import clip
from battlepy.entries.freeze import freeze
from battlepy.entries.programs import ProgramSource, lone_program
from battlepy.entries.source import FileSource
from battlepy.game.explanation import ExplanationLog
from battlepy.game.grid import Grid, GridError
from battlepy.game.placements import Cell
from battlepy.game.record import Reason
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult
from battlepy.languages.table import EXECUTABLE, Language, starter_of
from battlepy.sandbox.mailbox import READ_SIZE
from battlepy.seats.clock import STALE_SHARE
from battlepy.seats.local import MAX_NAME_LENGTH
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import Writer
from battlepy.seats.program.lines import BAD_HEAT, NO_CELL, SEEDS, Reader, WrongLineError, lines_for
from battlepy.seats.program.supervisor import ProgramClock, ProgramSupervisor
from battlepy.seats.supervisor import load_again
from battlepy.seats.watchdog import WATCHDOG

_STATE_BYTES = 16


@contextmanager
def program_seat(
    source: FileSource, options: AgentOptions, seed: int, output: Writer
) -> Iterator[ProgramSeat]:
    assert isinstance(source, ProgramSource)
    source = freeze(source)
    with (
        closing(ProgramSeat(source, options, seed, output)) as seat,
        WATCHDOG.watching(seat.supervisor.watch),
    ):
        try:
            seat.load(preface=f"{source.file} did not start: ")
        except LoadError:
            if source.language != EXECUTABLE and source.spec != starter_of(source.language):
                require_working(source.language, options.memory)
            raise
        yield seat


@cache
def require_working(language: Language, memory: int) -> None:
    """Where even the starter cannot be built and started, no entry is to blame for failing."""
    starter = lone_program(starter_of(language), None, starter_of(language))
    try:
        with program_seat(starter, AgentOptions(memory=memory), 0, lambda _: None):
            pass
    except LoadError as error:
        raise MachineError(
            f"agents in {language.name} cannot play here, since even the starter fails: {error}. "
            f"See that there is room on the disk and --memory is enough, or install "
            f"{language.install}."
        ) from None


class ProgramSeat:
    _reader: Reader

    def __init__(
        self, source: ProgramSource, options: AgentOptions, seed: int, output: Writer
    ) -> None:
        self.name = source.default_name or "Agent"
        self.hints: list[str] = []
        self._source, self._options, self._random = source, options, Random(seed)
        self._state = self._random.randbytes(_STATE_BYTES)
        self._lines = lines_for(options.rules)
        self._clock = ProgramClock(enforced=not options.debug)
        self.supervisor = ProgramSupervisor(source, options, self._clock, output)
        self._log = ExplanationLog(options.rules) if options.explain else None
        self._requests = self._replies = -1
        self._time_left, self._time_left_until = b"", 0.0

    @property
    def seconds(self) -> float:
        return self._clock.seconds

    @property
    def must_reload(self) -> bool:
        return self.supervisor.process is None

    def load(self, preface: str = "") -> None:
        process = self.supervisor.start()
        self._requests, self._replies = process.channel.requests, process.channel.replies
        self._reader = Reader(partial(read, self._replies, 2**16))
        # A fresh instance gets fresh numbers, or it would play into the same crash again.
        seed = self._random.getrandbits(64)
        greeting = self._lines.greeting(seed, self._source.argstring, explaining=bool(self._log))
        try:
            self.name = clip(self._ask(greeting, "ready", str), MAX_NAME_LENGTH) or self.name
        except FaultError as error:
            raise LoadError(preface + error.fault.message, error.fault.traceback) from None
        # Afresh, so that nothing that it did while starting counts in a game.
        self._clock.follow(process.pid)

    def close(self) -> None:
        self.supervisor.end_process()
        self._clock.close()
        self.hints += filter(None, [self.supervisor.hint_of_loss])

    def start(self) -> Grid:
        if not self.supervisor.process:
            load_again(self.load)
        if self._log:
            self._log.new_game()
        self._clock.reset(self._options.rules.clock)
        self._note_time_left(self._options.rules.clock)
        self._random.seed(self._state)
        self._state = self._random.randbytes(_STATE_BYTES)
        line = b"seed %d\ngame %b" % (self._random.randrange(SEEDS), self._time_left)
        try:
            grid = self._ask(line, "fleet", self._lines.read_fleet)
        except GridError as error:
            raise FaultError.of(Reason.PLACEMENT, "an illegal fleet", str(error)) from None
        if grid is None:
            rules = self._options.rules
            grid = Grid(rules, rules.random_placements(self._random.random))
            self._clock.start()
            self._send(self._lines.placed(grid))
            self._clock.stop()
        return grid

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        # This runs for every shot, so it works the clock and reads the tables itself.
        lines, clock, reader = self._lines, self._clock, self._reader
        if perf_counter() > self._time_left_until:
            self._note_time_left(clock.time_left())
        line = b"turn " + lines.results[result] + lines.cells.get(incoming, NO_CELL)
        if reader.unread or self._log:
            fired = self._ask(line + self._time_left, "fire", lines.read_shot)
            if self._log:
                self._log.next_shot()
            return fired
        clock.balance -= perf_counter()
        try:
            write(self._requests, line + self._time_left)
            reply = read(self._replies, READ_SIZE)
        except OSError:
            reply = b""
        clock.balance += perf_counter()
        if shot := lines.shots.get(reply):
            return shot
        reader.unread = reply
        return self._ask(b"", "fire", lines.read_shot)

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        if not self.supervisor.process:
            return
        self._clock.check()
        if result is not None or incoming in self._lines.cells:
            if perf_counter() > self._time_left_until:
                self._note_time_left(self._clock.time_left())
            self._ask(b"news " + self._lines.news(result, incoming) + self._time_left, "ok", str)
            self._clock.check()
        if won is not None:
            try:
                self._ask(b"end won\n" if won else b"end lost\n", "ok", str)
            except FaultError as error:
                error.in_verdict = True
                raise
            self._clock.check(in_verdict=True)

    def random_state(self) -> bytes:
        """All that the next game's seed and random fleet follow from."""
        return self._state

    def set_random_state(self, state: bytes) -> None:
        self._state = state

    def explanations(self) -> bytes:
        return self._log.take() if self._log else b""

    def _note_time_left(self, seconds: float) -> None:
        """The scheduler's figures are slow to read, so one reading serves for a short while."""
        self._time_left = b"%d\n" % int(seconds * 1000)
        self._time_left_until = perf_counter() + self._options.rules.clock * STALE_SHARE

    def _ask[Answer](self, line: bytes, due: str, understand: Callable[[str], Answer]) -> Answer:
        try:
            return understand(self._exchange(line, due))
        except EOFError:
            raise self.supervisor.silence_fault(due, self._reader.unread) from None
        except WrongLineError as error:
            # What it writes next could answer either line, so it has to start again.
            raise self.supervisor.wrong_line_fault(error) from None

    def _exchange(self, line: bytes, due: str) -> str:
        self._clock.start()
        try:
            self._send(line)
            return self._reader.answer(due, self._on_remark)
        finally:
            self._clock.stop()

    def _send(self, line: bytes) -> None:
        # If it has ended or closed its input, what it wrote before that still counts.
        with suppress(OSError):
            while line:
                line = line[write(self._requests, line) :]

    def _on_remark(self, word: str, text: str) -> None:
        if self._log and word == "explain":
            self._log.add(text)
        elif self._log:
            heat = self._lines.read_heat(text)
            self._log.add(None if heat is not None else BAD_HEAT, heat)
