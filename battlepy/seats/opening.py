"""Giving an agent the seat that suits it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from battlepy.agents.source import PythonSource, RemoteSource, Source
from battlepy.game.errors import UsageError
from battlepy.game.seat import Seat
from battlepy.seats.output import Writer
from battlepy.seats.system.cores import one_core
from battlepy.seats.terms import Terms


class AgentSeat(Seat, Protocol):
    name: str
    """What the agent calls itself: untrusted text."""
    hints: list[str]
    """Methods of its that look like misspelt hooks."""


def needs_sandbox(source: Source, terms: Terms) -> bool:
    return isinstance(source, PythonSource) and not (source.bundled or terms.trust)


def core_for(sources: Iterable[Source], terms: Terms) -> AbstractContextManager[None]:
    """Enter this before opening these agents' seats. It makes their turns quicker."""
    return one_core() if any(needs_sandbox(s, terms) for s in sources) else nullcontext()


def confinement_gap(sources: Iterable[Source], terms: Terms) -> str | None:
    """Why these agents will not be confined here, if they should be. It may be a refusal."""
    if not any(needs_sandbox(source, terms) for source in sources):
        return None
    from battlepy.seats.system.launch import why_unconfined

    if (gap := why_unconfined()) and terms.must_confine:
        raise UsageError(
            f"a folder of entries is strangers' code, and it cannot be confined here: {gap}. "
            "Use Linux 5.13 or later, or accept the risk with --unconfined."
        )
    return gap


def open_seat(
    source: Source, terms: Terms, seed: int, write: Writer
) -> AbstractContextManager[AgentSeat]:
    """Loads the agent on entry, or raises `LoadError`. What it prints goes to `write`.

    Open a seat in the thread that will call it: its clock meters that thread.
    """
    # Each kind is imported at need, so that a run pays only for the seats that it uses.
    if isinstance(source, RemoteSource):
        from battlepy.seats.remote import remote_seat

        return remote_seat(source, terms)
    if isinstance(source, PythonSource) and needs_sandbox(source, terms):
        from battlepy.seats.sandboxed import sandboxed_seat

        return sandboxed_seat(source, terms, seed, write)
    from battlepy.seats.trusted import trusted_seat

    return trusted_seat(source, terms, seed, write)
