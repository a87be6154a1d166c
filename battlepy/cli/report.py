"""`battlepy report`."""

import os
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
@options.title_option
def report(file: str, output: str | None, title: str | None) -> None:
    """Make one web page from saved results.

    FILE comes from --save. The page needs no server or network, and can be published as it is.
    """
    with open_results(file) as results:
        if results.settings.command == "grading":
            raise UsageError(
                f"{file} holds a grading, which is not for publishing. For each person's page, run "
                f"`battlepy grade` again with `--save {file} --feedback FOLDER`."
            )
        write_report(results, output or _page_beside(file), title)


def write_report(results: ResultsFile, path: str, title: str | None) -> None:
    from battlepy.report.html.page import render_report

    write_file(path, render_report(results, title, notify).encode())
    notify(f"The report is in {path}")


def may_replace(page: str) -> bool:
    """A file that the user did not name is replaced only if it is an earlier page of ours."""
    try:
        with open(page, "rb") as earlier:
            return _SIGNATURE in earlier.read(1024)
    except OSError:
        return not os.path.exists(page)


def _page_beside(file: str) -> str:
    if not may_replace(page := str(Path(file).with_suffix(".html"))):
        raise UsageError(f"{page} exists, and is not a report. Name the page with -o.")
    return page
