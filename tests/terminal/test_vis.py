import json

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.terminal.keyboard import parse_keys
from tests.support import without_times

BATTLE = ("battle", "--p1", "samples.hunt_target", "--p2", "samples.follower", "--seed", 3)


def test_pipe_gets_each_game_in_plain_text_and_the_result_is_unchanged(folder):
    watched = folder.run(*BATTLE, "--games", 3, "--vis", "--speed", 0.1, "--json")
    result = folder.json(*BATTLE, "--games", 3)
    assert without_times(json.loads(watched.stdout)) == without_times(result)
    first, second = (player["wins"] for player in result["players"])
    assert f"Hunt and Target {first} : {second} Follower\nGame 3 of 3" in watched.stderr
    assert watched.stderr.count(" wins in ") == 3
    assert "\x1b" not in watched.stderr


def test_tournament_shows_every_match_and_names_cannot_steer_the_terminal(folder):
    folder.agent("rude.py", r'def initPlayer(self): self.name = "[red]R\x1b[2J"')
    folder.agent("lost.py", "def placeShips(self): pass")
    agents = "rude", "lost", "samples.follower"
    shown = folder.run("tournament", *agents, "--games", 1, "--vis", "--trust").stdout
    assert shown.count("Game 1 of 1") == 3
    assert "lost (no fleet)" in shown
    assert "lost forfeits (placement)" in shown
    assert "[red]R" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("key", ["\x03", "q"])
def test_leaving_gives_back_the_terminal_and_shows_the_result_so_far(folder, key):
    terminal = folder.terminal(*BATTLE, "--vis", "--speed", 0.1)
    terminal.wait_for("q quit", times=2)
    assert "Hunt and Target 0 : 0 Follower" in terminal.shown
    terminal.type(key)
    assert terminal.exit_code() == 130
    assert terminal.is_as_a_shell_leaves_it
    assert terminal.shown.rfind("\x1b[?25h") > terminal.shown.rfind("\x1b[?25l")
    assert "1 game." in terminal.shown


def test_keys_set_the_pace_and_a_pause_costs_no_agent_its_clock(folder):
    folder.agent("talker.py", 'def gameLost(self): print("ouch")\ngameWon = gameLost')
    options = "--p1", "talker", "--games", 4, "--clock", 0.3, "--vis", "--speed", 0.1
    terminal = folder.terminal("battle", *options, columns=40, rows=24)
    terminal.wait_for("q quit", times=2)
    terminal.type("+")
    terminal.wait_for("0.2 shots a second")
    terminal.type(" ")
    # Frames come at most 30 times a second, so this outlasts the clock.
    terminal.wait_for("paused", times=15)
    terminal.type("nn")
    terminal.wait_for("Game 2 of 4")
    terminal.type("f")
    assert terminal.exit_code() == 0
    assert "forfeit" not in terminal.shown
    assert terminal.shown.count("[talker] ouch") == 4
    frames = terminal.shown[: terminal.shown.rfind("\x1b[?25h")]
    assert max(len(line) for line in click.unstyle(frames).splitlines()) < 40
    assert "\x1b[2J" not in frames and "\x1b[2K" not in frames


def test_speed_without_vis_is_refused(folder):
    assert "--speed is for --vis" in folder.run("battle", "--speed", 5, code=2).stderr


KEYS = {"\x1b[C": "right", "\x1bOD": "left", "\x1b[4~": "end", "Q": "q", "n": "n", " ": " "}


@given(st.lists(st.sampled_from([*KEYS, "\x1b[1;5C", "\x1b[15~"])))
def test_keys_that_arrive_together_are_told_apart(typed):
    assert parse_keys("".join(typed)) == [KEYS.get(key, key.lower()) for key in typed]
