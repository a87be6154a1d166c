"""Readying an agent's own process: its folder, its streams and its confinement."""

import io
import os
import sys
from collections.abc import Callable
from typing import NamedTuple

from battlepy.common.paths import is_within
from battlepy.entries.source import PythonSource
from battlepy.sandbox.process import Limits
from battlepy.seats.clock import Clock
from battlepy.seats.local import LocalSeat
from battlepy.seats.options import AgentOptions


class Setup(NamedTuple):
    """All that the process is told. `seed` is the agent's own, not the run's."""

    source: PythonSource
    options: AgentOptions
    seed: int


class _CappedStream(io.TextIOWrapper):
    """Stops at the engine's cap, so that a chatty agent does not pay for text that is dropped."""

    room = 0

    def write(self, text: str) -> int:
        if self.room < 0:
            return len(text)
        self.room -= len(text)
        return super().write(text)


def set_up(setup: Setup, clock: Clock, confine: Callable[[Limits], None]) -> LocalSeat:
    """Confines this process, and returns the seat in which to load the agent."""
    source, options, seed = setup
    os.chdir(source.start_folder)
    sys.dont_write_bytecode = True
    sys.argv = [source.path]
    if not options.debug:
        stream = _CappedStream(io.FileIO(1, "w"), "utf-8", "replace", write_through=True)
        stream.room = options.output_limit
        sys.stdout = sys.stderr = stream
    confine(Limits(source.files, _own_folders(source), options.memory, options.debug))
    return LocalSeat(source, options, seed, clock)


def _own_folders(source: PythonSource) -> set[str]:
    """Leave to list a folder takes in those below it, so the top one of each file is enough."""
    below = [os.path.relpath(f, source.home) for f in source.files if is_within(f, source.home)]
    tops = {os.path.join(source.home, path.split(os.sep)[0]) for path in below if os.sep in path}
    return tops | {source.home} if source.finder.root_folder else tops
