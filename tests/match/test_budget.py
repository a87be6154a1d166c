"""No agent's failures hold a match up for long, and the same failures end it at the same game."""

from itertools import count

import pytest

from battlepy import Rules, play_match
from battlepy.entries.source import ClassSource
from battlepy.game.grid import Grid
from battlepy.game.record import Reason
from battlepy.game.referee import Referee
from battlepy.game.seat import FaultError
from battlepy.match.budget import SPENT
from battlepy.match.match import play_games
from battlepy.match.tally import SideTally, Tally
from battlepy.player import Player
from battlepy.seats.scripted import ScriptedSeat

TINY = Rules(2, 1, [("Dot", 1)])


def played(games):
    return sum(not (game.forfeit and game.forfeit.message == SPENT) for game in games)


def overrunning(when):
    """A seat that runs out of time at its first shot, in the games that `when` picks."""
    numbers = count()

    def shots(number):
        if when(number):
            raise FaultError.of(Reason.CLOCK, "it hung")
        yield 0, 0

    return ScriptedSeat("script", lambda: (Grid.from_string("01", TINY), shots(next(numbers))))


def match(first, second, games=100):
    tally = Tally(tuple(SideTally.of(ClassSource(name, Player)) for name in "ab"))
    seats = overrunning(first), overrunning(second)
    return list(play_games(Referee(TINY, seats), games, tally)), tally


@pytest.mark.parametrize(
    ("hangs", "expected"),
    [(lambda n: True, 14), (lambda n: n % 10 != 9, 16), (lambda n: n % 4 == 0, 100)],
)
def test_only_frequent_overruns_forfeit_the_rest(hangs, expected):
    games, _ = match(hangs, lambda n: False)
    assert played(games) == expected
    assert {(game.winner, game.forfeit.reason) for game in games[expected:]} <= {(1, "clock")}


def test_two_hung_agents_run_out_together_and_share_the_games():
    games, tally = match(lambda n: True, lambda n: True, 1000)
    assert (played(games), [side.wins for side in tally.sides]) == (42, [500, 500])


@pytest.mark.parametrize("pause", [0, 0.2])
def test_reloads_cost_the_same_however_long_they_take(folder, pause):
    folder.agent(
        "bot.py", "def fireShot(self): os._exit(1)", f"import os, time; time.sleep({pause})"
    )
    games = list(play_match("bot", "samples.follower", 500))
    assert {(game.winner, game.forfeit.reason) for game in games} == {(1, "crash")}
    assert played(games) == 6


def test_overrun_that_takes_a_kill_costs_a_reload_too(folder):
    folder.agent("bot.py", "def newGame(self): sum(range(10**15))")
    assert played(play_match("bot", "samples.follower", 50, rules=Rules(clock=0.02))) == 4


def test_agent_that_crashes_now_and_then_plays_every_game(folder):
    methods = """
        games = 0
        def gameLost(self): self.gameWon()
        def gameWon(self):
            self.games += 1
            if self.games == 10: os._exit(1)
    """
    folder.agent("bot.py", methods, "import os")
    games = list(play_match("bot", "samples.follower", 200))
    assert (played(games), sum(len(game.faults) for game in games)) == (200, 20)


def test_games_that_were_not_played_get_no_command_to_play_them_again(folder):
    folder.agent("bot.py", "def newGame(self): os._exit(1)", "import os")
    shown = folder.run("battle", "--p1", "bot", "--games", 20).stdout
    assert shown.index("Play that game again") < shown.index(SPENT)
    assert shown.count("Play that game again") == 1
