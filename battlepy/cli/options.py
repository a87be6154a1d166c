"""Options that mean the same in every command that has them."""

import os
import re
from collections.abc import Callable
from functools import reduce, wraps
from typing import Any

import click

from battlepy.cli.flags import AGENT_FLAGS, RULE_SWITCHES, flag_of
from battlepy.entries.assembly import is_zip
from battlepy.entries.files import is_results
from battlepy.entries.main_file import is_code
from battlepy.game.rules import (
    DEFAULT_RULES,
    MAX_CLOCK,
    MIN_CLOCK,
    NAMED_RULES,
    Rules,
    parse_board,
    parse_fleet,
)
from battlepy.match.match import MAX_GAMES
from battlepy.seats import options as limits
from battlepy.seats.options import AgentOptions

MAX_JOBS = 1024

type Function = Callable[..., None]
type Decorator = Callable[[Function], Function]


def together(*decorators: Decorator) -> Decorator:
    return lambda function: reduce(lambda f, decorate: decorate(f), reversed(decorators), function)


class Number(click.FloatRange):
    """Unlike its base, it refuses `nan`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if number != number:
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


class Count(click.IntRange):
    """It also reads `1,000`, as our own output writes it."""

    name = "whole number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_grouped = re.fullmatch(r"\d{1,3}(,\d{3})+", str(value))
        return super().convert(value.replace(",", "") if is_grouped else value, param, ctx)


class OutputFile(click.Path):
    """Checked before a long run, not after it. It never names results or code."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, readable=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        path = os.fsdecode(super().convert(value, param, ctx))
        folder = os.path.dirname(path) or "."
        if not os.path.exists(path):
            if not (
                os.path.basename(path) and os.path.isdir(folder) and os.access(folder, os.W_OK)
            ):
                self.fail(f"{path!r} is not in a folder that you can write in.", param, ctx)
        elif os.path.isfile(path) and (is_results(path) or is_code(path) or is_zip(path)):
            self.fail(f"{path!r} holds results or code, which would be lost.", param, ctx)
        return path


def games_option(default: int | None, help: str, shown: str | bool = True) -> Decorator:
    kind = Count(1, MAX_GAMES)
    return click.option(
        "--games", type=kind, default=default, metavar="N", help=help, show_default=shown
    )


def jobs_option(help: str) -> Decorator:
    kind = click.IntRange(1, MAX_JOBS)
    return click.option(
        "--jobs", type=kind, metavar="N", help=help, show_default="the cores available"
    )


unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run a folder of entries even where it cannot be confined."
)
main_option = click.option(
    "--main", metavar="FILE", help="In a folder or zip that has a file of this name, it plays."
)
seed_option = click.option(
    "--seed", type=int, metavar="N", help="Repeat the run that showed this seed."
)
title_option = click.option("--title", metavar="TEXT", help="The heading of the report.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
trust_option = click.option(
    "--trust", is_flag=True, help="Run agents with no sandbox: faster, for code that you trust."
)
debug_option = click.option(
    "--debug",
    is_flag=True,
    help="No clock or module ban. Agents get the terminal, and the first forfeit stops the run.",
)
profile_option = click.option(
    "--profile", is_flag=True, help="List where each agent's time goes, by hook and by function."
)
memory_option = click.option(
    "--memory",
    type=Count(limits.MIN_MEMORY_MIB, limits.MAX_MEMORY_MIB),
    default=limits.DEFAULT_MEMORY_MIB,
    metavar="MIB",
    help="Memory for each sandboxed agent.",
)
clock_option = click.option(
    "--clock",
    type=float,
    default=DEFAULT_RULES.clock,
    metavar="SECONDS",
    help="Each agent's time for one game.",
)
remote_clock_option = click.option(
    "--remote-clock",
    type=Number(MIN_CLOCK, MAX_CLOCK),
    default=limits.DEFAULT_REMOTE_CLOCK,
    metavar="SECONDS",
    help="The same for an agent behind a URL, network included.",
)
rule_options = together(
    clock_option,
    remote_clock_option,
    click.option(
        "--rules",
        type=click.Choice(NAMED_RULES, case_sensitive=False),
        default="standard",
        metavar="NAME",
        help=f"{' or '.join(NAMED_RULES)}. The options below change it.",
    ),
    click.option("--board", metavar="WxH", help="Up to 26x26.", show_default=DEFAULT_RULES.board),
    click.option("--fleet", metavar="NAME:SIZE,...", help="Ships, as in Carrier:5,Canoe:2."),
    *(click.option(flag_of(name), is_flag=True, help=text) for name, text in RULE_SWITCHES.items()),
)


def with_agent_options(function: Function) -> Function:
    """Put this last. It turns a command's share of the options above into `agent_options`."""

    @wraps(function)
    def command(**options: Any) -> None:
        changes = {name: on for name, on in _taken(options, *RULE_SWITCHES).items() if on}
        changes |= _taken(options, "clock")
        if board := options.pop("board", None):
            changes["width"], changes["height"] = parse_board(board)
        if fleet := options.pop("fleet", None):
            changes["fleet"] = parse_fleet(fleet)
        rules = Rules.named(options.pop("rules", "standard"), **changes)
        agent_options = AgentOptions(rules, **_taken(options, *AGENT_FLAGS, "profile"))
        function(agent_options=agent_options, **options)

    return command


def _taken(options: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: options.pop(name) for name in names if name in options}
