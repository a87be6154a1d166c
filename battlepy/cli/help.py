"""The options under `--help`: in sections, and without the limits, which an error gives."""

from collections.abc import Iterable

import click

from battlepy.cli.flags import RULE_SWITCHES, flag_of

_SECTIONS = {
    "Output": (
        "--json",
        "--csv",
        "--feedback",
        "--save",
        "--report",
        "--title",
        "--vis",
        "--speed",
    ),
    "Debugging": ("--debug", "--profile", "--stop-at", "--stop-in"),
    "Running": ("--jobs", "--cluster", "--trust", "--unconfined", "--memory", "--main"),
    "Rules": (
        *("--rules", "--board", "--fleet", "--clock", "--remote-clock"),
        *map(flag_of, RULE_SWITCHES),
    ),
}
_SECTION_OF = {flag: title for title, flags in _SECTIONS.items() for flag in flags}
_FEW = 15
"""So many options are read more easily as one list."""


def write_options(
    parameters: Iterable[click.Parameter], ctx: click.Context, formatter: click.HelpFormatter
) -> None:
    options = [each for each in parameters if isinstance(each, click.Option) and not each.hidden]
    rows: dict[str, list[tuple[str, str]]] = {title: [] for title in ("Options", *_SECTIONS)}
    for option in options:
        record = option.get_help_record(ctx)
        assert record is not None
        default = option.get_help_extra(ctx).get("default", "").strip("()")
        text = (option.help or "") + f" [default: {default}]" * bool(default)
        title = _SECTION_OF.get(option.opts[0]) if len(options) > _FEW else None
        rows[title or "Options"].append((record[0], text))
    for title, section in rows.items():
        if section:
            with formatter.section(title):
                formatter.write_dl(section, col_max=22)
