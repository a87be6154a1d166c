"""Which cores a match's processes are on.

A turn that blocks takes three times as long between two cores as on one. A turn that waits
briefly needs two.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import get_ident

from battlepy.sandbox.quota import within_quota

_PINNED: dict[int, tuple[set[int], int]] = {}
"""For each thread that is in `one_core`: the cores that it has given up, and its agents."""


@contextmanager
def one_core(agents: int) -> Iterator[None]:
    """Holds this thread, and the agents that it starts, to a core that no other match has.

    If there is no such core, the system's scheduler does better than any choice of ours.
    """
    # A second match in this thread shares the first one's core.
    if sys.platform != "linux" or get_ident() in _PINNED:
        yield
        return
    import socket

    allowed = os.sched_getaffinity(0)
    current = _current_core()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as claim:
        for core in sorted(allowed, key=lambda core: core != current):
            with suppress(OSError):
                claim.bind(_claim_on(core))
                os.sched_setaffinity(0, {core})
                break
        change_policy(os.SCHED_OTHER, os.SCHED_BATCH)
        _PINNED[get_ident()] = allowed - os.sched_getaffinity(0), agents
        try:
            yield
        finally:
            del _PINNED[get_ident()]
            change_policy(os.SCHED_BATCH, os.SCHED_OTHER)
            os.sched_setaffinity(0, allowed)


def move_apart(pid: int) -> float:
    """Moves a process off this thread's core, to any that no match has.

    Returns how many of those there are for each agent of its match.
    """
    if sys.platform != "linux":
        return ((os.process_cpu_count() or 1) - 1) / 2
    import socket

    others, agents = _PINNED.get(get_ident(), (set(), 1))
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        free = {core for core in others if probe.connect_ex(_claim_on(core))}
        if free and len(others - free) + 1 < within_quota(len(others) + 1):
            os.sched_setaffinity(pid, free)
            return len(free) / agents
    return 0


def move_together(pid: int) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(pid, os.sched_getaffinity(0))


def change_policy(old: int, new: int) -> None:
    """A batch referee does not cut in on an agent that has answered, which saves a switch."""
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == old:
                os.sched_setscheduler(0, new, os.sched_param(0))


def _claim_on(core: int) -> str:
    """A name in the abstract namespace is a lock that all users see, and dies with its holder."""
    return f"\0battlepy-core-{core}"


def _current_core() -> int | None:
    """Where the scheduler has put this thread, which is the best hint of an idle core."""
    with suppress(OSError), open("/proc/thread-self/stat", "rb") as status:
        return int(status.read().rpartition(b")")[2].split()[36])
    return None
