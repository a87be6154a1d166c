"""Programs go everywhere that an agent goes."""

import pytest

from battlepy import Rules, play_match
from battlepy.languages.table import LANGUAGES
from tests.languages.support import puppet, require, starter
from tests.rest_support import serve
from tests.support import without_times


@pytest.mark.parametrize("key", LANGUAGES)
def test_starter_passes_check_and_plays_by_any_rules(folder, key):
    require(key)
    file = "mybot" + LANGUAGES[key].endings[0]
    assert f"--p1 {file} " in folder.run("new", "mybot", "--language", key).stdout
    result = folder.json("check", file, "--games", 3, "--jobs", 1, "--clock", 10)
    assert (result["passed"], result["advice"], result["name"]) == (True, [], "Mybot")
    rules = Rules(26, 26, clock=10, no_touching=True, fire_again=True, hide_ship_names=True)
    assert not any(game.faults for game in play_match(file, file, 2, rules=rules))


def test_new_goes_by_the_ending_and_overwrites_nothing(folder):
    folder.run("new", "my-bot.rs")
    assert "ready MyBot" in (folder.path / "my-bot.rs").read_text()
    assert "exists already" in folder.run("new", "my-bot", "--language", "Rust", code=2).stderr
    assert "--language c" in folder.run("new", "other.rs", "--language", "c", code=2).stderr


def test_seed_plays_the_same_games_for_any_jobs_and_with_trust(folder):
    agents = folder.write("Starter.c", starter("c")), puppet("plain"), "samples.hunt_target"
    arguments = "tournament", *agents, "--games", 6, "--seed", 3
    result = without_times(folder.json(*arguments, "--jobs", 1))
    assert without_times(folder.json(*arguments, "--jobs", 2, "--trust")) == result
    assert all(standing["elo_low"] is not None for standing in result["standings"])


def test_check_advises_a_program_in_its_own_terms(folder):
    unseeded = starter("c").replace("srand(seed)", "srand(clock() + time(0))")
    fixed = "fleet 0 0 up 1 0 up 2 0 up 3 0 up 4 0 up"
    folder.write("bot.c", "#include <time.h>\n" + unseeded.replace("fleet random", fixed))
    advice = folder.json("check", "bot.c", "--games", 10, "--opponent", "ordinary")["advice"]
    assert [each["kind"] for each in advice] == ["same_fleet", "does_not_repeat"]
    assert "self." not in advice[0]["message"]
    assert "`seed` line" in advice[1]["message"]


def test_score_and_grade_take_programs_and_notice_copies(folder):
    own = starter("c").replace("rand() % left", "0")
    copy = "/* Mine. */\n" + own.replace("untried", "cells").replace("Starter", "Mine")
    for name, text in {"ann": own, "bo": copy, "cy": starter("c", "Cy")}.items():
        folder.write(f"bots/{name}.c", text)
    assert folder.json("score", "bots/ann.c", "--games", 10)["agents"][0]["sunk"] == 10
    briefly = "--games", 2, "--matches", 1, "--fleets", 2
    result = folder.json("grade", "bots", "--against", "samples.follower", *briefly)
    likenesses = [(each["same_code_group"], each["note"]) for each in result["grades"]]
    assert likenesses == [(1, None), (1, None), (None, "same code as the starter")]


def test_a_person_plays_a_program(folder):
    moves = [f"{row}0 right" for row in "ABCDE"] + ["start", "J0", "J1"]
    shown = folder.run("play", "--against", puppet("plain"), input="\n".join(moves) + "\n").stdout
    assert "Puppet fires at J0" in shown


def test_served_program_plays(folder):
    url = serve(folder, folder.write("Starter.c", starter("c"))).url
    assert not any(game.faults for game in play_match(url, "samples.density", 1))
