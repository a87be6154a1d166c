"""`battlepy report`."""

from pathlib import Path

import click

from battlepy.cli import options
from battlepy.cli.command import Command, notify, write_file
from battlepy.common.errors import UsageError
from battlepy.store.reading import ResultsFile, open_results

_SIGNATURE = b'<meta name="generator" content="BattlePy">'


@click.command(cls=Command)
@click.argument("file", type=click.Path(dir_okay=False))
@click.option(
    "-o",
    "--output",
    type=options.OutputFile(),
    show_default="FILE's name with .html",
    help="The page to write.",
)
def report(file: str, output: str | None) -> None:
    """Make one web page from saved results.

    FILE comes from --save. The page needs no server or network, and can be published as it is.
    """
    with open_results(file) as results:
        write_report(results, output or _page_beside(file))


def write_report(results: ResultsFile, path: str) -> None:
    from battlepy.report.html.page import render_report

    write_file(path, render_report(results).encode())
    notify(f"The report is in {path}")


def _page_beside(file: str) -> str:
    """A file that the user did not name is replaced only if it is an earlier report."""
    page = Path(file).with_suffix(".html")
    try:
        with page.open("rb") as earlier:
            is_free = _SIGNATURE in earlier.read(1024)
    except OSError:
        is_free = not page.exists()
    if not is_free:
        raise UsageError(f"{page} exists, and is not a report. Name the page with -o.")
    return str(page)
