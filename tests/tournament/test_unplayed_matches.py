"""A tournament leaves a spoilt match unplayed, and the same command plays it later."""

import json

import psutil
import pytest

from tests.rest_support import http, service
from tests.support import PATIENCE, wait_until


def forfeits(result):
    return [standing["forfeits"] for standing in result["standings"]]


@pytest.mark.parametrize("jobs", [1, 2])
def test_service_that_is_down_as_its_matches_start(folder, jobs):
    with service({"start": http({}, 502)}) as player:
        agents = player.url, "samples.follower", "samples.hunt_target"
        command = "tournament", *agents, "--games", 2, "--jobs", jobs, "--save", "run.db"
        first = json.loads(folder.run(*command, "--json", code=3).stdout)
        assert (len(first["matches"]), len(first["unplayed"]), forfeits(first)) == (1, 2, [{}] * 3)
        # This service plays one game at a time.
        player.faults.clear()
        again = folder.json(*command, "--jobs", 1)
    assert (len(again["matches"]), again["unplayed"], forfeits(again)) == (3, [], [{}] * 3)


def test_fork_server_that_is_killed(folder):
    marker = folder.path / "wait"
    marker.touch()
    waits = (
        f"def newGame(self):\n    super().newGame()\n    while os.path.exists({str(marker)!r}): "
    )
    folder.agent(
        "bot.py", waits + "open(os.environ['TMPDIR'] + '/playing', 'w').close()", "import os"
    )
    (temporary := folder.path / "tmp").mkdir()
    folder.env["TMPDIR"] = str(temporary)
    agents = "bot", "samples.follower", "samples.hunt_target"
    command = "tournament", *agents, "--games", 2, "--clock", 900, "--jobs", 1, "--save", "run.db"
    run = folder.start(*command, "--json")
    wait_until(lambda: list(temporary.rglob("playing")))
    (fork_server,) = filter(psutil.Process.children, psutil.Process(run.pid).children())
    fork_server.kill()
    marker.unlink()
    first = json.loads(run.communicate(timeout=PATIENCE)[0])
    assert (run.returncode, len(first["matches"]), forfeits(first)) == (3, 2, [{}] * 3)
    again = folder.json(*command)
    assert (len(again["matches"]), forfeits(again)) == (3, [{}] * 3)
