"""Running a compiler to its end, with limits on all of its processes together."""

import os
import sys
from threading import Thread
from time import monotonic
from typing import NamedTuple

from battlepy.sandbox.execute import Command, execute
from battlepy.sandbox.process import AgentProcess
from battlepy.sandbox.status import stat_of, status_of, used_mib

TICK_SECONDS = 0.1
KEPT_OUTPUT_BYTES = 2**16


class Outcome(NamedTuple):
    output: str
    passed_limit: str | None


def run_tool(process: AgentProcess, command: Command, seconds: float, memory_mib: int) -> Outcome:
    """Returns once it has ended or been killed. Closing `process` is left to the caller.

    The `seconds` are those of computing or sleeping, but on Linux not of waiting for a core.
    """
    assert process.output is not None
    kept, end = bytearray(), os.dup(process.channel.replies)
    listener = Thread(target=_listen, args=[process.output, end, kept], daemon=True)
    listener.start()
    execute(process, command)
    asleep, computed, looked_at = 0.0, 0.0, monotonic()
    problem = None
    while not problem:
        listener.join(TICK_SECONDS)
        if not listener.is_alive():
            break
        usage, now = _usage_of_group(process.pid), monotonic()
        if usage.computed == computed and not usage.is_runnable:
            # No more than a tick or two, in case the engine itself has been stopped.
            asleep += min(now - looked_at, 2 * TICK_SECONDS)
        computed, looked_at = usage.computed, now
        if computed + asleep > seconds:
            problem = f"it took more than {seconds:g} s"
        elif usage.memory_mib > memory_mib:
            problem = f"it needed more than {memory_mib:,} MiB of memory"
    if problem:
        process.kill()
    return Outcome(kept.decode(errors="replace"), problem)


def _listen(output: int, end: int, kept: bytearray) -> None:
    with open(output, "rb", 0) as stream, open(end, "rb", 0) as channel:
        while data := stream.read(KEPT_OUTPUT_BYTES):
            kept += data[: KEPT_OUTPUT_BYTES - len(kept)]
        # A program may close its output a moment before it ends.
        channel.read(1)


class _Usage(NamedTuple):
    computed: float = 0.0
    memory_mib: float = 0.0
    is_runnable: bool = False


def _usage_of_group(group: int) -> _Usage:
    if sys.platform != "linux":
        return _Usage()
    stats = ((pid, stat_of(pid)) for pid in os.listdir("/proc") if pid.isdigit())
    members = {pid: stat for pid, stat in stats if stat and int(stat[2]) == group}
    # Each one's own time, and that of its children that have ended.
    ticks = sum(int(field) for stat in members.values() for field in stat[11:15])
    return _Usage(
        ticks / os.sysconf("SC_CLK_TCK"),
        sum(used_mib(status_of(pid)) for pid in members),
        any(stat[0] in b"RD" for stat in members.values()),
    )
