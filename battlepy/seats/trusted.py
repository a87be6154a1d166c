"""A local seat in the engine's own process, with what guards can be had there."""

import os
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
        closing(Clock(enforced=not options.debug, leeway=options.leeway)) as clock,
        closing(LocalSeat(source, options, seed, clock)) as seat,
        hosting(Guest(seat, clock, None if options.debug else write)),
    ):
        stopper = Stopper(lambda: clock.running)

        def watch() -> None:
            if clock.running and (seat.ctrl_c_pressed or clock.excess() > 0):
                stopper.stop()

        if (folder := _own_folder(source)) and _suits(folder, rival):
            os.chdir(folder)
        with WATCHDOG.watching(watch):
            seat.load()
            yield seat


def _own_folder(source: Source | None) -> str | None:
    """The samples work in any."""
    return source.start_folder if isinstance(source, PythonSource) and not source.bundled else None


def _suits(folder: str, rival: Source | None) -> bool:
    """A class needs its caller's folder."""
    return not isinstance(rival, ClassSource) and _own_folder(rival) in (None, folder)
