"""The command that `replay` gives plays the saved game, shot for shot."""

import json
import shutil
import zipfile

import pytest
from click.testing import CliRunner

from battlepy.cli.main import main
from tests.support import GAP, ROOT, agent_source, words_of

LEARNER = """
heard = 0

def initPlayer(self, argstring=None):
    self.heard = len(argstring or "")

def newGame(self):
    super().newGame()
    random.shuffle(self.cells)

def opponentShot(self, shot):
    self.heard += shot[0]

def fireShot(self):
    return self.cells.pop(self.heard % len(self.cells))
"""
SMALL = "--board", "6x6", "--fleet", "Big one:3,Canoe:2", "--seed", 5, "--save", "games.db"
RUNS = {
    "battle": ["battle", "--p1", "my bots/ann's.py a b", "--p2", "zoë.zip", "--games", 2],
    "self-play": ["battle", "--p1", "bot", "--p2", "bot", "--games", 2, "--matches", 2, "--trust"],
    "same names": ["tournament", "bot.py", "other/bot.py", "--games", 3, "--matches", 2],
    "entries": ["tournament", "my bots", "--games", 3, "--fire-again", "--no-touching"],
    "knockout": ["tournament", "my bots", "--games", 2, "--format", "knockout"],
    "grading": [
        *("grade", "my bots", "--against", "bot"),
        *("--games", 2, "--matches", 1, "--fleets", 1),
    ],
}


@pytest.fixture(autouse=True)
def agents(folder):
    for name in "bot.py", "other/bot.py", "my bots/ann's.py", "my bots/carl d/main.py":
        folder.agent(name, LEARNER, top="import random")
    with zipfile.ZipFile("zoë.zip", "w") as archive:
        archive.writestr("bot.py", agent_source(LEARNER, top="import random"))


def replay(*arguments):
    result = CliRunner().invoke(main, ["replay", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def replay_json(*arguments):
    return json.loads(replay(*arguments, "--json"))


def play_of(game):
    return game["first"], game["shots"], [player["fleet"] for player in game["players"]]


@pytest.mark.parametrize("run", RUNS)
def test_each_matchs_last_game_repeats(folder, run):
    folder.run(*RUNS[run], *SMALL, "--jobs", 1)
    matches = replay_json("games.db")["matches"]
    assert matches
    for match in matches:
        saved = replay_json("games.db", "--match", match["match"], "--game", match["games"])
        words = [*words_of(saved["command"])[1:], *["--unconfined"] * bool(GAP), "--json"]
        assert play_of(json.loads(folder.run(*words, input="c\n").stdout)) == play_of(saved)
        assert (saved["changes"], saved["folder"]) == ([], None)


def test_it_says_where_to_run_it_and_what_has_changed(folder, monkeypatch):
    folder.run("battle", "--p1", "bot", "--p2", "other/bot.py", "--games", 1, *SMALL)
    folder.agent("other/bot.py")
    monkeypatch.chdir("my bots")
    *_, move, _, change = replay("../games.db", "--game", 1).splitlines()
    assert words_of(move) == ["cd", folder.path.as_posix()]
    assert change.startswith("other/bot.py may now play another game")
    (folder.path / "bot.py").unlink()
    assert "no longer as they were" in replay("../games.db", "--game", 1)


def test_a_file_of_format_1_gives_a_command_and_a_warning(folder):
    shutil.copy(ROOT / "tests" / "saved" / "format-1-battle.db", "old.db")
    saved = replay_json("old.db", "--match", 1, "--game", 1)
    assert "--stop-at 1" in saved["command"]
    assert "An earlier release played it" in saved["changes"][-1]


def test_a_report_holds_no_command(folder):
    folder.agent("bot.py", "def fireShot(self): 1 / 0")
    shown = folder.run("tournament", "bot", "zoë.zip", "--games", 1, "--report", "r.html").stdout
    assert "--stop-at" in shown
    assert "--stop-at" not in (folder.path / "r.html").read_text("utf-8")


def test_replay_takes_the_start_of_a_name_only_if_it_is_unique(folder):
    sides = "--p1", "samples.depth_first", "--p2", "samples.density"
    folder.run("battle", *sides, "--games", 6, "--trust", *SMALL)
    games = replay_json("games.db", "--lost", "DEP")["games"]
    assert games == replay_json("games.db", "--lost", "samples.depth_first")["games"]
    assert {game["winner"] for game in games} == {1}
    errors = folder.run("replay", "games.db", "--lost", "de", code=2).stderr
    assert "could be samples.density or samples.depth_first" in errors
