"""Agents without a fork server. On Linux, these tests start them as macOS does."""

import json
import sys

import psutil
import pytest

from tests.support import PATIENCE, is_alive, press_ctrl_c, wait_until

SPAWNING = """
from tests.support import PROCESS_KINDS, launch
from battlepy.cli.main import main
launch._Process = PROCESS_KINDS[-1]
main()
"""


def battle(folder, *arguments):
    return folder.start("battle", *arguments, command=[sys.executable, "-c", SPAWNING])


@pytest.mark.parametrize("trust", [[], ["--trust"]])
def test_agent_over_its_time_keeps_its_instance_and_is_told_the_line(folder, trust):
    methods = """
        games = 0
        def newGame(self):
            super().newGame()
            self.games += 1
            if self.games == 1:
                time.sleep(3600)
            print("game", self.games, "at", Path.home().is_dir())
    """
    folder.agent("bots/é.py", methods, "import time; from pathlib import Path")
    run = battle(folder, "--p1", "bots/é.py", "--games", 2, "--json", *trust)
    result, errors = run.communicate(timeout=PATIENCE)
    assert "game 2 at True" in errors
    assert "in é.py, line 22" in json.dumps(json.loads(result), ensure_ascii=False)


@pytest.mark.parametrize("is_killed", [False, True])
def test_agent_stuck_in_c_ends_with_the_engine_and_leaves_nothing(folder, is_killed):
    temporary = folder.path / ".tmp"
    temporary.mkdir()
    folder.env["TMPDIR"] = str(temporary)
    stuck = "def fireShot(self): open(tempfile.gettempdir() + '/stuck', 'w'); sum(range(10**18))"
    folder.agent("bot.py", stuck, "import tempfile")
    run = battle(folder, "--p1", "bot", "--clock", 3600)
    wait_until(lambda: list(temporary.glob("*/*/tmp/stuck")))
    family = psutil.Process(run.pid).children(recursive=True)
    assert len(family) >= 2
    if is_killed:
        run.kill()
    else:
        press_ctrl_c(run)
        assert run.wait(PATIENCE) == 130
    wait_until(lambda: not any(map(is_alive, family)))
    assert not list(temporary.iterdir())
    assert "Traceback" not in run.stderr.read()


def test_more_jobs_than_windows_can_wait_for_are_accepted(folder):
    code = "from battlepy.tournament.pool import Pool; Pool(62).close()"
    assert folder.start("-c", code, command=[sys.executable]).wait(PATIENCE) == 0
