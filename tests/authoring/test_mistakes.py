"""What beginners get wrong is answered with its cause and the next step."""

import re
import sys
from functools import partial

import pytest

from battlepy import LoadError, Rules, play_game, score_agents
from battlepy.entries.locate import locate
from battlepy.loading.hooks import uncallable_hooks
from battlepy.loading.stray_hooks import stray_hooks
from battlepy.player import Player
from battlepy.testing import next_shot, play_against
from tests.support import SWEEPER, agent_source, needs_confinement


def hints_for(folder, source):
    names = {}
    exec(source, names)
    path = folder.write("bot.py", source)
    return [*uncallable_hooks(names["Agent"]), *stray_hooks(path, names["Agent"])]


@pytest.mark.parametrize(
    ("methods", "after", "hint"),
    [
        ("def shotHit(self, shot): ...", "", "Write `def shotHit(self, shot, shipName):`"),
        ("def fireShot(): ...", "", "Write `def fireShot(self):`"),
        ("async def placeShips(self): ...", "", "`placeShips` never runs"),
        ("def gameWon(self): yield", "", "`gameWon` never runs"),
        ("pass", "def fireShot(self): ...", "line 18 is never called, because it is outside"),
        ("def f(self):\n    def gameWon(self): ...", "", "inside another function"),
        ("def gameWon(self): ...\ndef gameWon(self): ...", "", "the one on line 18 replaces it"),
    ],
)
def test_hook_that_cannot_run_gets_a_hint(folder, methods, after, hint):
    (found,) = hints_for(folder, agent_source(methods) + after)
    assert hint in found


def test_unusual_hooks_that_do_run_get_no_hint(folder):
    methods = """
        def shotHit(self, *news, loud=False): ...
        @staticmethod
        def shotMissed(shot): ...
        if True:
            def gameLost(self): ...
        else:
            def gameLost(self): ...
        'def fireShot(self): an old version'
    """
    after = "def gameWon(self): ...\nAgent.gameWon = gameWon\ndef newGame(): ..."
    assert hints_for(folder, agent_source(methods) + after) == []


def test_battle_shows_a_hook_outside_the_class(folder):
    bot = folder.write("bot.py", agent_source() + "def fireShot(self): ...")
    assert "it is outside the class" in folder.run("battle", "--p1", bot, "--games", 1).stdout


@pytest.mark.parametrize(
    ("hooks", "advice"),
    [
        ({"fireShot": lambda self: None}, "None (Is a `return` missing?)"),
        ({"newGame": lambda self: setattr(self, "fireShot", False)}, "`fireShot` is a hook"),
        ({"placeShips": lambda self: self.ships[0].placeShip((0, 0), "UP")}, "and no quotes."),
    ],
)
def test_forfeit_says_what_to_change(hooks, advice):
    agent = type("Agent", (Player,), {"placeShips": Player.placeShipsRandomly} | hooks)
    assert advice in play_game(agent, "samples.follower").forfeit.message


def test_lower_case_agent_is_not_offered_as_the_class(folder):
    with pytest.raises(LoadError, match="Add `Agent = Sweeper`"):
        play_game(folder.write("bot.py", SWEEPER + "agent = Sweeper"), "samples.follower")


@needs_confinement
def test_file_that_plays_as_it_loads_is_told_of_the_main_guard(folder):
    source = agent_source() + "import battlepy; battlepy.play_game('bot', 'samples.follower')"
    with pytest.raises(LoadError, match="if __name__ =="):
        play_game(folder.write("bot.py", source), "samples.follower")


def test_agent_may_be_called_numpy(folder):
    assert not play_game(folder.agent("numpy.py"), "samples.follower").faults


def test_starter_that_is_run_says_how_to_play_it(folder):
    folder.run("new", "mybot")
    output, _ = folder.start("mybot.py", command=[sys.executable]).communicate()
    assert re.search(r'battlepy battle --p1 ".*mybot\.py"', output)


@pytest.mark.parametrize(
    ("file", "typed", "advice"),
    [
        ("my-bot.py", "my-bot", "mean 'my-bot.py'"),
        ("my bot.py", "my bot", "mean 'my bot.py'"),
        ("mybot.py.py", "mybot.py", "mean 'mybot.py.py'"),
        ("mybot.py.txt", "mybot", "Rename mybot.py.txt to mybot.py."),
        ("mybot.py", "mybot:Agent", "mean 'mybot.py'"),
        ("mybot.py", "mybot.py::Agent", "mean 'mybot.py'"),
        ("bots/mybot.py", "mybot", "mean 'bots.+mybot.py'"),
        ("samples/density.py", "density", "mean 'samples.density'"),
        ("mybot.py", "localhost:8000", "mean 'http://localhost:8000'"),
        ("mybot.py", "elsewhere", "Go to the folder that holds it"),
    ],
)
def test_name_that_leads_to_no_agent_gets_one_that_does(folder, file, typed, advice):
    folder.agent(file)
    with pytest.raises(LoadError, match=advice):
        locate(typed)


@pytest.mark.parametrize(("command", "option"), [("battle", "--p1"), ("play", "--against")])
def test_agent_without_its_option_is_told_of_it(folder, command, option):
    message = folder.run(command, "mybot", code=2).stderr
    assert "'mybot' was not expected" in message and option in message


@pytest.mark.parametrize(
    "function", [partial(play_game, "samples.follower"), score_agents, next_shot, play_against]
)
def test_api_explains_wrong_arguments(function):
    with pytest.raises(ValueError, match=r"Write Rules\.named"):
        function("samples.follower", rules="sea-battle")
    with pytest.raises(ValueError, match="an agent is a spec"):
        function(["samples.follower"])


def test_api_takes_a_path(folder):
    path = folder.path / folder.agent("my bot.py")
    assert not play_game(path, "samples.follower").faults
    assert score_agents(path, games=2).scores[0].sunk == 2


def test_position_in_which_ships_touch_is_refused_where_they_may_not():
    hits = {"Carrier": [(0, 0)], "Destroyer": [(1, 1)]}
    with pytest.raises(ValueError, match=r"ships at \(0, 0\) and \(1, 1\) touch"):
        next_shot("samples.follower", hits=hits, rules=Rules(no_touching=True))


def test_games_may_be_typed_as_they_are_shown(folder):
    assert folder.json("battle", "--games", "1,000", "--trust")["games"] == 1000


def test_named_rules_are_given_back_by_name(folder):
    bot = folder.agent("bot.py", "def fireShot(self): ...")
    battle = "battle", "--p1", bot, "--games", 1, "--save", "games.db"
    assert "--rules sea-battle --stop-at" in folder.run(*battle, "--rules", "sea-battle").stdout
    assert "saved with --rules sea-battle. Use" in folder.run(*battle, code=2).stderr
