"""A saved match counts for the same entry with the same files, wherever they lie."""

import json
import shutil

import pytest

from battlepy.store.reading import open_results
from tests.support import ROOT, without_times

RAFT = """from battlepy.player import Player
class Agent(Player):
    def placeShips(self): self.placeShipsRandomly()
    def fireShot(self): return 0, 0
"""
"""Every agent of the two files of format 1, to the byte."""
AS_SAVED = "--games", 1, "--board", "1x1", "--fleet", "Raft:1", "--save", "run.db"


def saved(path="run.db"):
    with open_results(path) as results:
        return results.matches(), results.current_matches(), results.format


def format_1(folder, kind, entries):
    shutil.copy(ROOT / "tests" / "saved" / f"format-1-{kind}.db", "run.db")
    for name in (f"{entries}/alice/bot.py", f"{entries}/Bob.py", "cleo.py"):
        folder.write(name, RAFT)


@pytest.mark.parametrize("entries", ["bots", "week 2"])
def test_tournament_of_format_1_plays_again_only_what_has_changed(folder, entries):
    format_1(folder, "tournament", entries)
    done = folder.run("tournament", entries, "cleo", *AS_SAVED, "--json")
    assert "Already saved: 3 of 3" in done.stderr
    assert [s["games"] for s in json.loads(done.stdout)["standings"]] == [2, 2, 2]
    folder.write("cleo.py", RAFT + "# better")
    errors = folder.run("tournament", entries, "cleo", *AS_SAVED).stderr
    assert "cleo plays 2 matches again: its files have changed." in errors
    matches, current, version = saved()
    assert (len(matches), len(current), version) == (5, 3, 2)
    assert folder.run("replay", "run.db").stdout.count("superseded") == 2


def test_battle_of_format_1_is_read_unchanged_and_not_played_again(folder):
    format_1(folder, "battle", "bots")
    content = (folder.path / "run.db").read_bytes()
    folder.run("report", "run.db")
    assert (folder.path / "run.db").read_bytes() == content
    errors = folder.run("battle", "--p1", "bots/Bob.py", "--p2", "cleo", *AS_SAVED).stderr
    assert "not played again" in errors
    assert [len(matches) for matches in saved()[:2]] == [1, 1]


def test_copy_of_a_folder_plays_the_same_games_and_resumes(folder):
    for name in ("a.py", "b/bot.py", "c.py"):
        folder.write(f"week1/{name}", "from samples.follower import Agent")
    options = "--games", 4, "--seed", 1
    first = without_times(folder.json("tournament", "week1", *options, "--save", "run.db"))
    shutil.copytree("week1", "week2")
    for more in ([], ["--save", "run.db"]):
        second = without_times(folder.json("tournament", "./week2/", *options, *more))
        assert json.dumps(second) == json.dumps(first).replace("week1", "week2")
    assert len(saved()[0]) == 3
    assert {s["id"]: s["file"] for s in first["standings"]}["b"] == "bot.py"


def test_report_shows_the_version_that_was_last_asked_for(folder):
    for version in (1, 2, 1):
        folder.agent("bot.py", f"name = 'Version {version}'")
        done = folder.run("battle", "--p1", "bot", "--games", 2, "--save", "run.db")
        folder.run("report", "run.db")
        for shown in (done.stdout, (folder.path / "run.html").read_text("utf-8")):
            assert f"Version {version}" in shown
            assert f"Version {3 - version}" not in shown
        assert ("its files have changed" in done.stderr) == (version == 2)
