"""The debugger of `--stop-at`. It runs where the agent does, and talks through a `Terminal`."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from inspect import unwrap
from pdb import Pdb
from time import thread_time
from traceback import walk_tb
from types import CodeType, FrameType, TracebackType
from typing import TYPE_CHECKING, Any

from battlepy._context import CONTEXTS
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult
from battlepy.loading.faults import is_engine_file
from battlepy.loading.importer import Importer
from battlepy.player import Player
from battlepy.seats.stopping import Terminal

if TYPE_CHECKING:
    from battlepy.seats.local import LocalSeat


class DebuggedSeat:
    """Plays one game for a local seat. It stops before this shot, and wherever the agent fails."""

    def __init__(
        self,
        seat: LocalSeat,
        agent: Player,
        importer: Importer | None,
        home: str,
        shot: int,
        terminal: Terminal,
        trust: bool,
    ) -> None:
        self._seat, self._agent, self._turns_left = seat, agent, shot
        self._stream = _Stream(terminal, home)
        self._pdb = _Pdb(self._stream, importer)
        self._has_ide = trust and _has_other_debugger()
        self._used = self._began = 0.0
        self._context = CONTEXTS[id(agent)]
        self._context.time_left = self._time_left

    @property
    def seconds(self) -> float:
        return self._used

    def start(self) -> Grid:
        return self._run(self._seat.start)

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        self._turns_left -= 1
        return self._run(lambda: self._turn(result, incoming))

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        self._run(lambda: self._seat.tell(result, incoming, won))

    def break_in(self, frame: FrameType | None) -> None:
        self._pdb.stop_in(None, frame)

    def _turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        if self._turns_left == 0 and self._has_ide:
            _call_breakpoint_before_shot(self._agent)
        elif self._turns_left == 0:
            self._pdb.stop_in(_code_that_aims(self._agent), sys._getframe())
        return self._seat.turn(result, incoming)

    def _run[Answer](self, step: Callable[[], Answer]) -> Answer:
        with redirect_stdout(self._stream), redirect_stderr(self._stream):
            self._began, self._pdb.is_listening = self._now(), True
            try:
                return step()
            except FaultError as error:
                self._pdb.is_listening = False
                if error.__cause__ and not self._has_ide:
                    self._pdb.examine(error.fault.message, error.__cause__.__traceback__)
                raise
            finally:
                self._pdb.is_listening = False
                self._used += self._now() - self._began

    def _now(self) -> float:
        return thread_time() - self._pdb.seconds_stopped

    def _time_left(self) -> float:
        """Without the time in the debugger, or an agent that looks at it would play otherwise."""
        return max(0.0, self._context.rules.clock - self._used - (self._now() - self._began))


def _code_that_aims(agent: Player) -> CodeType | None:
    """A `PolicyPlayer` inherits its `fireShot` from the engine, where the debugger never stops."""
    for name in ("fireShot", "chooseAction"):
        method: Any = getattr(agent, name, None)
        code: CodeType | None = getattr(unwrap(method), "__code__", None)
        if not (code and is_engine_file(code.co_filename)):
            return code
    return None


def _has_other_debugger() -> bool:
    """An IDE takes over `breakpoint()`, and PYTHONBREAKPOINT names a debugger for it."""
    is_named = os.environ.get("PYTHONBREAKPOINT", "") not in ("", "0")
    return is_named or sys.breakpointhook is not sys.__breakpointhook__


def _call_breakpoint_before_shot(agent: Any) -> None:
    fire_shot = agent.fireShot

    def stop_then_fire() -> Any:
        agent.fireShot = fire_shot
        breakpoint()
        return fire_shot()  # Step into this.

    agent.fireShot = stop_then_fire


class _Stream(io.TextIOBase):
    """Both ends of the debugger. An unfinished line waits, since it may be a prompt."""

    def __init__(self, terminal: Terminal, home: str) -> None:
        self._terminal, self._home, self._unfinished = terminal, os.path.join(home, ""), ""

    def write(self, text: str) -> int:
        lines, newline, self._unfinished = (self._unfinished + text).rpartition("\n")
        if newline:
            self._terminal.show(lines.replace(self._home, ""))
        return len(text)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        prompt, self._unfinished = self._unfinished, ""
        return self._terminal.ask(prompt) + "\n"


class _Pdb(Pdb):
    """It never shows the engine's code, nor stops in the opponent's."""

    is_listening = False
    seconds_stopped = 0.0
    _awaited: CodeType | None = None

    def __init__(self, stream: Any, importer: Importer | None) -> None:
        super().__init__(stdin=stream, stdout=stream, nosigint=True, readrc=False)
        self._importer = importer

    def stop_in(self, code: CodeType | None, frame: FrameType | None) -> None:
        """At the next line of this code, or with none, of any of the agent's."""
        self._awaited = code
        self.set_trace(frame)
        self.set_step()

    def set_stepinstr(self) -> None:
        """`set_trace` asks for this, which would stop at once, in the engine."""
        self.set_step()

    def do_run(self, arg: str) -> None:
        """Pdb's own raises an exception, which would count as the agent's."""
        self.error("To start again, quit with q and run the same command.")

    do_restart = do_run

    def do_interact(self, arg: str) -> None:
        """Pdb's own reads the keyboard itself, which the sandbox does not have."""
        self.error("Type Python at this prompt, with ! in front if it starts like a command.")

    def examine(self, message: str, traceback: TracebackType | None) -> None:
        if any(_is_agents(frame) for frame, _ in walk_tb(traceback)):
            self.message(f"It failed here: {message}")
            self.reset()
            self.interaction(None, traceback)

    def stop_here(self, frame: FrameType) -> bool:
        is_awaited = self._awaited is None or frame.f_code is self._awaited
        return self.is_listening and is_awaited and _is_agents(frame) and super().stop_here(frame)

    def break_here(self, frame: FrameType) -> bool:
        return self.is_listening and super().break_here(frame)

    def user_call(self, frame: FrameType, argument_list: None) -> None:
        if not self._awaited:
            super().user_call(frame, argument_list)

    def interaction(self, *arguments: Any) -> None:
        began, self._awaited = thread_time(), None
        with self._importer.excusing() if self._importer else nullcontext():
            super().interaction(*arguments)
        self.seconds_stopped += thread_time() - began

    def get_stack(
        self, frame: FrameType | None, traceback: TracebackType | None
    ) -> tuple[list[tuple[FrameType, int]], int]:
        stack = [entry for entry in super().get_stack(frame, traceback)[0] if _is_agents(entry[0])]
        return stack, next((at for at, (f, _) in enumerate(stack) if f is frame), len(stack) - 1)


def _is_agents(frame: FrameType | None) -> bool:
    """Whether it is the agent's code, or a library's that the agent has called."""
    is_foreign = False
    while frame and not is_engine_file(frame.f_code.co_filename):
        top = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_foreign = is_foreign or top not in sys.stdlib_module_names
        frame = frame.f_back
    return is_foreign and _is_below_seat(frame)


def _is_below_seat(frame: FrameType | None) -> bool:
    while frame and frame.f_globals.get("__name__") != "battlepy.seats.local":
        frame = frame.f_back
    return frame is not None
