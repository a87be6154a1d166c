"""The progress bar moves before any match has ended."""

import re

import pytest

from tests.support import wait_until

# It plays a fifth of its games, and then holds the match open.
STOPS = """
    games = 0
    def newGame(self):
        super().newGame()
        self.games += 1
        time.sleep(0.25 if self.games <= 2 else 600)
"""


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "command", [("tournament", "bot", "samples.follower"), ("battle", "--p1", "bot")], ids="tb"
)
def test_bar_moves_within_a_match(folder, command, jobs):
    folder.agent("bot.py", STOPS, "import time")
    options = "--matches", 2, "--games", 10, "--clock", 900, "--jobs", jobs
    terminal = folder.terminal(*command, *options)
    wait_until(lambda: re.search(r"[1-9]\d*%\|[^\r]* 0 of 2 matches", terminal.shown))
    terminal.type("\x03")
    assert terminal.exit_code() == 130
