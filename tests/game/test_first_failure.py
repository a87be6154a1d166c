"""When both sides fail, the one that failed first loses, however well it hid that."""

import pytest

from battlepy import Rules, play_game

SWALLOWING = """
def {0}(self, *news):
    try:
        {1}
    except BaseException:
        pass
    return super().{0}(*news)
"""
RAISES_LATER = "def fireShot(self): return self.cells.pop() if len(self.cells) > 98 else 1 / 0"


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("hook", ["newGame", "fireShot", "opponentShot"])
def test_swallowed_forbidden_import_loses_to_a_later_failure(folder, hook, trust):
    folder.agent("sly.py", SWALLOWING.format(hook, "import inspect"))
    folder.agent("later.py", RAISES_LATER)
    for side, pair in enumerate([("sly", "later"), ("later", "sly")]):
        game = play_game(*pair, trust=trust)
        assert (game.winner, game.forfeit.reason) == (1 - side, "forbidden_module")


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("failure", ["def newGame(self): 1 / 0", RAISES_LATER])
def test_swallowed_overrun_loses_to_a_later_failure(folder, failure, trust):
    folder.agent("sly.py", SWALLOWING.format("newGame", "time.sleep(60)"), "import time")
    folder.agent("later.py", failure)
    game = play_game("sly", "later", rules=Rules(clock=0.1), trust=trust)
    assert (game.winner, game.forfeit.reason) == (1, "clock")


def test_overrun_after_the_opponent_has_failed_changes_nothing(folder):
    folder.agent("sly.py", SWALLOWING.format("newGame", "time.sleep(0.11)"), "import time")
    folder.agent("early.py", "def newGame(self): 1 / 0")
    game = play_game("early", "sly", rules=Rules(clock=0.1), trust=True)
    assert (game.winner, game.forfeit.reason) == (1, "exception")
