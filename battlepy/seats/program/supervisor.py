"""What supervising a program adds: its build, a clock for its threads, and its last words."""

import os
import re
from collections import deque
from dataclasses import replace
from functools import cached_property

from battlepy.common.errors import MachineError
from battlepy.common.text import clip
from battlepy.entries.programs import ProgramSource
from battlepy.game.record import Fault, Reason
from battlepy.game.seat import FaultError
from battlepy.languages.toolchains import toolchain_for
from battlepy.loading.faults import MAX_TRACEBACK
from battlepy.sandbox import execute
from battlepy.sandbox.launch import launch
from battlepy.sandbox.process import AgentProcess, Limits, Role
from battlepy.sandbox.threads import ThreadsMeter
from battlepy.seats.clock import Clock
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import Writer
from battlepy.seats.program.build import build
from battlepy.seats.program.commands import environment, start_words
from battlepy.seats.program.lines import WrongLineError, awaited
from battlepy.seats.sandboxed import why_not_confined
from battlepy.seats.supervisor import Supervisor

LAST_LINES = 30
_FAILURE = re.compile(r"Error(?: \[\w+\])?:|Exception|panicked|Assertion|what\(\)|cannot be run")


class ProgramClock(Clock):
    meter = ThreadsMeter

    def has_mostly_slept(self) -> bool:
        return self._read().computed - self._base.computed < self.allowance / 2


class ProgramSupervisor(Supervisor[ProgramSource]):
    _clock: ProgramClock

    def __init__(
        self, source: ProgramSource, options: AgentOptions, clock: ProgramClock, write: Writer
    ) -> None:
        def keep_and_write(line: str) -> None:
            self._last_lines.append(line)
            write(line)

        super().__init__(source, options, clock, keep_and_write)
        self._last_lines: deque[str] = deque(maxlen=LAST_LINES)

    def start(self) -> AgentProcess:
        """Builds the program if need be, and starts it. That is on no game's clock."""
        options, toolchain, built = self._options, toolchain_for(self._source.language), self._built
        self._last_lines.clear()
        process = launch(execute.__name__, with_terminal=options.debug)
        copy = self.adopt(process, confined=not why_not_confined())
        source, temporary = copy.source, copy.temporary_folder
        words = start_words(source, toolchain, built, temporary, options.memory)
        if os.path.isfile(words[0]) and not os.access(words[0], os.X_OK):
            raise MachineError(
                f"programs may not be run from {built}. Set XDG_CACHE_HOME to another folder."
            )
        linked = tuple(filter(os.path.islink, source.files))
        runnable = built, *toolchain.to_run
        limits = Limits(linked, (), options.memory, options.debug, Role.PROGRAM, runnable)
        # On Windows, the PATH leads to the compiler's own libraries.
        variables = environment(temporary, toolchain.search_path)
        command = execute.Command(words, source.start_folder, variables, limits)
        if options.trust:
            own = os.path.join(self._source.original, source.workdir)
            command = command._replace(limits=None)
            command = command._replace(folder=own) if os.path.isdir(own) else command
        execute.execute(process, command)
        return process

    def silence_fault(self, due: str, unfinished: bytes) -> FaultError:
        """For a program whose output has ended, because it died or had to be killed."""
        assert self.process is not None
        scratch, was_asleep = self.process.scratch, self._clock.has_mostly_slept()
        fault = self.crash_fault().fault
        if fault.reason is Reason.CRASH:
            words = "".join(self._last_lines).replace(self._copy.source.home + os.sep, "")
            words = words.replace(scratch, "")
            # A disqualification shows nothing but the message.
            said = next(filter(_FAILURE.search, words.splitlines()), "").strip()
            message = f"{fault.message}, after printing {clip(said, 160)!r}" if said else None
            return FaultError(
                replace(
                    fault, message=message or fault.message, traceback=clip(words, MAX_TRACEBACK)
                )
            )
        if unfinished:
            text = clip(unfinished.decode(errors="replace"), 60)
            advice = f" (It wrote {text!r}, but did not end the line.)"
        elif was_asleep:
            advice = (
                f" (It seems to have been waiting, while {awaited(due)}. Answer each line as it "
                "comes. If it has written its answer, it has not flushed it: "
                f"{self._source.language.flush} after each line.)"
            )
        else:
            advice = ""
        return FaultError(replace(fault, message=fault.message + advice))

    def wrong_line_fault(self, error: WrongLineError) -> FaultError:
        self.end_process()
        return FaultError(Fault.of(Reason.PROTOCOL, error.place, str(error)))

    @cached_property
    def _built(self) -> str:
        toolchain = toolchain_for(self._source.language)
        return build(self._source, toolchain, confined=not why_not_confined())
