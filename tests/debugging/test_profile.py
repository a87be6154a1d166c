"""`--profile`. Calls are counted exactly, and times only have to add up."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.seats.profile import Profile
from tests.support import POLICY

THINKER = """
def newGame(self):
    super().newGame()
    self.depth(3)

def depth(self, n):
    return n and self.depth(n - 1)
"""


@pytest.mark.parametrize(
    ("command", "games"),
    [
        (["score", "bot", "--games", 60], 60),
        (["battle", "--p1", "bot", "--games", 3], 3),
        (["battle", "--p1", "bot", "--p2", "bot", "--games", 3, "--matches", 2, "--trust"], 6),
    ],
    ids=["score", "battle", "trusted matches"],
)
def test_profile_counts_the_agents_own_functions_in_each_game(folder, command, games):
    folder.agent("bot.py", THINKER)
    result = folder.json(*command, "--profile")
    profile = result.get("agents", result.get("players"))[0]["profile"]
    functions = {function["name"]: function for function in profile["functions"]}
    assert profile["games"] == games
    assert functions["Agent.depth"]["calls"] == 4
    assert {function["file"] for function in functions.values()} == {"bot.py"}
    assert profile["hook_ms"].keys() == {"newGame", "placeShips", "fireShot"}
    own = sum(function["own_ms"] for function in functions.values())
    assert sum(profile["hook_ms"].values()) == pytest.approx(own)


def test_profile_is_shown_and_changes_no_game(folder):
    folder.agent("bot.py", THINKER)
    command = "battle", "--p1", "bot", "--p2", "samples.follower", "--games", 9, "--seed", 1
    shown = folder.run(*command, "--profile").stdout
    assert "Where the time of bot goes: the mean of 9 games" in shown
    assert "Agent.depth (bot.py:" in shown
    plain, profiled = (folder.json(*command, *more)["players"][1] for more in ([], ["--profile"]))
    assert plain["mean_shots_to_win"] == profiled["mean_shots_to_win"]
    assert "profile" not in plain


def test_a_policys_choice_counts_for_fire_shot(folder):
    folder.write("bot.py", POLICY)
    profile = folder.json("score", "bot", "--games", 2, "--profile")["agents"][0]["profile"]
    assert profile["hook_ms"] == {"fireShot": pytest.approx(profile["functions"][0]["total_ms"])}


ANYTHING = st.none() | st.floats() | st.integers() | st.text(max_size=3)
ROWS = st.lists(st.lists(ANYTHING, min_size=5, max_size=6), max_size=2)


@given(st.dictionaries(st.just("fireShot"), ANYTHING) | st.lists(st.just("fireShot")), ROWS)
def test_a_forged_profile_holds_only_possible_amounts(hooks, rows):
    profile = Profile.of_game(json.dumps([hooks, rows]).encode())
    amounts = [*profile.hooks.values(), *(cost.own for cost in profile.functions.values())]
    assert all(0 <= amount < 1e12 for amount in amounts)
