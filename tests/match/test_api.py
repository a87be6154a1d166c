"""A match that is under way leaves its caller's process to the caller."""

import io
import os
import signal
import sys
from contextlib import redirect_stdout

from battlepy import play_match


def test_match_begun_under_a_redirection_does_not_bring_it_back():
    before = sys.stdout
    with redirect_stdout(io.StringIO()):
        games = play_match("samples.follower", "samples.follower", 3, trust=True)
        next(games)
    next(games)
    assert sys.stdout is before
    list(games)
    assert sys.stdout is before


def test_callers_folder_and_ctrl_c_handler_outlast_the_match(folder):
    (folder.path / "later").mkdir()
    games = play_match("samples.follower", "samples.follower", 2, trust=True)
    next(games)
    os.chdir("later")
    folder.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, print))
    list(games)
    assert (os.path.basename(os.getcwd()), signal.getsignal(signal.SIGINT)) == ("later", print)


def test_trusted_agent_keeps_the_folder_that_it_chose_and_its_output_stays_its_own(folder, capsys):
    folder.write("data/mark", "")
    methods = """
        def initPlayer(self): os.chdir("data")
        def gameWon(self): print(*os.listdir())
        gameLost = gameWon
    """
    folder.agent("bot.py", methods, "import os")
    start = os.getcwd()
    for _ in play_match("bot", "samples.follower", 3, trust=True):
        assert os.getcwd() == start
    assert capsys.readouterr() == ("", "[bot] mark\n" * 3)
