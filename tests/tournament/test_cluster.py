import json
import socket
import sys

import psutil
import pytest

from tests.languages.support import starter
from tests.support import is_alive, wait_until, without_times

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def cluster(folder):
    """The scheduler's address, and a function that starts a worker in another folder."""
    elsewhere = folder.path / ".elsewhere"
    elsewhere.mkdir()
    log = folder.enter_context(open(elsewhere / "log", "w"))  # noqa: SIM115
    options = {"command": DASK, "cwd": elsewhere, "stdout": log, "stderr": log}
    options["env"] = folder.env | {"TMPDIR": str(elsewhere)}
    file = elsewhere / "scheduler.json"
    folder.start("scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file, **options)
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    return address, lambda *more: folder.start(
        "worker", address, *LOOPBACK, "--nthreads", 1, *more, **options
    )


def test_cluster_confines_agents_survives_a_dead_worker_and_gives_the_local_result(folder, cluster):
    address, start_worker = cluster
    secret = folder.path / folder.write("secret.txt", "secret")
    folder.write("bots/alice/name.txt", "Alice")
    folder.write("bots/alice/lib/naming.py", "NAME = open('name.txt').read()")
    folder.agent("bots/alice/bot.py", "name = NAME", top="from lib.naming import NAME")
    folder.agent("bots/spy.py", f"def gameWon(self): open({str(secret)!r})")
    folder.agent("bots/slow.py", "def gameLost(self): time.sleep(0.1)", top="import time")
    folder.write("bots/heir.py", "from samples.hunt_target import Agent")
    arguments = ("tournament", "bots", "samples.follower", "--games", 6, "--seed", 5)

    doomed = start_worker("--no-nanny")
    run = folder.start(*arguments, "--json", "--cluster", address, "--save", "run.db")
    wait_until(lambda: (file := folder.path / "run.db").exists() and file.stat().st_size)
    orphans = psutil.Process(doomed.pid).children(recursive=True)
    doomed.kill()
    survivor = start_worker()
    output, errors = run.communicate()
    survivor.terminate()
    survivor.wait()

    assert run.returncode == 0, errors
    result = json.loads(output)
    assert without_times(result) == without_times(folder.json(*arguments))
    standings = {standing["agent"]: standing for standing in result["standings"]}
    assert standings["bots/alice"]["name"] == "Alice"
    assert standings["bots/spy.py"]["game_wins"] == 0
    assert orphans
    wait_until(lambda: not any(map(is_alive, orphans)))


def test_worker_builds_and_plays_a_program(builds, folder, cluster):
    address, start_worker = cluster
    folder.write("bot/util.h", "")
    folder.write("bot/bot.c", '#include "util.h"\n' + starter("c"))
    start_worker("--no-nanny")
    arguments = "tournament", "bot", "samples.follower", "--games", 4, "--seed", 1
    result = folder.json(*arguments, "--cluster", address)
    assert len(result["standings"]) == 2
    assert without_times(result) == without_times(folder.json(*arguments))


def test_battle_on_a_cluster_is_decided_as_it_is_here(folder, cluster):
    address, start_worker = cluster
    start_worker("--no-nanny")
    agents = "--p1", folder.agent("bot.py"), "--p2", "samples.hunt_target"
    arguments = "battle", *agents, "--until-decided", "--match-games", 4, "--seed", 1
    result = folder.json(*arguments, "--cluster", address)
    assert result["verdict"] == "p2"
    assert without_times(result) == without_times(folder.json(*arguments))


def test_grades_and_every_format_come_out_on_a_cluster_as_they_do_here(folder, cluster):
    address, start_worker = cluster
    start_worker("--no-nanny")
    folder.agent("bots/ann.py", "def gameWon(self): 1 / 0")
    folder.write("bots/bo.py", "from samples.hunt_target import Agent")
    options = "bots", "--games", 4, "--seed", 1, "--board", "4x4", "--fleet", "Canoe:2"
    for arguments in (
        ("grade", *options, "--against", "samples.follower", "--fleets", 5, "--matches", 1),
        ("tournament", *options, "samples.follower", "--format", "swiss", "--finals", 2),
        ("tournament", *options, "--format", "knockout"),
    ):
        result = folder.json(*arguments, "--cluster", address)
        assert without_times(result) == without_times(folder.json(*arguments))


@pytest.mark.parametrize("address", ["pigeon://127.0.0.1", "127.0.0.1:abc", "["])
def test_bad_cluster_address_is_explained(folder, address):
    errors = folder.run("tournament", "--cluster", address, code=2).stderr
    assert errors == f"Error: {address} is no address. Give one like tcp://127.0.0.1:8786.\n"


def test_address_with_no_scheduler_is_explained(folder):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        errors = folder.run("tournament", "--cluster", address, code=2).stderr
    assert f"no Dask scheduler answers at {address}" in errors
