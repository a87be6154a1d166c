"""The `tournament` command."""

import csv
import json
import sys

import pytest

from battlepy.entries.bundled import SAMPLE_SPECS
from tests.support import ROOT, symlink, without_times

WEAK = "samples.random_player", "samples.rando_shotdrissian"


def column(result, key):
    return [standing[key] for standing in result["standings"]]


def test_tournament_py_ranks_the_bundled_samples(folder):
    run = folder.start("--games", 4, "--seed", 1, command=[sys.executable, ROOT / "tournament.py"])
    output, errors = run.communicate()
    assert (run.returncode, errors) == (0, "")
    assert "Games won against" in output
    assert "7  Random Player" in output
    assert "cannot be told apart" in output
    assert f"{len(SAMPLE_SPECS) * 3} matches of 4 games" in output


def test_same_seed_gives_the_same_result_for_any_jobs_order_and_trust(folder):
    folder.agent("bot.py")
    agents = ["bot", "samples.follower", "samples.depth_first", *WEAK]
    options = "--games", 10, "--seed", 3
    one = folder.json("tournament", *agents, *options, "--jobs", 1, "--trust")
    three = folder.json("tournament", *reversed(agents), *options, "--jobs", 3)
    assert without_times(one) == without_times(three)
    assert len(one["matches"]) == 10
    assert sum(column(one, "game_wins")) == 100


def test_folder_of_entries_lists_every_one_that_cannot_play(folder):
    folder.write("bots/helper.py", "X = 1")
    folder.agent("bots/good.py", top="import helper")
    folder.agent("bots/alice/bot.py")
    folder.agent("bots/math.py")
    folder.agent("bots/twins/one.py")
    folder.agent("bots/twins/two.py", "name = 2")
    folder.write("bots/empty.py", "")
    folder.write("bots/old.py", "print 'hello'")
    folder.write("bots/dies.py", "import os; os._exit(0); Agent = 1")
    folder.write("bots/README.md", "No entry.")
    folder.write("bots/__MACOSX/._good.py", "clutter")
    result = folder.json("tournament", "bots", "--games", 2)
    reasons = {entry["agent"]: entry["reason"] for entry in result["disqualified"]}
    assert set(column(result, "agent")) == {"bots/good.py", "bots/alice", "bots/math.py"}
    assert set(reasons) == {"bots/twins", "bots/empty.py", "bots/old.py", "bots/dies.py"}
    assert "several files" in reasons["bots/twins"]
    assert "defines no `Agent`" in reasons["bots/empty.py"]
    assert "SyntaxError in bots/old.py, line 1" in reasons["bots/old.py"]


def test_tournament_with_no_match_fails_and_writes_no_file(folder):
    symlink("gone.py", "nowhere.py")
    done = folder.run(
        "tournament", "nope", "gone.py", "--csv", "a.csv", "--report", "a.html", code=1
    )
    assert "no match was played" in done.stderr
    assert "gone.py is a link to nothing" in done.stdout
    assert not list(folder.path.glob("a.*"))


@pytest.mark.parametrize("option", ["--csv", "--report"])
@pytest.mark.parametrize("path", ["weights.csv", "alice/new.csv"])
def test_output_never_changes_an_agents_files(folder, option, path):
    folder.agent("bot.py", top="WEIGHTS = 'weights.csv'")
    folder.agent("alice/bot.py")
    folder.write("weights.csv", "1,2")
    assert (
        "would be a file of"
        in folder.run("tournament", "bot", "alice", option, path, code=2).stderr
    )
    assert (folder.path / "weights.csv").read_text() == "1,2"


def test_one_file_enters_with_several_argstrings_and_namesakes_are_told_apart(folder):
    folder.agent("bot.py", "def initPlayer(self, argstring): print(argstring * 4000)")
    result = folder.json("tournament", "bot aa", "bot bb", "--games", 2)
    assert sorted(column(result, "label")) == ["bot (bot aa)", "bot (bot bb)"]
    kept = result["matches"][0]["players"][1]["output"]
    assert kept == "b" * 5000 + "\n(output cut after 5,000 characters)\n"


def test_gauntlet_plays_one_against_all_even_if_it_is_in_the_folder(folder):
    for name in "abcd":
        folder.agent(f"bots/{name}.py")
    result = folder.json("tournament", "bots", "--gauntlet", "bots.c", "--games", 2)
    pairs = [{player["agent"] for player in match["players"]} for match in result["matches"]]
    assert pairs == [{"bots/c.py", f"bots/{name}.py"} for name in "abd"]


def test_forfeits_are_shown_by_cause_and_ratings_stay_finite(folder):
    folder.agent("bot.py", "def fireShot(self): return 'A5'")
    output = folder.run("tournament", "bot", *WEAK, "--games", 20).stdout
    assert output.count("bot forfeited 40 games (bad_shot)") == 1
    assert not {"nan", "inf"} & set(output.replace("+", " ").replace("-", " ").split())


def test_entry_that_loads_only_once_forfeits_its_matches_and_the_rest_go_on(folder):
    folder.agent("bot.py", top="open('loaded', 'x')")
    result = folder.json("tournament", "bot", *WEAK, "--games", 30, "--trust")
    assert result["standings"][-1]["forfeits"] == {"crash": 60}


def test_csv_opens_as_text_in_a_spreadsheet(folder):
    names = ['=HYPERLINK("x"), "Zoë"', "-1+1"]
    for number, name in enumerate(names):
        folder.agent(f"@{number}.py", f"name = {name!r}")
    folder.run("tournament", "@0.py", "@1.py", "--games", 2, "--csv", "out.csv")
    content = (folder.path / "out.csv").read_bytes()
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert content.startswith(b"\xef\xbb\xbf")
    assert {(row["agent"], row["name"]) for row in rows} == {
        (f"'@{number}.py", f"'{name}") for number, name in enumerate(names)
    }
    assert float(rows[1]["elo"]) <= 0


def test_ctrl_c_shows_the_finished_matches(folder):
    folder.agent("z.py", "def gameLost(self): time.sleep(0.5)", top="import time")
    terminal = folder.terminal("tournament", "samples.follower", *WEAK, "z", "--games", 500)
    terminal.wait_for("left, 1 of 6 matches")
    terminal.type("\x03")
    assert terminal.exit_code() == 130
    assert "of 6 matches of 500 games" in terminal.shown
    assert "Traceback" not in terminal.shown


def test_worker_killed_by_a_trusted_agent_is_explained(folder):
    folder.agent("bot.py", "def fireShot(self): os._exit(0)", top="import os")
    done = folder.run("tournament", "bot", *WEAK, "--trust", "--jobs", 2, "--json", code=3)
    assert "run without --trust" in done.stderr
    assert "standings" in json.loads(done.stdout)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["samples.density"], "two agents or more"),
        (["--csv", "bot.py"], "would be lost"),
        (["--csv", "no/such.csv"], "not in a folder"),
        (["--cluster", "x", "--vis"], "cannot go with"),
        (["--jobs", "2", "--vis"], "one match at a time"),
        (["--save", ""], "it is empty"),
        (["missing/"], "no agent named 'missing/'"),
    ],
    ids=lambda value: value[0],
)
def test_wrong_usage_is_refused_before_play(folder, arguments, words):
    folder.agent("bot.py")
    assert words in folder.run("tournament", *arguments, code=2).stderr
