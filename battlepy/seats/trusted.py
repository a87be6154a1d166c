"""A local seat in the engine's own process, with what guards can be had there."""

import os
import random
from collections.abc import Iterator
from contextlib import closing, contextmanager

from battlepy.entries.source import ClassSource, PythonSource, Source
from battlepy.seats.clock import Clock
from battlepy.seats.host import Guest, hosting
from battlepy.seats.interrupts import Stopper
from battlepy.seats.local import LocalSeat
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import Writer
from battlepy.seats.watchdog import WATCHDOG


@contextmanager
def trusted_seat(
    source: PythonSource | ClassSource,
    options: AgentOptions,
    seed: int,
    write: Writer,
    rival: Source | None = None,
) -> Iterator[LocalSeat]:
    with (
        closing(Clock(enforced=not options.debug)) as clock,
        closing(LocalSeat(source, options, seed, clock)) as seat,
        hosting(Guest(seat, clock, None if options.debug else write)),
    ):
        stopper = Stopper(lambda: clock.running)

        def watch() -> None:
            if clock.running and (seat.ctrl_c_pressed or clock.excess() > 0):
                stopper.stop()

        if isinstance(source, ClassSource):
            # A class was imported by its caller, so the global generator is the one that it uses.
            random.seed(seed + 1)
        if folder := _shared_folder(source, rival):
            os.chdir(folder)
        with WATCHDOG.watching(watch):
            seat.load()
            yield seat


def _shared_folder(*sources: Source | None) -> str | None:
    """The folder of the user's agents, if they have one between them. A class has its caller's."""
    folders = {
        source.start_folder if isinstance(source, PythonSource) else None
        for source in sources
        if isinstance(source, ClassSource)
        or (isinstance(source, PythonSource) and not source.bundled)
    }
    return folders.pop() if len(folders) == 1 else None
