import os
import sys

import pytest

from battlepy import LoadError, Rules, play_game, play_match
from tests.support import agent_source

both_seats = pytest.mark.parametrize("trust", [False, True], ids=["sandboxed", "trusted"])


def printed(capsys, p1, p2="samples.follower", **options):
    """What the agents print in one game, which neither forfeits."""
    assert not play_game(p1, p2, **options).faults
    return [line.partition("] ")[2] for line in capsys.readouterr().err.splitlines()]


@both_seats
def test_entries_with_the_same_module_names_share_nothing(folder, capsys, trust):
    for owner in ("alice", "bob"):
        folder.write(f"{owner}/helper.py", f"OWNER = {owner!r}")
        folder.agent(f"{owner}/bot.py", "def gameWon(self): import helper; print(helper.OWNER)")
    games = list(play_match("alice/bot.py", "bob.bot", 8, seed=1, trust=trust))
    assert {game.winner for game in games} == {0, 1}
    assert set(capsys.readouterr().err.splitlines()) == {"[alice/bot.py] alice", "[bob.bot] bob"}


@both_seats
def test_agent_playing_itself_shares_nothing(folder, capsys, trust):
    folder.write("state.py", "loads = []")
    folder.agent("bot.py", top="import state; state.loads.append(1); print(len(state.loads))")
    assert printed(capsys, "bot", "bot", trust=trust) == ["1", "1"]


@both_seats
@pytest.mark.parametrize("spec", ["bots.alice.bot", "bots/alice/bot.py", "./bots/alice/"])
@pytest.mark.parametrize(
    "line", ["from helper import X", "from .helper import X", "from bots.alice.helper import X"]
)
def test_sibling_relative_and_package_imports_work(folder, capsys, spec, line, trust):
    folder.write("bots/alice/helper.py", "X = 42")
    folder.agent("bots/alice/bot.py", top=f"{line}; print(X)")
    assert printed(capsys, spec, trust=trust) == ["42"]


@both_seats
def test_both_spellings_are_one_api_that_holds_the_rules_from_import_on(folder, capsys, trust):
    top = """
        import battlePy.ship, battlepy.ship
        from battlePy.default_config import *
        print(battlePy.ship is battlepy.ship, BOARD_WIDTH, DEFAULT_SHIPS, TIMEOUT_LENGTH)
    """
    folder.agent("bot.py", top=top)
    rules = Rules(7, 6, [("Boat", 2)], clock=2)
    assert printed(capsys, "bot", rules=rules, trust=trust) == ["True 7 [('Boat', 2)] 2000000"]


@pytest.mark.parametrize(
    ("spec", "argstring"),
    [
        ("bot", "None"),
        ("bot a  b", "'a  b'"),
        ("my bots/bot.py", "None"),
        ("my bots/bot.py x", "'x'"),
    ],
)
def test_argstring_is_the_text_after_the_name(folder, capsys, spec, argstring):
    for file in ("bot.py", "my bots/bot.py"):
        folder.agent(file, "def initPlayer(self, **kwargs): print(repr(kwargs['argstring']))")
    assert printed(capsys, spec) == [argstring]


@pytest.mark.parametrize("method", ["initPlayer", "__init__"])
def test_agent_that_takes_no_keywords_works_until_there_is_text_to_pass(folder, capsys, method):
    folder.agent("bot.py", f"def {method}(self): print('ready')")
    assert printed(capsys, "bot") == ["ready"]
    with pytest.raises(LoadError, match=f"{method} takes no keywords"):
        play_game("bot fast", "bot")


def test_file_saved_on_windows_with_accents_in_its_name_loads(folder, capsys):
    source = agent_source(top="print('zoë')").replace("\n", "\r\n")
    (folder.path / "Zoë-1.py").write_bytes(source.encode("utf-8-sig"))
    assert printed(capsys, "Zoë-1.py") == ["zoë"]


@both_seats
def test_libraries_may_import_what_agents_may_not(folder, capsys, trust):
    top = """
        import dataclasses, logging, pickle
        import numpy
        if False:
            import threading
        @dataclasses.dataclass
        class Point:
            x: "int"
        print(pickle.loads(pickle.dumps(Point(int(numpy.ones(3).sum())))))
    """
    folder.agent("bot.py", top=top)
    assert printed(capsys, "bot", trust=trust) == ["Point(x=3)"]


@both_seats
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = (", "SyntaxError in bot.py, line 1"),
        ("import garbled", "SyntaxError in garbled.py, line 2"),
        ("import failing", "ZeroDivisionError in failing.py, line 2"),
        ("import nowhere", "line 1: No module named 'nowhere'"),
        ("import threading", "line 1: agents may not import threading"),
        ("import sys; sys.exit(0)", "SystemExit in bot.py, line 1"),
        ("from battlePy.player import *\nclass Mine(Player): pass", "Add `Agent = Mine`"),
        ("Agent = 3", "not a subclass of Player"),
        (agent_source("def initPlayer(self): {}[1]"), r"KeyError in bot.py, line \d+"),
    ],
    ids=lambda value: value[:20],
)
def test_load_error_names_file_line_and_cause(folder, source, message, trust):
    folder.write("garbled.py", "\ndef")
    folder.write("failing.py", "\n1 / 0")
    folder.write("bot.py", source)
    with pytest.raises(LoadError, match=message) as caught:
        play_game("bot", "samples.follower", trust=trust)
    assert "battlepy/" not in caught.value.traceback


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("samples.random", "samples.random_player"), ("mybto", "mybot"), ("MyBot.py", "mybot.py")],
)
def test_mistyped_name_gets_a_suggestion(folder, typed, meant):
    folder.agent("mybot.py")
    with pytest.raises(LoadError, match=f"Did you mean '{meant}'"):
        play_game(typed, "mybot")


def test_own_samples_folder_lives_beside_the_bundled_one(folder, capsys):
    folder.agent("samples/mine.py", top="print('mine')")
    assert printed(capsys, "samples.mine", "samples.density") == ["mine"]


def test_same_seed_gives_the_same_games_with_or_without_trust(folder):
    methods = "def fireShot(self): return random.randrange(-1, 11), numpy.random.randint(10)"
    folder.agent("bot.py", methods, top="import random, numpy")

    def games(**options):
        return list(play_match("bot", "samples.hunt_target", 6, **options))

    assert games(seed=1) == games(seed=1, trust=True) != games(seed=2)


@both_seats
def test_one_agents_seed_does_not_reach_the_other(folder, trust):
    def fleets(methods):
        folder.agent("bot.py", methods, top="import random")
        return [g.fleets[1] for g in play_match("bot", "samples.follower", 1, seed=1, trust=trust)]

    assert fleets("pass") == fleets("def placeShips(self): random.seed(0); super().placeShips()")


def test_player_that_an_agent_makes_for_itself_shares_its_rules_and_seed(folder):
    methods = """
        def placeShips(self):
            helper = Sweeper()
            assert (helper.boardWidth, helper.timeLeft > 1) == (14, True)
            helper.ships = self.ships
            helper.placeShipsRandomly()
    """
    folder.agent("bot.py", methods)
    options = {"rules": Rules(14, 3, [("Boat", 2)], clock=9), "seed": 1}
    game = play_game("bot", "bot", **options)
    assert not game.faults
    assert game == play_game("bot", "bot", trust=True, **options)


def test_trusted_namesakes_can_each_pickle_their_own_classes(folder):
    methods = "def opponentShot(self, shot): assert pickle.loads(pickle.dumps(Agent)) is Agent"
    folder.agent("bot.py", methods, top="import pickle")
    assert not play_game("bot", "bot", trust=True).faults
    assert "bot" not in sys.modules


def test_matches_played_in_step_keep_their_rules_and_give_the_core_back(folder):
    methods = "def gameWon(self): assert config.BOARD_WIDTH == self.boardWidth"
    folder.agent("bot.py", methods, top="from battlePy import default_config as config")
    cores = os.process_cpu_count()
    for trust in (False, True):
        matches = [play_match("bot", "bot", 2, rules=Rules(w), trust=trust) for w in (7, 12)]
        assert not any(game.faults for pair in zip(*matches, strict=True) for game in pair)
    assert os.process_cpu_count() == cores


def test_match_left_open_at_exit_ends_quietly(folder):
    folder.agent("bot.py")
    code = "import battlepy; games = battlepy.play_match('bot', 'samples.follower'); next(games)"
    assert folder.start("-c", code, command=[sys.executable]).communicate() == ("", "")


def test_agent_on_pythons_path_is_found(folder, capsys, monkeypatch):
    folder.agent("library/far_bot.py", top="print('found')")
    folder.agent("samples.py")
    monkeypatch.syspath_prepend(folder.path / "library")
    assert printed(capsys, "far_bot", "samples.density") == ["found"]
