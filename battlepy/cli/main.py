"""The `battlepy` command."""

from importlib import import_module

import click

from battlepy import __version__

COMMANDS = (
    "new",
    "check",
    "score",
    "battle",
    "tournament",
    "grade",
    "replay",
    "report",
    "play",
    "solo",
    "serve",
    "doctor",
)


class _Commands(click.Group):
    """Imports only the command that is asked for, which keeps a short run short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            raise click.NoSuchCommand(cmd_name, possibilities=COMMANDS, ctx=ctx)
        command: click.Command = getattr(import_module(f"battlepy.cli.{cmd_name}"), cmd_name)
        return command


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="BattlePy", message="%(prog)s %(version)s")
def main() -> None:
    """Write, test and rank Battleship agents, or play against them."""
