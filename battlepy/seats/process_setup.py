"""Readying an agent's own process: its folder, its streams and its confinement."""

import io
import os
import sys
import tempfile
from collections.abc import Callable
from typing import NamedTuple

from battlepy.entries.bundled import SAMPLES_FOLDER, is_bundled
from battlepy.entries.source import PythonSource
from battlepy.loading.process_importer import ProcessImporter
from battlepy.sandbox.process import Limits
from battlepy.seats.clock import Clock
from battlepy.seats.local import LocalSeat
from battlepy.seats.options import AgentOptions

_TEMPORARY_FOLDER_NAMES = ("TMPDIR", "TEMP", "TMP", "HOME", "USERPROFILE")


class Setup(NamedTuple):
    """All that the process is told. `seed` is the agent's own, not the run's."""

    source: PythonSource
    """Its working copy."""
    options: AgentOptions
    seed: int
    temporary_folder: str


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
    source, options, seed, tempfile.tempdir = setup
    os.environ.update(dict.fromkeys(_TEMPORARY_FOLDER_NAMES, setup.temporary_folder))
    os.chdir(source.start_folder)
    sys.dont_write_bytecode = True
    sys.argv = [source.path]
    if not options.debug:
        stream = _CappedStream(io.FileIO(1, "w"), "utf-8", "replace", write_through=True)
        stream.room = options.output_limit
        sys.stdout = sys.stderr = stream
    # The samples that it imports and its large files lie outside its working copy.
    outside = [file for file in source.files if is_bundled(file) or os.path.islink(file)]
    listable = [SAMPLES_FOLDER] if any(map(is_bundled, outside)) else []
    confine(Limits(outside, listable, options.memory, options.debug))
    return LocalSeat(source, options, seed, clock, ProcessImporter)
