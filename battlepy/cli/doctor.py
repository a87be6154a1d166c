"""`battlepy doctor`."""

import platform
from itertools import chain
from textwrap import wrap

import click

from battlepy import __version__
from battlepy.authoring.doctor import languages, protections
from battlepy.cli.command import Command, print_lines
from battlepy.common.text import plain

_NAME_WIDTH, _LINE_WIDTH = 13, 80


@click.command(cls=Command)
def doctor() -> None:
    """Try the sandbox and each language on this machine."""
    system = f"{platform.system()} {platform.release()} ({platform.machine()})"
    print_lines([f"BattlePy {__version__}, Python {platform.python_version()}, {system}"])
    for name, promise, gap in chain(protections(), languages()):
        text = plain(f"no: {gap}." if gap else f"yes: {promise}.")
        lines = wrap(
            text,
            _LINE_WIDTH,
            initial_indent=name.ljust(_NAME_WIDTH),
            subsequent_indent=" " * _NAME_WIDTH,
            break_long_words=False,
            break_on_hyphens=False,
        )
        print_lines(click.style(line, fg="yellow" if gap else None) for line in lines)
