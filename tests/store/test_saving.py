"""`--save`: nothing is lost, doubled or overwritten."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import play_match
from battlepy.game.record import Fault, Reason
from battlepy.report.results_json import battle_json
from battlepy.stats.series import Series
from battlepy.store.packing import packer_for
from battlepy.store.reading import open_results
from tests.strategies import records
from tests.support import ROOT, WINDOWS, needs_posix, press_ctrl_c, wait_until, without_times

SAVED = ROOT / "tests" / "saved"
PAUSING = """
    def newGame(self):
        super().newGame()
        self.games = getattr(self, "games", 0) + 1
        if self.games == AT - 1:
            time.sleep(0.25)  # Games are written out in batches, a fifth of a second apart.
        if self.games == AT and os.path.exists(HOLD):
            open(HOLD + ".reached", "w")
            time.sleep(3600)
"""
faults = st.builds(Fault, st.sampled_from(Reason), st.text(), st.text())


def saved_matches(path="run.db"):
    with open_results(path) as results:
        return [(match, list(results.games(match.number))) for match in results.matches()]


def with_keys_of(model, value):
    """Leaves out the keys that the JSON has gained since."""
    if isinstance(model, dict):
        return {key: with_keys_of(model[key], value[key]) for key in model}
    return list(map(with_keys_of, model, value, strict=True)) if isinstance(model, list) else value


def pausing_agent(folder, name, at):
    """A trusted agent that hangs at this game for as long as the returned file exists."""
    hold = folder.path / folder.write(".hold", "")
    folder.agent(name, PAUSING, top=f"import os, time; AT = {at}; HOLD = {str(hold)!r}")
    return hold


@given(records(), st.none() | faults, st.lists(st.tuples(st.integers(0, 1), faults), max_size=2))
def test_any_record_survives_packing(record, forfeit, late):
    packer = packer_for(record.fleets[0].rules)
    fleets = (record.fleets[0], None) if forfeit else record.fleets
    record = replace(record, fleets=fleets, forfeit=forfeit, late_faults=tuple(late))
    assert packer.unpack(packer.pack(record)) == record


def test_battle_keeps_every_game_in_under_400_bytes_and_is_not_played_twice(folder):
    first = folder.json("battle", "--save", "run.db")
    ((match, games),) = saved_matches()
    assert games == list(play_match(*match.tally.agents, seed=first["seed"]))
    content = (folder.path / "run.db").read_bytes()
    assert len(content) < 400 * 1000
    assert folder.json("battle", "--save", "run.db") == first
    assert (folder.path / "run.db").read_bytes() == content


@pytest.mark.parametrize("ending", [press_ctrl_c, subprocess.Popen.kill])
def test_interrupted_battle_keeps_its_finished_games_and_is_played_again_whole(folder, ending):
    hold = pausing_agent(folder, "bot.py", at=8)
    command = "battle", "--p1", "bot", "--games", 20, "--trust", "--clock", 3600
    run = folder.start(*command, "--save", "run.db")
    wait_until((folder.path / ".hold.reached").exists)
    assert "in use by another run" in folder.run(*command, "--save", "run.db", code=2).stderr
    ending(run)
    run.wait()
    hold.unlink()
    resumed = folder.json(*command, "--save", "run.db")
    (broken, kept), (whole, games) = saved_matches()
    assert (broken.finished, broken.tally.games, whole.finished) == (False, 7, True)
    assert kept == games[:7]
    assert without_times(resumed) == without_times(folder.json(*command, "--seed", resumed["seed"]))


@needs_posix
def test_interrupted_battle_names_no_winner(folder):
    pausing_agent(folder, "bot.py", at=8)
    run = folder.start("battle", "--p1", "bot", "--games", 20, "--trust", "--clock", 3600)
    wait_until((folder.path / ".hold.reached").exists)
    press_ctrl_c(run)
    assert "The match has no winner: it stopped short of its 20 games." in run.communicate()[0]


def test_killed_tournament_resumes_to_the_result_of_an_unbroken_run(folder):
    hold = pausing_agent(folder, "d.py", at=2)
    for name in "abc":
        folder.agent(f"{name}.py")
    command = "tournament", *"abcd", "--games", 4, "--trust", "--clock", 3600, "--jobs", 1
    run = folder.start(*command, "--save", "run.db")
    wait_until((folder.path / ".hold.reached").exists)
    run.kill()
    run.wait()
    before = saved_matches()
    hold.unlink()
    resumed = folder.json(*command, "--save", "run.db")
    assert before
    assert saved_matches()[: len(before)] == before
    assert len(saved_matches()) == 6
    assert without_times(resumed) == without_times(folder.json(*command, "--seed", resumed["seed"]))


def test_full_disk_loses_no_finished_match(folder):
    resource = pytest.importorskip("resource")
    command = "tournament", "samples.random_player", "samples.follower", "samples.depth_first"
    command += "--games", 300, "--jobs", 1, "--save", "run.db"
    run = folder.start(
        *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (130_000,) * 2)
    )
    assert "make room on the disk" in run.communicate()[1]
    before = saved_matches()
    assert [len(games) for _, games in before] == [300]
    folder.run(*command)
    assert saved_matches()[0] == before[0]
    assert len(saved_matches()) == 3


def test_only_a_new_or_changed_agent_plays_again_and_old_matches_stay(folder):
    def played_now():
        before = len(saved_matches())
        result = folder.json("tournament", "bots", "--games", 2, "--save", "run.db")
        fresh = [match.tally.agents for match, _ in saved_matches()[before:]]
        assert len(result["matches"]) == 6
        return sorted("".join(agent[0] for agent in agents) for agents in fresh)

    folder.write("bots/helper.py", "X = 1")
    folder.agent("bots/a.py", top="import helper")
    folder.agent("bots/b.py")
    folder.agent("bots/c.py")
    folder.run("tournament", "bots", "--games", 2, "--save", "run.db")
    folder.agent("bots/d.py")
    assert played_now() == ["ad", "bd", "cd"]
    folder.write("bots/helper.py", "X = 2")
    assert played_now() == ["ab", "ac", "ad"]
    with open_results("run.db") as results:
        assert (len(results.matches()), len(results.current_matches())) == (9, 6)


def test_other_settings_and_other_files_are_refused_and_left_as_they_are(folder):
    def refusal(file, *arguments):
        content = (folder.path / file).read_bytes()
        errors = folder.run(*arguments, "--save", file, code=2).stderr
        assert (folder.path / file).read_bytes() == content
        return errors

    def altered(name, statement):
        with closing(sqlite3.connect(shutil.copy("run.db", name), autocommit=True)) as database:
            database.execute(statement)
        return name

    folder.run("battle", "--games", 2, "--seed", 1, "--save", "run.db")
    assert "with --seed 1 and with --games 2" in refusal("run.db", "battle", "--seed", 2)
    assert "holds a battle" in refusal("run.db", "tournament")
    assert "not a BattlePy results file" in refusal(folder.write("notes.txt", "x"), "battle")
    assert "not a BattlePy" in refusal(altered("other.db", "PRAGMA application_id = 1"), "battle")
    assert "Upgrade BattlePy" in refusal(altered("newer.db", "PRAGMA user_version = 99"), "battle")
    assert "damaged" in refusal(altered("hurt.db", "UPDATE settings SET json = '[]'"), "battle")


def test_file_of_format_1_opens_whole(folder):
    """Never make these two files again: they stand for every file that users have saved."""
    expected = json.loads((SAVED / "format-1.json").read_text(encoding="utf-8"))
    with open_results(shutil.copy(SAVED / "format-1.db", "run.db")) as results:
        seed, matches = results.settings.seed, results.current_matches()
        shown = [battle_json(Series([m.tally]), seed, None, list_matches=False) for m in matches]
        for player in (player for match in expected["matches"] for player in match["players"]):
            # These were never saved, and nothing in the file shows that they would be true.
            player |= {"win_rate_low": None, "win_rate_high": None}
        assert with_keys_of(expected["matches"], shown) == expected["matches"]
        assert list(results.lineup().disqualified) == expected["disqualified"]
        games = [game for match in matches for game in results.games(match.number)]
    assert [
        [[grid and grid.to_string() for grid in game.fleets], str(game.shots), game.winner]
        for game in games
    ] == expected["games"]


@needs_posix
def test_only_an_ordinary_file_can_hold_results(folder):
    os.mkfifo("pipe")
    assert "ordinary file" in folder.run("battle", "--save", "pipe", code=2).stderr


@pytest.mark.parametrize(
    "name", ["100% résumé#1.db", *([] if WINDOWS else ["run?mode=ro#1.db", ":memory:", "file:run"])]
)
def test_file_name_is_only_a_name(folder, name):
    folder.json("battle", "--games", 2, "--save", name)
    assert name in os.listdir(folder.path)
    with open_results(name) as results:
        assert results.matches()[0].tally.games == 2
