"""Giving an agent the seat that suits it."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Protocol

from battlepy.common.errors import UsageError
from battlepy.entries.freeze import require_unchanged
from battlepy.entries.source import (
    ClassSource,
    FileSource,
    PythonSource,
    RemoteSource,
    SeatKind,
    Source,
)
from battlepy.game.seat import Seat
from battlepy.sandbox.cores import one_core
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput, Writer


class AgentSeat(Seat, Protocol):
    name: str
    """What the agent calls itself: untrusted text."""
    hints: list[str]
    """Hooks of its that seem misspelt or misplaced."""


def needs_sandbox(source: Source, options: AgentOptions) -> bool:
    return source.seat_kind(options.trust) is SeatKind.SANDBOXED


def pin_to_core(sources: Iterable[Source], options: AgentOptions) -> AbstractContextManager[None]:
    """Enter this before opening these agents' seats. It makes their turns quicker."""
    sandboxed = sum(needs_sandbox(source, options) for source in sources)
    return one_core(sandboxed) if sandboxed else nullcontext()


def prepare_sandbox(source: Source, options: AgentOptions) -> None:
    """Lets another core start the sandbox, if this agent is going to be opened in it."""
    if needs_sandbox(source, options):
        from battlepy.sandbox.launch import prepare
        from battlepy.seats import runner

        prepare(runner.__name__)


def confinement_gap(sources: Iterable[Source], options: AgentOptions) -> str | None:
    """Why these agents will not be confined here, if they should be. It may be a refusal."""
    if options.trust or not any(needs_sandbox(source, options) for source in sources):
        return None
    from battlepy.seats.sandboxed import why_not_confined

    if (gap := why_not_confined()) and options.must_confine:
        raise UsageError(
            f"a folder of entries is strangers' code, and it cannot be confined here: {gap}. "
            "Or accept the risk with --unconfined."
        )
    return gap


@contextmanager
def open_agent(
    source: Source,
    options: AgentOptions,
    seed: int,
    output: CapturedOutput,
    side: int = 0,
    rival: Source | None = None,
) -> Iterator[AgentSeat]:
    """Loads the agent, or raises `LoadError`. What it prints goes to its side of `output`.

    Open it in the thread that will call it: its clock meters that thread.
    """
    require_unchanged(source)
    try:
        with _seat(source, options, seed, partial(output.write, side), rival) as seat:
            yield seat
    finally:
        output.finish_line(side)


def _seat(
    source: Source, options: AgentOptions, seed: int, write: Writer, rival: Source | None
) -> AbstractContextManager[AgentSeat]:
    # Each kind is imported at need, so that a run pays only for the seats that it uses.
    match source.seat_kind(options.trust), source:
        case SeatKind.REMOTE, RemoteSource() as remote:
            from battlepy.seats.remote import remote_seat

            return remote_seat(remote, options)
        case SeatKind.SANDBOXED, PythonSource() as files:
            from battlepy.seats.sandboxed import sandboxed_seat

            return sandboxed_seat(files, options, seed, write)
        case SeatKind.SANDBOXED, FileSource() as program:
            from battlepy.seats.program.seat import program_seat

            return program_seat(program, options, seed, write)
        case SeatKind.TRUSTED, (PythonSource() | ClassSource()) as python:
            from battlepy.seats.trusted import trusted_seat

            return trusted_seat(python, options, seed, write, rival)
    raise TypeError(f"there is no seat for a {type(source).__name__}")
