"""Keeping a match's processes on one core: a turn between two cores takes three times as long."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import get_ident

_PINNED: set[int] = set()


@contextmanager
def one_core() -> Iterator[None]:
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
    # A name in the abstract namespace is a lock that all users see, and that dies with its holder.
    with socket.socket(socket.AF_UNIX) as claim:
        for core in sorted(allowed, key=lambda core: core != current):
            with suppress(OSError):
                claim.bind(f"\0battlepy-core-{core}")
                os.sched_setaffinity(0, {core})
                break
        change_policy(os.SCHED_OTHER, os.SCHED_BATCH)
        _PINNED.add(get_ident())
        try:
            yield
        finally:
            _PINNED.discard(get_ident())
            change_policy(os.SCHED_BATCH, os.SCHED_OTHER)
            os.sched_setaffinity(0, allowed)


def change_policy(old: int, new: int) -> None:
    """A batch referee does not cut in on an agent that has answered, which saves a switch."""
    with suppress(OSError):
        if os.sched_getscheduler(0) == old:
            os.sched_setscheduler(0, new, os.sched_param(0))


def _current_core() -> int | None:
    """Where the scheduler has put this thread, which is the best hint of an idle core."""
    with suppress(OSError), open("/proc/thread-self/stat", "rb") as status:
        return int(status.read().rpartition(b")")[2].split()[36])
    return None
