"""On a busy machine, an agent loses on time only by its own fault, and can see it coming."""

import os
import sys
import threading

import pytest

from battlepy import Rules, play_game, play_match
from battlepy.sandbox.meter import Meter, this_thread
from tests.support import needs_linux

CLOCK = 0.1
BURN = """
    import time
    def burn(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end: pass
"""
either_seat = pytest.mark.parametrize("trust", [False, True])


@pytest.fixture
def busy_core(folder):
    if not Meter(this_thread()).works:
        pytest.skip("needs the scheduler's figures")
    folder.callback(os.sched_setaffinity, 0, allowed := os.sched_getaffinity(0))
    os.sched_setaffinity(0, {max(allowed)})
    for _ in range(6):
        folder.start("-c", "while True: pass", command=[sys.executable])


@either_seat
def test_waiting_for_a_core_causes_no_forfeit(folder, busy_core, trust):
    folder.agent("bot.py", f"def newGame(self): super().newGame(); burn({0.85 * CLOCK})", BURN)
    games = play_match("bot", "samples.follower", 2, rules=Rules(clock=CLOCK), trust=trust)
    assert [game.faults for game in games] == [(), ()]


@either_seat
def test_time_left_never_overstates(folder, busy_core, capsys, trust):
    methods = """
        def shotMissed(self, shot):
            burn(0.02 * self.timeLeft)
        def gameWon(self):
            print(self.timeLeft)
        gameLost = gameWon
    """
    folder.agent("bot.py", methods, BURN)
    game = play_game("bot", "samples.random_player", rules=Rules(clock=CLOCK), trust=trust)
    assert game.faults == ()
    # What it does after its last look takes far less than this margin.
    assert 0 < float(capsys.readouterr().err.split()[-1]) < CLOCK - game.seconds[0] + 0.005


def test_trusted_endless_loop_is_stopped(folder, busy_core):
    folder.agent("bot.py", "def newGame(self): burn(3600)", BURN)
    game = play_game("bot", "samples.follower", rules=Rules(clock=CLOCK), trust=True)
    assert (game.winner, game.forfeit.reason) == (1, "clock")


def test_computing_past_the_clock_forfeits_however_long_it_waited(folder, busy_core):
    folder.agent("bot.py", f"def newGame(self): super().newGame(); burn({1.03 * CLOCK})", BURN)
    game = play_game("bot", "samples.follower", rules=Rules(clock=CLOCK))
    assert (game.winner, game.forfeit.reason) == (1, "clock")


@needs_linux
def test_callers_own_busy_thread_costs_a_sandboxed_agent_nothing(folder):
    """The referee then waits 5 ms for Python's lock after every turn."""
    folder.agent("bot.py")
    done = threading.Event()
    folder.callback(done.set)
    threading.Thread(target=lambda: all(not stop for stop in iter(done.is_set, True))).start()
    assert play_game("bot", "samples.random_player", rules=Rules(clock=CLOCK)).faults == ()


def test_many_short_sleeps_are_charged(folder):
    folder.agent("bot.py", "def shotMissed(self, shot): time.sleep(0.01)", "import time")
    game = play_game("bot", "samples.random_player", rules=Rules(clock=CLOCK), seed=1)
    assert (game.winner, game.forfeit.reason) == (1, "clock")
