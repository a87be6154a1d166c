"""The sandboxed seat: it forwards the referee's calls to a local seat in another process."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from math import inf
from random import Random
from time import perf_counter
from types import FrameType

from battlepy.common.errors import DebuggerQuit, LoadError
from battlepy.entries.source import PythonSource
from battlepy.game.explanation import MAX_BYTES
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import Reason
from battlepy.game.seat import FaultError
from battlepy.game.target import MISSED, ShotResult
from battlepy.sandbox.brief_wait import BriefWait
from battlepy.sandbox.launch import launch, why_unconfined
from battlepy.sandbox.mailbox import Asker
from battlepy.sandbox.process import AgentProcess
from battlepy.sandbox.scratch import SCRATCH_FULL
from battlepy.seats import runner, wire
from battlepy.seats.clock import BALANCE, Clock
from battlepy.seats.debug_channel import DebugAsker
from battlepy.seats.options import LOAD_SECONDS, AgentOptions
from battlepy.seats.output import Writer
from battlepy.seats.process_setup import Setup
from battlepy.seats.stopping import StoppingSeat, Terminal
from battlepy.seats.supervisor import Supervisor, load_again
from battlepy.seats.watchdog import WATCHDOG
from battlepy.seats.wire import TURN_AFTER_A_MISS


def why_not_confined() -> str | None:
    return why_unconfined(runner.__name__)


@contextmanager
def sandboxed_seat(
    source: PythonSource, options: AgentOptions, seed: int, write: Writer
) -> Iterator[SandboxedSeat]:
    with (
        closing(SandboxedSeat(source, options, seed, write)) as seat,
        WATCHDOG.watching(seat.supervisor.watch),
    ):
        seat.load()
        yield seat


class _PythonSupervisor(Supervisor[PythonSource]):
    def _stop_at_limit(self, process: AgentProcess) -> None:
        if self._passed_limit == SCRATCH_FULL:
            process.kill()
        else:
            # It dies at the next tick, so that its author learns which line took the memory.
            process.ask_for_stack()


class SandboxedSeat:
    _asker: Asker

    def __init__(
        self, source: PythonSource, options: AgentOptions, seed: int, write: Writer
    ) -> None:
        self.name = source.spec
        self.hints: list[str] = []
        self._options, self._seed = options, seed
        self._wire = wire.wire_for(options.rules)
        self._clock = Clock(enforced=not options.debug, leeway=options.leeway)
        self._stop: tuple[int, Terminal] | None = None
        self.supervisor = _PythonSupervisor(source, options, self._clock, write)

    @property
    def seconds(self) -> float:
        return self._clock.seconds

    @property
    def must_reload(self) -> bool:
        return self.supervisor.process is None

    def load(self) -> None:
        process = launch(runner.__name__, with_terminal=self._options.debug)
        self._asker = Asker(process.channel, BriefWait(process.pid))
        self._clock.figures = process.channel.figures
        copy = self.supervisor.adopt(process, confined=not why_not_confined())
        setup = Setup(copy.source, self._options, self._seed, copy.temporary_folder)
        request = wire.LOAD + wire.sized(pickle.dumps((setup, self._clock.referee.task)))
        # A fresh instance gets fresh numbers, or it would play into the same crash again.
        self._seed = Random(self._seed).getrandbits(256)
        try:
            self.name, self.hints[:] = self._send(request, wire.Ready)
        except FaultError as error:
            self.supervisor.end_process()
            raise LoadError(error.fault.message, error.fault.traceback) from None
        # Afresh, so that nothing that it did while loading counts in a game.
        self._clock.follow(process.pid)

    def close(self) -> None:
        self.supervisor.end_process()
        self._clock.close()
        self.hints += filter(None, [self.supervisor.hint_of_loss])

    def start(self) -> Grid:
        if not self.supervisor.process:
            load_again(self.load)
        if self._stop:
            self._asker, self._clock.leeway = DebugAsker(self._asker, *self._stop), inf
        self._clock.reset(self._options.rules.clock)
        return self._understand(self._ask(wire.START), Grid)

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        # This runs for every shot, so it works the clock and reads the tables itself.
        tables, clock = self._wire, self._clock
        question = TURN_AFTER_A_MISS if result is MISSED else tables.turns[result]
        clock.figures[BALANCE] = clock.balance = clock.balance - perf_counter()
        reply = self._asker.ask(question + tables.cell_numbers.get(incoming, 0))
        clock.balance += perf_counter()
        return tables.shots.get(reply) or self._understand(reply, tuple)

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        if self.supervisor.process:
            self._clock.check()
            question = self._wire.telling(result, incoming, won)
            try:
                if (reply := self._ask(question)) != wire.DONE:
                    self._understand(reply, type(None))
            except FaultError as error:
                error.in_verdict |= self.supervisor.process is None and won is not None
                raise
            self._clock.check(in_verdict=won is not None)

    def random_state(self) -> bytes:
        return self._between_games(wire.GET_STATE)

    def set_random_state(self, state: bytes) -> None:
        self._between_games(wire.STATE + wire.sized(state))

    def explanations(self) -> bytes:
        return self._fetch(wire.GET_EXPLANATIONS)[:MAX_BYTES]

    def profile(self) -> bytes:
        return self._fetch(wire.GET_PROFILE)

    def debugged(self, shot: int, terminal: Terminal) -> StoppingSeat:
        self._stop = shot, terminal
        return self

    def break_in(self, frame: FrameType | None) -> None:
        if self.supervisor.process:
            self.supervisor.process.interrupt()

    def _fetch(self, message: bytes) -> bytes:
        """On the clock of the game in hand. What a process knew is gone when it has ended."""
        return self._send(message, bytes) if self.supervisor.process else b""

    def _between_games(self, message: bytes) -> bytes:
        if not self.supervisor.process:
            raise FaultError.of(Reason.CRASH, "its process has ended")
        self._clock.reset(LOAD_SECONDS)
        return self._send(message, bytes)

    def _ask(self, question: int) -> int | bytes:
        return self._on_the_clock(self._asker.ask_thoroughly, question)

    def _send[Answer](self, message: bytes, expected: type[Answer]) -> Answer:
        return self._understand(self._on_the_clock(self._asker.send, message), expected)

    def _on_the_clock[Request, Reply](
        self, wait: Callable[[Request], Reply], request: Request
    ) -> Reply:
        self._clock.start()
        reply = wait(request)
        self._clock.stop()
        return reply

    def _understand[Answer](self, data: int | bytes, expected: type[Answer]) -> Answer:
        supervisor = self.supervisor
        if data == b"":
            raise supervisor.crash_fault()
        if data == wire.QUIT and self._options.can_quit:
            raise DebuggerQuit
        try:
            reply = self._wire.read_reply(data, self._read_more)
        except wire.GarbledError:
            raise supervisor.crash_fault(garbled=True) from None
        if isinstance(reply, wire.Failed):
            if reply.fault.reason is Reason.CRASH or supervisor.killed_for:
                supervisor.end_process()
            elif reply.fault.reason is Reason.CLOCK:
                self._clock.extend()
            raise FaultError(reply.fault, in_verdict=reply.in_verdict)
        if not isinstance(reply, expected) or type(reply) is not expected:
            raise supervisor.crash_fault(garbled=True)
        return reply

    def _read_more(self, size: int) -> bytes:
        return self._on_the_clock(self._asker.read_more, size)
