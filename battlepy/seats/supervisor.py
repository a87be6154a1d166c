"""Supervising an agent's process: its clock, its output and its end, whatever is said to it."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from io import TextIOWrapper

from battlepy.common.errors import TRY_AGAIN, LoadError, MachineError
from battlepy.entries.source import FileSource
from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.loading.faults import FaultFormatter
from battlepy.sandbox.process import AgentProcess
from battlepy.sandbox.scratch import SCRATCH_FULL
from battlepy.sandbox.threads import ThreadsLimit
from battlepy.seats.clock import VIOLATION, Clock
from battlepy.seats.options import LOAD_SECONDS, AgentOptions
from battlepy.seats.output import Writer
from battlepy.seats.watchdog import WATCHDOG
from battlepy.seats.working_copy import WorkingCopy


def load_again(load: Callable[[], None]) -> None:
    """In a match, a process that does not start forfeits the game."""
    try:
        load()
    except LoadError as error:
        fault = Fault.of(Reason.CRASH, "it did not start again", str(error), error.traceback)
        raise FaultError(fault) from None


class Supervisor[Kind: FileSource]:
    """Has one process at a time. Its seat starts and stops the clock around each request.

    A seat needs no timeout while it blocks on the process's pipes: `watch` kills the process.
    """

    _copy: WorkingCopy[Kind]

    def __init__(self, source: Kind, options: AgentOptions, clock: Clock, write: Writer) -> None:
        self.process: AgentProcess | None = None
        self.killed_for: Reason | None = None
        self.hint_of_loss: str | None = None
        """Says what its ended processes wrote beside their code, if they wrote anything."""
        self._source, self._clock, self._write_output = source, clock, write
        self._options, self._limit = options, ThreadsLimit(options.memory)
        self._passed_limit = ""
        self._listener: threading.Thread | None = None

    def adopt(self, process: AgentProcess, *, confined: bool) -> WorkingCopy[Kind]:
        """Takes charge of a new process, and gives it its files and the time for loading them."""
        with ExitStack() as on_failure:
            if process.output is not None:
                on_failure.callback(os.close, process.output)
            on_failure.callback(process.close)
            self._copy = WorkingCopy(self._source, process.scratch, confined=confined)
            on_failure.pop_all()
        with WATCHDOG.lock:
            self.process, self.killed_for = process, None
            self._clock.follow(process.pid)
            self._clock.reset(LOAD_SECONDS)
        if process.output is not None:
            self._listener = threading.Thread(
                target=self._listen, args=[process.output], daemon=True
            )
            self._listener.start()
        return self._copy

    def watch(self) -> None:
        """Runs in the watchdog's thread."""
        if not (process := self.process):
            return
        self._clock.watch((process.channel.requests, process.channel.replies))
        if self.killed_for:
            process.kill()
        elif limit := self._limit_passed(process.pid):
            self.killed_for, self._passed_limit = Reason.CRASH, limit
            self._stop_at_limit(process)
        elif (excess := self._clock.excess()) > process.grace_seconds:
            # It dies at the next tick, which leaves it time to say where it is stuck.
            self.killed_for = Reason.CLOCK
            process.ask_for_stack()
        elif excess > 0 and self._clock.running:
            process.interrupt()

    def crash_fault(self, *, garbled: bool = False) -> FaultError:
        """Ends a process that has stopped answering, or making sense, and says why it did."""
        assert self.process is not None
        process, reason = self.process, self.killed_for
        self.end_process()
        if process.killed_from_outside and not reason:
            raise MachineError(
                f"the process of {self._source.spec} was killed from outside, by a user or for "
                f"want of memory. {TRY_AGAIN}"
            )
        if reason is Reason.CLOCK:
            kind, text = VIOLATION, f"{self._clock.overrun}, and had to be killed"
        elif reason:
            kind, text = "Stopped", self._passed_limit
        elif garbled:
            kind, text = "Stopped", "it wrote something that is no move on the engine's channel"
        else:
            kind, text = "Crash", process.cause_of_death
        formatter = FaultFormatter(self._source.home)
        # The stack is the agent's word, so it may make us quote only the agent's own files.
        frames = self._copy.own_frames(process.last_stack)
        return FaultError(formatter.fault_at(reason or Reason.CRASH, kind, text, frames))

    def end_process(self) -> None:
        with WATCHDOG.lock:
            process, self.process = self.process, None
        if process:
            self.hint_of_loss = self._copy.hint_of_loss() or self.hint_of_loss
            process.close()
        if self._listener:
            self._listener.join()
            self._listener = None

    def _limit_passed(self, pid: int) -> str | None:
        if not self._options.trust and (passed := self._limit.passed_by(pid)):
            return passed
        return SCRATCH_FULL if self._copy.scratch.is_full(pid) else None

    def _stop_at_limit(self, process: AgentProcess) -> None:
        process.kill()

    def _listen(self, output: int) -> None:
        """Empties the agent's output pipe as it fills, so that printing never blocks."""
        with TextIOWrapper(open(output, "rb"), "utf-8", "replace", newline="\n") as stream:
            for line in iter(partial(stream.readline, 2**16), ""):
                self._write_output(line)
