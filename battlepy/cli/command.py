"""How every command starts and ends: errors without tracebacks, and the exit codes."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Any

import click

from battlepy.cli.help import write_options
from battlepy.cli.streams import prepare_streams, stdout_kept_clean
from battlepy.common.errors import BattlePyError, DebuggerQuit, LoadError, MachineError, UsageError
from battlepy.common.files import replace_file
from battlepy.common.text import plain, plain_lines
from battlepy.entries.source import Source
from battlepy.match.opening import confinement_gap
from battlepy.seats.options import AgentOptions

FAILED, WRONG_USAGE, UNPLAYED, INTERRUPTED = 1, 2, 3, 130


class Command(click.Command):
    """Give this as `cls` to `click.command`."""

    allow_extra_args = True  # so that `invoke` can refuse them with advice

    def __init__(self, *args: Any, naming: str = "", **kwargs: Any) -> None:
        """`naming` tells how to name an agent, for a command that takes one only by an option."""
        super().__init__(*args, **kwargs)
        self._naming = naming
        self.context_settings.update(help_option_names=["-h", "--help"], show_default=True)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_options(self.get_params(ctx), ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        if ctx.args:
            advice = f"{self._naming} A name with a space in it needs quotes.".lstrip()
            ctx.fail(f"{' '.join(ctx.args)!r} was not expected. {advice}")
        for option in self.params:
            # An unset shell variable must not pass for leaving the option out.
            if isinstance(option, click.Option) and ctx.params.get(option.name or "") == "":
                raise click.BadParameter("it is empty.", ctx, option)
        # Our matrices are small, and NumPy's threads only double the time on a busy machine.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            with _system_errors_explained():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except DebuggerQuit:
            ctx.exit()
        except BattlePyError as error:
            traceback = plain_lines(error.traceback) if isinstance(error, LoadError) else []
            click.echo("\n".join([*traceback, f"Error: {plain(str(error))}"]), err=True)
            ctx.exit(_exit_code(error))


def _exit_code(error: BattlePyError) -> int:
    if isinstance(error, UsageError):
        return WRONG_USAGE
    # A battle with a URL that is down has not begun: its agent did not load.
    is_unplayed = isinstance(error, MachineError) and not isinstance(error, LoadError)
    return UNPLAYED if is_unplayed else FAILED


@contextmanager
def _system_errors_explained() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        # What is still in the buffer would fail again when Python exits.
        with suppress(OSError):
            sys.stdout.close()
        raise BattlePyError(f"the system refused: {error}. Mend that, and try again.") from None


def play_then_show(
    play: Callable[[], None],
    show: Callable[[], None],
    *write_files: Callable[[], None],
    as_json: bool,
    advice: str = "",
) -> None:
    """Shows the results however the run ends. After a whole one, each file gets its own try."""
    with ExitStack() as endings:
        try:
            with stdout_kept_clean() if as_json else nullcontext():
                play()
            for write in write_files:
                endings.callback(write)
        except KeyboardInterrupt:
            notify(f"Interrupted. {advice}".rstrip())
            raise
        finally:
            show()


def notify(text: str) -> None:
    """One line on standard error, where it cannot spoil `--json`."""
    click.echo(plain(text), err=True)


def print_lines(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)


def print_json(value: object) -> None:
    json.dump(value, sys.stdout, indent=2, allow_nan=False)
    print()


def warn_if_unconfined(sources: Iterable[Source], agent_options: AgentOptions) -> None:
    warn_of_gap(confinement_gap(sources, agent_options))


def warn_of_gap(gap: str | None) -> None:
    if gap:
        notify(f"Note: agents run in processes of their own, but are not confined: {gap}.")


def write_file(path: str, content: bytes) -> None:
    try:
        replace_file(path, content)
    except OSError as error:
        raise BattlePyError(f"{path} could not be written: {error.strerror}.") from None
