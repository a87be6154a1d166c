"""Starting an agent's process in the best way that this system has."""

import sys

from battlepy.seats.system.process import AgentProcess


def launch(*, with_terminal: bool) -> AgentProcess:
    if sys.platform == "linux":
        from battlepy.seats.system.forked import ForkedProcess

        return ForkedProcess(with_terminal=with_terminal)
    from battlepy.seats.system.spawned import SpawnedProcess

    return SpawnedProcess(with_terminal=with_terminal)


def why_unconfined() -> str | None:
    """What keeps agents from being confined here, or `None` if they are confined."""
    if sys.platform == "linux":
        from battlepy.seats.system.forked import nursery

        return nursery().why_unconfined
    return "confinement needs Linux"
