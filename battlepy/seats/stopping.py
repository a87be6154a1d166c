"""What `--stop-at` needs of a seat, and what a debugger needs of the user."""

from types import FrameType
from typing import Protocol, runtime_checkable

from battlepy.game.seat import Seat


class Terminal(Protocol):
    def show(self, lines: str) -> None: ...

    def ask(self, prompt: str) -> str:
        """It raises `DebuggerQuit` if the user has had enough."""


class StoppingSeat(Seat, Protocol):
    def break_in(self, frame: FrameType | None) -> None:
        """Stops the agent wherever it is. It is for a signal's handler."""


@runtime_checkable
class Debuggable(Protocol):
    def debugged(self, shot: int, terminal: Terminal) -> StoppingSeat:
        """The seat for one last game, which has no clock. It needs `options.debugger`."""


def is_quit(error: BaseException) -> bool:
    """Whether this is how Python's own debugger ends a program, on `q`."""
    frames = error.__traceback__
    while frames and frames.tb_next:
        frames = frames.tb_next
    module = frames and frames.tb_frame.f_globals.get("__name__")
    return module in ("pdb", "bdb") and type(error).__name__ in ("BdbQuit", "SystemExit")
