"""How every command starts and ends: errors without tracebacks, and the exit codes."""

import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from battlepy.agents.source import LoadError, Source
from battlepy.game.errors import BattlePyError, UsageError
from battlepy.game.text import plain, plain_lines
from battlepy.seats.opening import confinement_gap
from battlepy.seats.terms import Terms

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


class Command(click.Command):
    """Give this as `cls` to `click.command`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings.update(help_option_names=["-h", "--help"], show_default=True)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # An agent's name may hold letters that the terminal's encoding lacks.
            sys.stdout.reconfigure(errors="backslashreplace")
        # Our matrices are small, and NumPy's threads only double the time on a busy machine.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BattlePyError as error:
            traceback = plain_lines(error.traceback) if isinstance(error, LoadError) else []
            click.echo("\n".join([*traceback, f"Error: {plain(str(error))}"]), err=True)
            ctx.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILED)


def notify(text: str) -> None:
    """One line on standard error, where it cannot spoil `--json`."""
    click.echo(plain(text), err=True)


def print_lines(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)


def print_json(value: object) -> None:
    json.dump(value, sys.stdout, indent=2, allow_nan=False)
    print()


def warn_if_unconfined(sources: Iterable[Source], terms: Terms) -> None:
    warn_of_gap(confinement_gap(sources, terms))


def warn_of_gap(gap: str | None) -> None:
    if gap:
        notify(f"Note: agents run in processes of their own, but are not confined: {gap}.")


@contextmanager
def stdout_kept_clean(*, wanted: bool = True) -> Iterator[None]:
    """Sends to standard error whatever a trusted agent writes, even from C or to the descriptor."""
    if not wanted:
        yield
        return
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def write_file(path: str, content: bytes) -> None:
    try:
        with open(path, "wb") as file:
            file.write(content)
    except OSError as error:
        raise BattlePyError(f"{path} could not be written: {error.strerror}.") from None
