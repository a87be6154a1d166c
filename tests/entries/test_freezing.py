"""What was admitted is what plays."""

import gc
import os
import shutil

import pytest

from battlepy import play_match
from battlepy.common.errors import BattlePyError
from battlepy.entries.freeze import admit


def test_entry_plays_on_after_its_files_are_edited_or_moved(folder):
    folder.write("alice/weights.txt", "1")
    folder.agent(
        "alice/bot.py", "def gameLost(self): os._exit(0)", "import os; open('weights.txt')"
    )
    folder.agent("bob.py")
    games = play_match("alice", "samples.density", 3)
    others = play_match("bob", "samples.density", 1)
    shutil.move("alice", "elsewhere")
    folder.write("bob.py", "broken(")
    assert [game.ending for game in (*games, *others)] == ["sunk"] * 4


def test_trusted_agent_that_was_edited_does_not_pass_for_the_old_one(folder):
    folder.agent("bot.py")
    games = play_match("bot", "samples.density", trust=True)
    folder.agent("bot.py", "name = 'Version 2'")
    with pytest.raises(BattlePyError, match=r"bot\.py has changed"):
        next(games)


def test_id_is_as_much_of_the_path_as_tells_agents_apart(folder):
    for name in ("a/x/bot.py", "b/x/bot.py", "c/other.py", "d/bot.py"):
        folder.agent(name)
    specs = ["a/x/bot.py", "./b/x/bot.py", "c/other.py fast/ish", "d/", "d.bot", "a/x/../x/bot.py"]
    ids = ["a/x/bot.py", "b/x/bot.py", "other.py fast/ish", "d", "d.bot", "a/x/bot.py"]
    assert [source.id for source in admit(specs)] == ids


def test_frozen_copy_goes_when_its_agent_does(folder):
    (source,) = admit([folder.agent("bot.py")])
    copy = source.path
    assert os.path.exists(copy)
    del source
    gc.collect()
    assert not os.path.exists(copy)
    assert os.path.exists("bot.py")
