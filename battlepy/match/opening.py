"""Giving an agent the seat that suits it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from battlepy.common.errors import UsageError
from battlepy.entries.source import PythonSource, RemoteSource, Source
from battlepy.game.seat import Seat
from battlepy.sandbox.cores import one_core
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import Writer


class AgentSeat(Seat, Protocol):
    name: str
    """What the agent calls itself: untrusted text."""
    hints: list[str]
    """Methods of its that look like misspelt hooks."""


def needs_sandbox(source: Source, options: AgentOptions) -> bool:
    return isinstance(source, PythonSource) and not (source.bundled or options.trust)


def pin_to_core(sources: Iterable[Source], options: AgentOptions) -> AbstractContextManager[None]:
    """Enter this before opening these agents' seats. It makes their turns quicker."""
    return one_core() if any(needs_sandbox(s, options) for s in sources) else nullcontext()


def confinement_gap(sources: Iterable[Source], options: AgentOptions) -> str | None:
    """Why these agents will not be confined here, if they should be. It may be a refusal."""
    if not any(needs_sandbox(source, options) for source in sources):
        return None
    from battlepy.sandbox.launch import why_unconfined

    if (gap := why_unconfined()) and options.must_confine:
        raise UsageError(
            f"a folder of entries is strangers' code, and it cannot be confined here: {gap}. "
            "Use Linux 5.13 or later, or accept the risk with --unconfined."
        )
    return gap


def open_seat(
    source: Source, options: AgentOptions, seed: int, write: Writer
) -> AbstractContextManager[AgentSeat]:
    """Loads the agent on entry, or raises `LoadError`. What it prints goes to `write`.

    Open a seat in the thread that will call it: its clock meters that thread.
    """
    # Each kind is imported at need, so that a run pays only for the seats that it uses.
    if isinstance(source, RemoteSource):
        from battlepy.seats.remote import remote_seat

        return remote_seat(source, options)
    if isinstance(source, PythonSource) and needs_sandbox(source, options):
        from battlepy.seats.sandboxed import sandboxed_seat

        return sandboxed_seat(source, options, seed, write)
    from battlepy.seats.trusted import trusted_seat

    return trusted_seat(source, options, seed, write)
