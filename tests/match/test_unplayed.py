"""What the machine or the organiser does costs no agent a game."""

import os
import signal

import psutil
import pytest

from battlepy import LoadError, play_match
from battlepy.common.errors import MachineError
from battlepy.entries.freeze import admit
from battlepy.match.match import Match, open_match
from battlepy.match.settings import Settings
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from tests.rest_support import dead_url, http, service
from tests.support import PATIENCE, needs_confinement, needs_posix

NAMES_ITSELF = "def initPlayer(self): print(os.getpid(), os.getppid(), os.environ['TMPDIR'])"


def as_in_a_tournament(*sources):
    match = Match(sources, AgentOptions(), 2, 1)
    with open_match(match, CapturedOutput(0), must_load=False) as opened:
        return list(opened.games)


@needs_confinement
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
@pytest.mark.parametrize("victim", ["agent", "fork server"])
def test_kill_from_outside_ends_a_battle_with_no_forfeit(folder, victim, name):
    folder.agent("bot.py", NAMES_ITSELF, "import os")
    battle = folder.start("battle", "--p1", "bot", "--games", 10**9)
    _, agent, server, scratch = battle.stderr.readline().split()
    target = psutil.Process(int(agent if victim == "agent" else server))
    assert target in psutil.Process(battle.pid).children(recursive=True)
    target.send_signal(signal.Signals[name])
    output, errors = battle.communicate(timeout=PATIENCE)
    assert (battle.returncode, "killed from outside" in errors) == (3, True)
    assert "forfeit" not in output and not os.path.exists(scratch)


@needs_posix
@pytest.mark.parametrize(
    "death",
    [
        "os.kill(os.getpid(), signal.SIGKILL)",
        "signal.raise_signal(signal.SIGTERM)",
        "os.closerange(3, 64); signal.pause()",
    ],
)
def test_agent_cannot_pass_its_own_death_off_as_the_machines(folder, death):
    folder.agent("bot.py", f"def fireShot(self): {death}", "import os, signal")
    games = play_match("bot", "samples.follower", 2)
    assert [(game.winner, game.forfeit.reason) for game in games] == [(1, "crash")] * 2


def test_url_that_is_down_as_its_match_starts_forfeits_nothing():
    with dead_url() as url:
        with pytest.raises(MachineError, match="nothing answers"):
            as_in_a_tournament(*admit([url, "samples.follower"]))
        with pytest.raises(LoadError):
            next(play_match(url, "samples.follower"))


@pytest.mark.parametrize("reply", [list, http({}, 502), http({}, 503)], ids=["none", "502", "503"])
def test_nor_does_one_whose_proxy_takes_the_connection(reply):
    with service({"start": reply}) as player, pytest.raises(MachineError, match="began no game"):
        as_in_a_tournament(*admit(["samples.follower", player.url]))


def test_service_that_goes_down_once_it_has_played_cannot_undo_the_match():
    with service() as player:
        games = play_match(player.url, "samples.follower", 2)
        next(games)
        player.faults["start"] = http({}, 503)
        assert [game.forfeit.reason for game in games] == ["protocol"]


def test_frozen_copy_that_is_deleted_forfeits_nothing(folder):
    sources = admit([folder.agent("bot.py"), "samples.follower"])
    os.remove(sources[0].path)
    with pytest.raises(MachineError, match="deleted during the run"):
        as_in_a_tournament(*sources)


def test_lot_gives_a_tournaments_odd_game_and_p1_keeps_a_battles():
    sources = admit(["samples.follower", "samples.random_player"])

    def firsts(command, seed):
        match = Settings(command, AgentOptions(trust=True), 3, seed).match(*sources)
        with open_match(match, CapturedOutput(0)) as opened:
            return tuple(game.first for game in opened.games)

    drawn = [firsts("tournament", seed) for seed in range(40)]
    assert set(drawn) == {(0, 1, 0), (0, 1, 1)} and 12 <= drawn.count((0, 1, 1)) <= 28
    assert [firsts("tournament", seed) for seed in range(10)] == drawn[:10]
    assert {firsts("battle", seed) for seed in range(10)} == {(0, 1, 0)}
