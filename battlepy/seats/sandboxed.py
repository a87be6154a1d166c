"""The sandboxed seat: it forwards the referee's calls to a local seat in another process."""

import pickle
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from io import TextIOWrapper
from os import read, write
from random import Random
from time import perf_counter

from battlepy.common.errors import LoadError
from battlepy.entries.source import PythonSource
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult
from battlepy.loading.faults import FaultFormatter
from battlepy.sandbox.launch import launch, why_unconfined
from battlepy.sandbox.process import AgentProcess
from battlepy.sandbox.scratch import SCRATCH_FULL
from battlepy.seats import runner, wire
from battlepy.seats.clock import VIOLATION, Clock
from battlepy.seats.options import LOAD_SECONDS, AgentOptions
from battlepy.seats.output import Writer
from battlepy.seats.process_setup import Setup
from battlepy.seats.watchdog import WATCHDOG
from battlepy.seats.wire import READ_SIZE

GRACE_SECONDS = 0.15
"""How long an agent that is over its time has to stop by itself, before it is killed."""


def why_not_confined() -> str | None:
    return why_unconfined(runner.__name__)


@contextmanager
def sandboxed_seat(
    source: PythonSource, options: AgentOptions, seed: int, write: Writer
) -> Iterator[SandboxedSeat]:
    with (
        closing(SandboxedSeat(source, options, seed, write)) as seat,
        WATCHDOG.watching(seat.watch),
    ):
        seat.load()
        yield seat


class SandboxedSeat:
    def __init__(
        self, source: PythonSource, options: AgentOptions, seed: int, write: Writer
    ) -> None:
        self.name = source.spec
        self.hints: list[str] = []
        self._setup = Setup(source, options, seed)
        self._write_output = write
        self._wire = wire.wire_for(options.rules)
        self._clock = Clock(enforced=not options.debug)
        self._process: AgentProcess | None = None
        self._requests = self._replies = -1
        self._listener: threading.Thread | None = None
        self._killed_for: Reason | None = None

    @property
    def seconds(self) -> float:
        return self._clock.seconds

    def load(self) -> None:
        process = launch(runner.__name__, with_terminal=self._setup.options.debug)
        with WATCHDOG.lock:
            self._process, self._killed_for = process, None
            self._requests, self._replies = process.requests, process.replies
            self._clock.follow(process.pid)
            self._clock.reset(LOAD_SECONDS)
        if process.output is not None:
            self._listener = threading.Thread(
                target=self._listen, args=[process.output], daemon=True
            )
            self._listener.start()
        request = wire.sized(pickle.dumps(self._setup))
        # A fresh instance gets fresh numbers, or it would play into the same crash again.
        self._setup = self._setup._replace(seed=Random(self._setup.seed).getrandbits(256))
        try:
            ready = self._ask(request, wire.Ready)
        except FaultError as error:
            self._end_process()
            raise LoadError(error.fault.message, error.fault.traceback) from None
        self.name, self.hints = ready
        self._clock.settle()

    def close(self) -> None:
        self._end_process()
        self._clock.close()

    def start(self) -> Grid:
        if not self._process:
            try:
                self.load()
            except LoadError as error:
                fault = Fault.of(
                    Reason.CRASH, "it did not start again", str(error), error.traceback
                )
                raise FaultError(fault) from None
        self._clock.reset(self._setup.options.rules.clock)
        return self._ask(wire.START, Grid)

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        # One write and one blocking read. The watchdog ends a read that would never return.
        tables, clock = self._wire, self._clock
        try:
            request = tables.turn_bytes[result] + tables.cell_bytes[incoming]
        except KeyError:
            request = tables.turn_bytes[result] + wire.write_cell(incoming)
        clock.balance -= perf_counter()
        try:
            write(self._requests, request)
            data = read(self._replies, READ_SIZE)
        except OSError:
            data = b""
        clock.balance += perf_counter()
        return tables.shots.get(data) or self._understand(data, tuple)

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        if self._process:
            self._clock.check()
            news = self._wire.result_bytes[result] + wire.write_cell(incoming)
            try:
                self._ask(wire.VERDICTS[won] + news, type(None))
            except FaultError as error:
                error.in_verdict |= self._process is None and won is not None
                raise
            self._clock.check(in_verdict=won is not None)

    def watch(self) -> None:
        """Runs in the watchdog's thread."""
        if not (process := self._process):
            return
        if self._killed_for:
            process.kill()
        elif process.scratch_is_full():
            self._killed_for = Reason.CRASH
            process.kill()
        elif (excess := self._clock.excess()) > GRACE_SECONDS:
            # It dies at the next tick, which leaves it time to say where it is stuck.
            self._killed_for = Reason.CLOCK
            process.ask_for_stack()
        elif excess > 0 and self._clock.running:
            process.interrupt()

    def _ask[Answer](self, request: bytes, expected: type[Answer]) -> Answer:
        self._clock.start()
        try:
            while request:
                request = request[write(self._requests, request) :]
            data = read(self._replies, READ_SIZE)
        except OSError:
            data = b""
        self._clock.stop()
        return self._understand(data, expected)

    def _understand[Answer](self, data: bytes, expected: type[Answer]) -> Answer:
        if not data:
            raise self._crash_fault()
        try:
            reply = self._wire.read_reply(data, self._read_more)
        except wire.GarbledError:
            raise self._crash_fault(garbled=True) from None
        if isinstance(reply, wire.Failed):
            if reply.fault.reason is Reason.CRASH or self._killed_for:
                self._end_process()
            elif reply.fault.reason is Reason.CLOCK:
                self._clock.extend()
            raise FaultError(reply.fault, in_verdict=reply.in_verdict)
        if not isinstance(reply, expected) or type(reply) is not expected:
            raise self._crash_fault(garbled=True)
        return reply

    def _read_more(self, size: int) -> bytes:
        self._clock.start()
        data = read(self._replies, size)
        self._clock.stop()
        return data

    def _crash_fault(self, *, garbled: bool = False) -> FaultError:
        assert self._process is not None
        process, reason = self._process, self._killed_for
        self._end_process()
        if reason is Reason.CLOCK:
            kind, text = VIOLATION, f"{self._clock.overrun}, and had to be killed"
        elif reason:
            kind, text = "Stopped", SCRATCH_FULL
        elif garbled:
            kind, text = "Stopped", "it wrote something that is no move on the engine's channel"
        else:
            kind, text = "Crash", process.cause_of_death
        source = self._setup.source
        formatter = FaultFormatter(source.home)
        # The stack is the agent's word, so it may make us quote only the agent's own files.
        frames = [frame for frame in process.last_stack if frame[0] in source.files]
        return FaultError(formatter.fault_at(reason or Reason.CRASH, kind, text, frames))

    def _end_process(self) -> None:
        with WATCHDOG.lock:
            process, self._process = self._process, None
            self._requests = self._replies = -1
        if process:
            process.close()
        if self._listener:
            self._listener.join()
            self._listener = None

    def _listen(self, output: int) -> None:
        """Empties the agent's output pipe as it fills, so that printing never blocks."""
        with TextIOWrapper(open(output, "rb"), "utf-8", "replace", newline="\n") as stream:
            for line in iter(partial(stream.readline, 2**16), ""):
                self._write_output(line)
