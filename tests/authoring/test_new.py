import os
import shlex

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from battlepy.cli.new import new
from battlepy.testing import play_against
from tests.support import symlink


def run_new(name):
    return CliRunner().invoke(new, ["--", name], catch_exceptions=False)


def test_every_command_that_it_suggests_works(folder):
    lines = folder.run("new", "sea_dog").stdout.splitlines()
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("  battlepy")]
    assert [command[0] for command in commands] == ["battle", "score", "check"]
    for command in commands:
        output = folder.run(*command, "--games", 10).stdout
        assert "SeaDog" in output
        assert not any(word in output for word in ("Advice", "Hint", "forfeited 1"))


@pytest.mark.parametrize("naming", ["--hide-ship-names", "--name-when-sunk"])
def test_starter_plays_by_other_rules(folder, naming):
    run_new("mybot")
    rules = "--board", "4x7", "--fleet", "Long:6,Dot:1", naming
    result = folder.json("check", "mybot", "--games", 3, *rules)
    assert result["passed"] and not result["advice"]


@pytest.mark.parametrize(
    ("typed", "module"),
    [
        ("mybot.py", "mybot"),
        ("\ufeff MyBot.PY\r\n", "MyBot"),
        ("e\u0301clair", "\u00e9clair"),
        *((name, name) for name in ("player", "agent", "cell", "none", "starter", "_1", "Object")),
    ],
)
def test_name_as_people_type_it_gives_an_agent_that_plays(folder, typed, module):
    assert run_new(typed).exit_code == 0
    assert os.listdir() == [f"{module}.py"]
    assert play_against(module).won


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        *((name, "would hide") for name in ("random", "Random.py", "numpy", "battlePy", "samples")),
        ("my-bot", "Try my_bot"),
        ("2fast", "Try my_2fast"),
        ("my.bot", "cannot be imported"),
        ("", "Try mybot"),
        ("class", "Try my_class"),
        ("__init__", "Try my_init"),
        ("../bot", "is a path"),
    ],
)
def test_unusable_name_is_refused_with_a_way_out(folder, name, reason):
    result = run_new(name)
    assert result.exit_code == 2
    assert reason in result.stderr
    assert not os.listdir()


def test_nothing_is_overwritten_or_written_through_a_link(folder):
    folder.write("mine.py", "precious")
    folder.write("package/__init__.py", "")
    symlink("link.py", "elsewhere")
    for name in ("mine", "package", "link"):
        assert "exists already" in run_new(name).stderr
    assert (folder.path / "mine.py").read_text() == "precious"
    assert sorted(os.listdir()) == ["link.py", "mine.py", "package"]


def test_name_too_long_for_a_file_is_a_plain_error(folder):
    assert "could not be written" in run_new("a" * 300).stderr


@given(st.text(max_size=12) | st.from_regex(r"\w{1,8}(\.py)?", fullmatch=True))
def test_any_name_is_refused_or_gives_one_file_that_compiles(tmp_path_factory, name):
    place = tmp_path_factory.mktemp("new")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(place)
        result = run_new(name)
    files = list(place.iterdir())
    assert (result.exit_code, len(files)) in [(0, 1), (2, 0)]
    for file in files:
        assert file.stem.isidentifier()
        compile(file.read_bytes(), file, "exec")


def test_another_languages_ending_lists_those_that_have_a_starter(folder):
    assert "no starter for .go. End the name with .py, .c, " in run_new("bot.go").stderr
    assert not os.listdir()
