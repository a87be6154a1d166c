"""`battle --stop-at`, through a pipe and on a terminal."""

import pytest

from tests.support import POLICY, words_of

COUNTER = """
games = 0

def newGame(self):
    super().newGame()
    self.games += 1
    self.shots = 0

def fireShot(self):
    self.shots += 1
    if (self.games, self.shots) == (3, 9):
        secret = "the cause"
        raise KeyError("sulk")
    while (self.games, self.shots) == (4, 2):
        if self.shots != vars(self).get("said"):
            self.said = self.shots
            print("stuck now")
    try:
        return self.cells.pop()
    except BaseException:
        return 0, 0
"""
MATCH = "battle", "--p1", "bot", "--p2", "samples.follower", "--seed", 1
both_ways = pytest.mark.parametrize("way", [[], ["--trust"]], ids=["sandboxed", "trusted"])


@pytest.fixture(autouse=True)
def bot(folder):
    folder.agent("bot.py", COUNTER)


@both_ways
def test_it_stops_in_the_agent_that_has_played_the_earlier_games(folder, way):
    typed = "p self.games, self.shots\nwhere\nc\n"
    before, after = folder.run(*MATCH, *way, "--stop-at", "2:5", input=typed).stdout.split("(2, 4)")
    assert before.startswith("Game 2, before shot 5 of bot")
    assert "fireShot()\n-> self.shots += 1" in before
    assert after.count(".py(") == 1
    assert "Game 2, at its end" in after


def test_it_stops_in_the_other_side(folder):
    options = "--p2", "bot", "--seed", 1, "--stop-at", "1:3", "--stop-in", "P2"
    assert "(1, 2)" in folder.run("battle", *options, input="p self.games, self.shots\n").stdout


@both_ways
@pytest.mark.parametrize(
    "typed", ["q\n", "", "n\nn\nn\nn\nexit\n", "exit()\n"], ids=["q", "end", "in a try", "call"]
)
def test_quitting_blames_nobody(folder, way, typed):
    done = folder.run(*MATCH, *way, "--stop-at", 1, input=typed)
    assert done.stdout.rstrip().endswith("(Pdb)")
    assert done.stderr == ""


@both_ways
def test_quitting_at_an_agents_own_breakpoint_blames_nobody(folder, way):
    folder.agent("bot.py", "def fireShot(self):\n    breakpoint()\n    return 0, 0")
    done = folder.run(*MATCH, *way, "--debug", input="q\ny\n")
    assert "Traceback" not in done.stderr
    assert "failed" not in done.stdout + done.stderr


@both_ways
def test_a_forfeits_command_leads_to_the_line_that_failed(folder, way):
    *_, command = folder.run(*MATCH, *way, "--games", 3).stdout.splitlines()
    shown = folder.run(*words_of(command)[1:], input="c\np secret\nc\n").stdout
    assert "It failed here: KeyError in bot.py" in shown
    assert "'the cause'" in shown
    assert "bot forfeits (exception)" in shown


@both_ways
def test_ctrl_c_breaks_into_a_loop_and_ctrl_d_leaves(folder, way):
    terminal = folder.terminal(*MATCH, *way, "--stop-at", 4)
    terminal.wait_for("(Pdb) ")
    terminal.type("c\n")
    terminal.wait_for("stuck now")
    terminal.type("\x03")
    terminal.wait_for("(Pdb) ", 2)
    terminal.type("p self.shots * 111\n")
    terminal.wait_for("222")
    terminal.wait_for("(Pdb) ", 3)
    terminal.type("\x04")
    assert terminal.exit_code() == 0
    assert "Traceback" not in terminal.shown
    assert terminal.is_as_a_shell_leaves_it


def test_a_trusted_agent_stops_in_the_debugger_that_breakpoint_calls(folder):
    source = "import sys\ndef stop(): print('IDE', sys._getframe(1).f_locals['agent'].shots)"
    folder.write("ide.py", source)
    folder.env["PYTHONBREAKPOINT"] = "ide.stop"
    shown = folder.run(*MATCH, "--trust", "--stop-at", "1:6").stdout
    assert "IDE 5" in shown
    assert "(Pdb)" not in shown


def test_what_the_debugger_shows_of_an_agent_stays_text(folder):
    shown = folder.run(*MATCH, "--stop-at", 1, input="!print('\\x1b]0;owned\\x07')\n").stdout
    assert "owned" in shown
    assert "\x1b" not in shown


def test_a_shot_that_is_never_fired_is_reported(folder):
    assert "There was no shot 500" in folder.run(*MATCH, "--stop-at", "1:500").stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--stop-at", "0"], "Give 437 or 437:12"),
        (["--stop-at", "3:x"], "Give 437 or 437:12"),
        (["--stop-at", 6, "--games", 5], "the match has 5 games"),
        (["--stop-at", 1, "--save", "x.db"], "Leave --save out"),
        (["--stop-in", "p2"], "--stop-in is for --stop-at"),
    ],
)
def test_a_wrong_stop_is_refused(folder, options, words):
    assert words in folder.run(*MATCH, *options, code=2).stderr


def test_score_with_debug_stops_at_the_first_failure(folder):
    errors = folder.run("score", "bot", "--debug", code=1).stderr
    assert "--debug stopped at game 3, where bot failed" in errors
    assert 'raise KeyError("sulk")' in errors


@both_ways
def test_an_import_at_the_prompt_is_not_the_agents(folder, way):
    typed = "import inspect\np inspect.ismethod(self.fireShot)\nc\n"
    shown = folder.run(*MATCH, *way, "--stop-at", 1, input=typed).stdout
    assert "True" in shown
    assert "forfeits" not in shown


@both_ways
def test_the_ban_holds_again_after_the_prompt(folder, way):
    folder.agent("bot.py", "def fireShot(self):\n    import inspect")
    shown = folder.run(*MATCH, *way, "--stop-at", 1, input="c\nc\n").stdout
    assert "bot forfeits (forbidden_module)" in shown


@both_ways
def test_a_policy_stops_where_it_chooses(folder, way):
    folder.write("bot.py", POLICY)
    shown = folder.run(*MATCH, *way, "--stop-at", "1:3", input="p int(mask.sum())\n").stdout
    assert "chooseAction()" in shown
    assert "(Pdb) 98" in shown


@pytest.mark.parametrize("typed", ["restart", "run", "interact"])
def test_a_command_that_cannot_work_says_so_and_the_game_goes_on(folder, typed):
    shown = folder.run(*MATCH, "--stop-at", 1, input=f"{typed}\nc\n").stdout
    assert "(Pdb) *** T" in shown
    assert " wins in " in shown
