import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from battlepy.cli.main import main
from battlepy.store.reading import open_results
from tests.support import Folder, agent_source

MOODY = """
played = 0

def initPlayer(self):
    self.name = "Zoë"

def newGame(self):
    super().newGame()
    self.played += 1
    self.cells += [(9, 9), (9, 9), (-1, 40)]

def fireShot(self):
    if self.played == 3 and len(self.cells) < 100:
        raise KeyError("sulk")
    return self.cells.pop()
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Match 1 is superseded by match 2, and match 3 is of other agents."""
    with Folder(tmp_path_factory.mktemp("replay")) as folder:
        options = "--games", 4, "--seed", 1, "--trust", "--save", "games.db"
        for methods in "pass", MOODY:
            folder.agent("moody.py", methods)
            folder.run("battle", "--p1", "moody.py", "--p2", "samples.hunt_target", *options)
        folder.run("battle", *options)
    return str(folder.path / "games.db")


def command(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def record_of(saved, match, game):
    with open_results(saved) as results:
        return next(results.games(match, game))


def test_list_has_every_match_and_marks_those_that_no_longer_count(saved):
    _, first, second, third, *_ = command("replay", saved).splitlines()
    assert first.endswith("superseded")
    assert re.fullmatch(r"2  Zoë against Hunt and Target +\d : \d +0 +1 : 0", second)
    assert third.startswith("3  Random Player against Rando Shotdrissian")


def test_pipe_gets_every_shot_of_the_chosen_game(saved):
    shown = command("replay", saved, "--match", 2, "--game", 2)
    shots = [(int(x), int(y)) for x, y in re.findall(r"at \((-?\d+), (\d+)\)", shown)]
    assert tuple(shots) == record_of(saved, 2, 2).shots
    assert "  2. Zoë at (-1, 40): miss, off the board" in shown
    assert "  6. Zoë at (9, 9): miss, a repeat" in shown
    assert "sunk Carrier" in shown


def test_forfeited_game_is_printed_with_the_agents_traceback(saved):
    shown = command("replay", saved, "--match", 2, "--game", 3)
    assert "Zoë forfeits (exception): KeyError in moody.py" in shown
    assert 'raise KeyError("sulk")' in shown


@pytest.mark.parametrize("name", ["moody.py", "moody", "./moody.py", " ZOE\u0308 "])
def test_forfeits_are_found_by_spec_or_by_name_as_typed(saved, name):
    (line,) = command("replay", saved, "--forfeited", name).splitlines()
    assert line.startswith("--match 2 --game 3  Zoë forfeits")


def test_lost_lists_exactly_the_games_that_the_agent_lost(saved):
    lost = [n for n in range(1, 5) if record_of(saved, 2, n).winner == 1]
    listed = re.findall(r"--game (\d)", command("replay", saved, "--lost", "moody"))
    assert lost and list(map(int, listed)) == lost
    assert "forfeited none" in command("replay", saved, "--forfeited", "hunt_target")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--match", 4], "the file has 3 matches"),
        (["--match", 1, "--game", 5], "match 1 has 4 games"),
        (["--game", 1], "Add --match"),
        (["--lost", "mody"], "closest to it: moody.py"),
        (["--lost", "moody", "--game", 1], "Give one of them"),
    ],
)
def test_wrong_choice_is_explained(saved, options, words):
    assert words in command("replay", saved, *options, code=2)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE games SET winner = 7",
        "UPDATE games SET first = 2",
        "UPDATE games SET fleet1 = x'ffffffffffffffffffff'",
        "UPDATE games SET fleet2 = NULL",
        "UPDATE games SET shots = x'fe'",
        "UPDATE games SET shots = 5",
        "DELETE FROM games WHERE number = 2",
        "DROP TABLE games",
    ],
)
def test_damaged_file_is_named_as_such(saved, tmp_path, damage):
    copy = shutil.copy(saved, tmp_path)
    with closing(sqlite3.connect(copy, autocommit=True)) as database:
        database.execute(damage)
    assert "is damaged" in command("replay", copy, "--match", 2, "--game", 1, code=2)
    assert "is damaged" in command("report", copy, code=2)


def test_terminal_steps_forward_and_back_and_on_to_the_next_game(saved, folder):
    last = len(record_of(saved, 2, 2).shots)
    terminal = folder.terminal("replay", saved, "--match", 2, "--game", 2)
    terminal.wait_for(f"Shot 0 of {last}")
    for keys, words in [
        ("\x1b[C\x1b[C", "2. Zoë at (-1, 40)"),
        ("\x1b[B\x1b[D", f"Shot 11 of {last}"),
        ("\x1b[F", " wins in "),
        ("n", "Match 2, game 3 of 4"),
        (" ", "Zoë forfeits (exception)"),
    ]:
        assert words not in terminal.shown
        terminal.type(keys)
        terminal.wait_for(words)
    terminal.type("q")
    assert terminal.exit_code() == 0
    assert terminal.is_as_a_shell_leaves_it


def test_student_is_found_by_name_with_the_games_of_earlier_weeks(folder):
    students = {"leeann_101": "fireShot = None", "wujo_102": "pass", "ngal_103": "pass"}
    for week, count in ("one", 2), ("two", 3):
        for who, methods in list(students.items())[:count]:
            folder.write(f"{week}/{who}_9{who[-3:]}_bot.py", agent_source(methods))
        folder.run("tournament", week, "--games", 2, "--save", "r.db")
    for name in "leeann", "101", str(Path("two/leeann_101")):
        assert folder.run("replay", "r.db", "--forfeited", name).stdout.count("--game ") == 4
