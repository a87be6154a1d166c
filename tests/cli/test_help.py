"""Every command's help and numbers."""

import pytest
from click.testing import CliRunner

from battlepy.cli.main import COMMANDS, main


def help_of(*command):
    return CliRunner().invoke(main, [*command, "--help"], terminal_width=100).stdout


def test_list_of_commands_cuts_no_description_short():
    shown = CliRunner().invoke(main, ["--help"], terminal_width=78).stdout
    assert "..." not in shown.split("Commands:")[1]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_screen(command):
    assert len(help_of(command).splitlines()) <= 55


def test_help_has_sections_and_plain_defaults():
    rules = help_of("battle").partition("\nRules:\n")[2]
    assert "Up to 26x26. [default: 10x10]" in rules
    assert "--games" not in rules


def test_numbers_are_read_as_our_output_writes_them(folder):
    folder.run("battle", "--games", "1,000", "--memory", "1,024", "--save", "run.db")
    assert folder.json("replay", "run.db", "--game", "1,000")["game"] == 1000
