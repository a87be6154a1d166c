"""Starting an agent's process in the best way that this system has."""

import sys

from battlepy.sandbox.process import AgentProcess

if sys.platform == "linux":
    from battlepy.sandbox.forked import ForkedProcess as _Process
elif sys.platform == "win32":
    from battlepy.sandbox.windows_process import WindowsProcess as _Process
else:
    from battlepy.sandbox.posix_process import PosixProcess as _Process


def launch(program: str, *, with_terminal: bool) -> AgentProcess:
    """`program` names a module with `preload()` and `run(channel, confine)`."""
    return _Process(program, with_terminal=with_terminal)


def prepare(program: str) -> None:
    """Begins, in the background, what the first `launch` would have to wait for."""
    _Process.prepare(program)


def why_unconfined(program: str) -> str | None:
    """What keeps agents from being confined here, or `None` if they are confined."""
    return _Process.why_unconfined(program)
