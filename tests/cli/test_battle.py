"""The `battle` command."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT, needs_posix, without_times

MANUAL_AGENT = """
    import random
    from battlePy.player import Player
    from battlePy.ship import UP

    class Mine(Player):
        def initPlayer(self, *args, **kwargs):
            self.name = "My Bot"

        def placeShips(self):
            for ship in self.ships:
                ship.placeShip((random.randint(0, 10), 5), UP)

        def fireShot(self):
            return random.randint(0, 9), random.randint(0, 9)

    Agent = Mine
"""


def test_battle_py_plays_an_agent_written_for_the_original(folder):
    folder.write("mybot.py", MANUAL_AGENT)
    arguments = "--p1", "mybot", "--p2", "samples.random_player", "--games", 40, "--seed", 7
    script = [sys.executable, ROOT / "battle.py"]
    output, errors = folder.start(*arguments, "--json", command=script).communicate()
    result = json.loads(output)
    mine, theirs = result["players"]
    assert (result["seed"], result["games"], result["draws"], errors) == (7, 40, 0, "")
    assert (mine["agent"], mine["name"], mine["forfeits"]) == ("mybot", "My Bot", {})
    assert mine["wins"] + theirs["wins"] == 40
    assert mine["win_rate_low"] < mine["win_rate"] == mine["wins"] / 40 < mine["win_rate_high"]
    assert mine["mean_shots_to_win"] > 100
    assert mine["ms_per_game"] > 0


def test_with_no_options_the_two_random_samples_play_1000_games_that_the_seed_repeats(folder):
    result = folder.json("battle")
    assert result["games"] == 1000
    assert result["players"][1]["mean_shots_to_win"] == pytest.approx(95.4, abs=1)
    assert without_times(folder.json("battle", "--seed", result["seed"])) == without_times(result)


def test_each_cause_of_forfeits_is_shown_once_with_its_count_and_traceback(folder):
    folder.agent("bot.py", "def opponentShot(self, shot): {}[shot]\ndef shothit(self): pass")
    output = folder.run("battle", "--p1", "bot", "--games", 30).stdout
    assert output.count("bot forfeited 30 games (exception), first in game 1") == 1
    assert output.count("def opponentShot(self, shot): {}[shot]") == 1
    assert "`shothit` is never called by the engine. Did you mean `shotHit`?" in output


@pytest.mark.parametrize("trust", [[], ["--trust"]])
def test_printing_goes_to_standard_error_in_order_under_the_name_up_to_a_cap(folder, trust):
    methods = """
        name = "Chatty"
        count = 0
        def opponentShot(self, shot):
            self.count += 1
            print(self.count, "x" * 90, file=sys.stderr if self.count % 2 else sys.stdout)
    """
    folder.agent("bot.py", methods, top="import sys")
    done = folder.run("battle", "--p1", "bot", "--games", 30, "--json", *trust)
    *lines, _, last = done.stderr.splitlines()
    assert [line.split()[:2] for line in lines] == [["[Chatty]", str(n + 1)] for n in range(1053)]
    assert last == "[Chatty] (output cut after 100,000 characters)"
    assert json.loads(done.stdout)["players"][0]["forfeits"] == {}


@pytest.mark.parametrize("trust", [[], ["--trust"]])
def test_raw_writes_spoil_neither_the_json_nor_a_move(folder, trust):
    folder.agent("bot.py", "def opponentShot(self, shot): os.write(1, b'x' * 999)", "import os")
    assert folder.json("battle", "--p1", "bot", "--games", 3, *trust)["players"][0]["faults"] == []


def test_trusted_agent_that_rewraps_output_or_changes_folder_spoils_nothing(folder):
    top = """
        import io, os, sys
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
        sys.stderr.close()
        os.chdir(os.path.dirname(__file__))
    """
    folder.agent("bots/bot.py", top=top)
    result = folder.json(
        "battle", "--p1", "bots.bot", "--games", 2, "--trust", "--report", "r.html"
    )
    assert result["games"] == 2
    assert (folder.path / "r.html").exists()


def test_agents_words_cannot_steer_the_terminal(folder):
    methods = """
        name = EVIL
        def fireShot(self):
            print(EVIL)
            raise ValueError(EVIL)
    """
    folder.agent("bot.py", methods, top=r"EVIL = '\x1b]0;owned\x07\x9b2J\u202e\r\ud800'")
    terminal = folder.terminal("battle", "--p1", "bot", "--games", 2)
    assert terminal.exit_code() == 0
    assert r"\x1b]0;owned\x07" in terminal.shown
    assert not any(evil in terminal.shown for evil in ["\x1b]", "\x07", "\x9b", "\u202e"])


@pytest.mark.parametrize("trust", [[], ["--trust"]])
def test_terminal_shows_the_running_score_and_ctrl_c_the_result_so_far(folder, trust):
    swallowing = """
        def opponentShot(self, shot):
            try:
                time.sleep(0.0005)
            except BaseException:
                pass
    """
    folder.agent("bot.py", swallowing, top="import time")
    terminal = folder.terminal("battle", "--p1", "bot", "--games", 10**6, *trust)
    terminal.wait_for("left, bot ")
    terminal.type("\x03")
    assert terminal.exit_code() == 130
    assert "Play them again with --seed" in terminal.shown
    assert "forfeited" not in terminal.shown


def test_debug_lifts_clock_and_ban_and_stops_at_the_first_forfeit(folder):
    methods = """
        def gameWon(self):
            import traceback
            time.sleep(0.1)
            raise KeyError("here")
    """
    folder.agent("bot.py", methods, top="import time")
    options = "--p1", "bot", "--p2", "samples.random_player", "--clock", 0.01, "--seed", 1
    errors = folder.run("battle", *options, "--debug", code=1).stderr
    assert 'raise KeyError("here")' in errors
    assert "--debug stopped at game 1" in errors


def test_debug_gives_a_sandboxed_agent_the_terminal(folder):
    methods = """
        def initPlayer(self):
            answer = input("Who? ")
            breakpoint()
    """
    folder.agent("bot.py", methods)
    terminal = folder.terminal("battle", "--p1", "bot", "--games", 1, "--debug")
    terminal.wait_for("Who? ")
    terminal.type("me\n")
    terminal.wait_for("(Pdb)")
    terminal.type("p answer * 3\nc\n")
    assert terminal.exit_code() == 0
    assert "mememe" in terminal.shown


@needs_posix
def test_stopping_and_resuming_the_engine_costs_nobody_a_game(folder):
    folder.agent("bot.py", "def gameWon(self): print('won'); time.sleep(0.05)", top="import time")
    options = "--p1", "bot", "--p2", "samples.random_player", "--games", 20, "--clock", 0.5
    run = folder.start("battle", *options, "--json")
    run.stderr.readline()
    os.kill(run.pid, signal.SIGSTOP)
    with pytest.raises(subprocess.TimeoutExpired):
        run.wait(1)
    os.kill(run.pid, signal.SIGCONT)
    assert [player["faults"] for player in json.load(run.stdout)["players"]] == [[], []]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--games", "0"], "--games"),
        (["--board", "27x10"], "1 to 26"),
        (["--board", "5x3"], "too crowded"),
        (["--fleet", "Carrier:11"], "size 1 to 10"),
        (["--fleet", "Raft:0"], "size 1 to 10"),
        (["--fleet", "A:2,a:3"], "two ships are named"),
        (["--clock", "nan"], "clock of nan"),
        (["--margin", "3"], "--until-decided"),
        (["--match-games", "3"], "--until-decided"),
        (["--until-decided", "--games", "599"], "--games 600 or more"),
        (["--until-decided", "--matches", "9"], "--games"),
        (["--save", "no/such/folder.db"], "folder that exists"),
        (["--save", "a", "--report", "./a"], "same file"),
    ],
    ids=lambda value: value[0],
)
def test_wrong_usage_is_refused_with_the_reason(folder, options, words):
    done = folder.run("battle", *options, code=2)
    assert words in done.stderr
    assert not done.stdout


def test_agent_that_cannot_load_stops_the_battle_and_leaves_no_file(folder):
    folder.write("bot.py", "print('hello')\n1 / 0")
    done = folder.run("battle", "--p2", "bot", "--save", "run.db", "--json", code=1)
    assert "[bot] hello" in done.stderr
    assert "Error: ZeroDivisionError in bot.py, line 2" in done.stderr
    assert (done.stdout, os.listdir()) == ("", ["bot.py"])


@pytest.mark.parametrize(
    ("p1", "p2", "verdict"),
    [("bot", "samples.follower", "p2"), ("samples.follower", "bot", "p1"), ("bot", "bot", "even")],
)
def test_until_decided_ends_on_a_shutout_and_on_all_draws(folder, p1, p2, verdict):
    folder.agent("bot.py", "def fireShot(self): return 0, 0")
    options = "--p1", p1, "--p2", p2, "--board", "4x4", "--fleet", "Boat:2", "--margin", 15
    result = folder.json("battle", *options, "--until-decided", "--match-games", 10)
    assert result["verdict"] == verdict
    assert result["games"] == 10 * len(result["matches"]) < 200


def test_until_decided_says_so_when_the_games_run_out(folder):
    options = "--p1", "samples.rando_shotdrissian", "--match-games", 10, "--games", 65, "--seed", 1
    shown = folder.run("battle", "--until-decided", *options).stdout
    assert "Not decided" in shown
    assert "60 games in 6 matches" in shown


def test_agents_import_and_a_battle_need_no_heavy_library(folder):
    def imported(*arguments):
        run = folder.start(*arguments, command=[sys.executable, "-X", "importtime"])
        return {line.split()[-1] for line in run.communicate()[1].splitlines()}

    heavy = {"numpy", "rich", "tqdm", "httpx", "sqlite3", "jinja2"}
    assert imported("-m", "battlepy", "battle", "--games", 1) & {"click", *heavy} == {"click"}
    assert imported("-c", "import battlePy.player") & {"click", "battlePy", *heavy} == {"battlePy"}
