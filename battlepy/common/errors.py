"""The base of every error that is the user's to mend."""

type Frame = tuple[str, int, str]
"""File, line and function."""

TRY_AGAIN = "No agent has lost by it. Run the same command again."


class BattlePyError(Exception):
    """Its message names the cause and the next step, so commands show it with no traceback."""


class UsageError(BattlePyError, ValueError):
    """What was asked for cannot be done as it stands."""


class LoadError(BattlePyError):
    """An agent cannot play. The message may hold the agent's own, untrusted, text."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback


class DebugStop(LoadError):
    """The forfeit that ends a run with `--debug`. It is shown as a failure to load is."""


class MachineError(BattlePyError):
    """A match cannot go on, and no agent is to blame. It stays unplayed."""


class UnreachableError(LoadError, MachineError):
    """The service behind a URL is down as its match starts."""


class DebuggerQuit(BaseException):
    """The user has left a debugger. It ends the command, and is no fault of the agent's."""
