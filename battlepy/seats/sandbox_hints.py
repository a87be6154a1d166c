"""Telling an author when the sandbox is why their agent failed."""

import errno
from dataclasses import replace

from battlepy.game.record import Fault, Reason
from battlepy.sandbox.scratch import SCRATCH_FULL
from battlepy.seats.options import AgentOptions

REFUSED = (
    " (The sandbox refused this. An agent may use only a copy of its own files, of which large"
    " ones are read-only, and its TMPDIR. It has no network, threads or processes. To train your"
    " own agent, use --trust.)"
)
NO_KEYBOARD = " (An agent has no keyboard. To use input(), run with --debug.)"
OTHER_FOLDER = (
    " (In the sandbox, the current folder is a copy of the agent's own. It has no hidden files,"
    " results files or links out of that folder.)"
)
PLAYS_ITSELF = (
    " (An agent cannot play games of its own in the sandbox. If this line is meant for running the"
    ' file yourself, put it under `if __name__ == "__main__":`.)'
)
_PLAYING_MODULES = ("battlepy.match.api", "battlepy.authoring.score", "battlepy.testing")
_REFUSALS = (
    "can't start new thread",
    "pthread_create failed",
    "unable to open database file",
    "a readonly database",
)
"""How libraries that give no error number say it."""


def explained(fault: Fault, error: BaseException | None, options: AgentOptions) -> Fault:
    """Adds what only the sandbox knows of why this happened."""
    if fault.reason is not Reason.EXCEPTION:
        return fault
    # The exception's class may be the agent's own, so reading any part of it can fail.
    try:
        return _with_cause(fault, error, options)
    except BaseException:
        return fault


def _with_cause(fault: Fault, error: BaseException | None, options: AgentOptions) -> Fault:
    chain = [error]
    while (last := chain[-1]) and len(chain) < 8:
        chain.append(last.__cause__ or last.__context__)
    codes = {link.errno for link in chain if isinstance(link, OSError)}
    if errno.ENOMEM in codes or any(isinstance(link, MemoryError) for link in chain):
        cause = f" (It passed the memory limit of {options.memory} MiB: see --memory.)"
        return replace(fault, reason=Reason.CRASH, message=fault.message + cause)
    if errno.EFBIG in codes:
        return replace(fault, reason=Reason.CRASH, message=f"{fault.message} ({SCRATCH_FULL})")
    if _plays(error):
        return replace(fault, message=fault.message + PLAYS_ITSELF)
    if codes & {errno.EACCES, errno.EPERM} or any(map(fault.message.__contains__, _REFUSALS)):
        return replace(fault, message=fault.message + REFUSED)
    if isinstance(error, FileNotFoundError):
        return replace(fault, message=fault.message + OTHER_FOLDER)
    if isinstance(error, EOFError) and "reading a line" in fault.message:
        return replace(fault, message=fault.message + NO_KEYBOARD)
    return fault


def _plays(error: BaseException | None) -> bool:
    from traceback import walk_tb

    frames = walk_tb(error.__traceback__ if error else None)
    return any(frame.f_globals.get("__name__") in _PLAYING_MODULES for frame, _ in frames)
