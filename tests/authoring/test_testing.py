import sys
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import Grid, LoadError, Player, Rules
from battlepy.testing import ForfeitError, next_shot, play_against
from tests.support import PATIENCE, ROOT

SMALL = Rules(3, 2, [("Boat", 2)])


class Diarist(Player):
    """Sweeps the board column by column, and prints all that it is told."""

    def newGame(self):
        self.cells = [(x, y) for x in range(self.boardWidth) for y in range(self.boardHeight)]

    def placeShips(self):
        self.placeShipsRandomly()

    def fireShot(self):
        return self.cells.pop(0)

    def shotHit(self, shot, shipName):
        print("hit", shot, shipName)

    def shotMissed(self, shot):
        print("miss", shot)

    def shipSunk(self, shipName):
        print("sunk", shipName)

    def opponentShot(self, shot):
        print("incoming", shot)


def diarist_with(**methods):
    return type("Agent", (Diarist,), methods)


def test_position_is_told_through_the_hooks(capsys):
    hits = {"carrier ": [[7, 7]], "Patrol Boat": [(5, 5), (5, 6)]}
    assert next_shot(Diarist, hits=hits, misses=[(9, 9)]) == (0, 0)
    assert capsys.readouterr().out.splitlines() == [
        "miss (9, 9)",
        "hit (5, 5) Patrol Boat",
        "hit (5, 6) Patrol Boat",
        "sunk Patrol Boat",
        "hit (7, 7) Carrier",
    ]


def test_hidden_names_stay_hidden(capsys):
    next_shot(Diarist, hits=[(4, 4)], rules=Rules(hide_ship_names=True))
    assert capsys.readouterr().out == "hit (4, 4) None\n"


def test_agent_that_strikes_cells_off_as_it_fires_skips_the_position():
    assert next_shot(Diarist, misses=[(0, 0), (0, 1)]) == (0, 2)


def test_agent_that_insists_on_a_repeat_is_seen_to():
    assert next_shot(diarist_with(fireShot=lambda self: (0, 0)), misses=[(0, 0)]) == (0, 0)


def test_seed_settles_the_shot():
    shots = [next_shot("samples.random_player", seed=seed) for seed in (1, 1, 2)]
    assert shots[0] == shots[1] != shots[2]


@pytest.mark.parametrize(
    ("position", "complaint"),
    [
        ({"hits": (3, 4)}, "3 is no cell"),
        ({"misses": [(10, 0)]}, "off the 10x10 board"),
        ({"hits": [(1, 1)], "misses": [(1, 1)]}, "listed twice"),
        ({"hits": [(1, 1), (2, 2)]}, "Say which ship"),
        ({"hits": [(0, 0)], "misses": [(0, 1), (1, 0)]}, "cannot lie"),
        ({"hits": {"Yacht": [(1, 1)]}}, "the fleet is Carrier"),
        ({"hits": [(0, 0), (0, 1)], "rules": SMALL}, "no next shot"),
    ],
)
def test_impossible_position_is_refused(position, complaint):
    with pytest.raises(ValueError, match=complaint):
        next_shot(Diarist, **position)


@given(st.integers(), st.integers(0, 70))
def test_any_position_of_a_real_game_is_taken(seed, fired):
    grid = Grid.random(Random(seed))
    shots = Random(seed).sample(
        [cell for cell in grid.rules.cells if cell != grid.cells_of(0)[0]], fired
    )
    hits = {
        name: [shot for shot in shots if grid.ship_at(shot) == ship]
        for ship, (name, _) in enumerate(grid.rules.fleet)
    }
    misses = [shot for shot in shots if grid.ship_at(shot) is None]
    assert next_shot(Diarist, hits=hits, misses=misses) not in shots


def test_game_is_played_against_the_grid_given():
    game = play_against(Diarist, "11.\r\n ...", rules=SMALL)
    assert (game.won, game.shots, game.wasted) == (True, [(0, 0), (0, 1), (1, 0), (1, 1)], [])
    assert game.fleet.all_placed
    assert play_against(Diarist, Grid.from_string("110000", SMALL)) == game


def test_wasted_shots_are_listed_and_an_endless_game_ends():
    shots = iter([(0, 0), (5, 5), *[(0, 0)] * 200])
    game = play_against(diarist_with(fireShot=lambda self: next(shots)), rules=SMALL)
    assert not game.won and len(game.shots) == SMALL.shot_limit
    assert game.wasted == game.shots[1:]


def test_opponent_fires_the_shots_given_and_never_finishes_the_fleet_itself(capsys):
    stuck = diarist_with(fireShot=lambda self: (0, 0))
    for cell in SMALL.cells:
        game = play_against(stuck, incoming=[(-1, 7), cell], rules=SMALL)
        told = [line for line in capsys.readouterr().out.splitlines() if "incoming" in line]
        assert told[0] == f"incoming {cell}"
        assert len(game.shots) == SMALL.shot_limit


def test_unfinished_grid_is_refused():
    with pytest.raises(ValueError, match="Battleship is not placed"):
        play_against(Diarist, Grid().place("Carrier", (0, 0), 0))


@pytest.mark.parametrize("hook", ["initPlayer", "newGame", "fireShot", "opponentShot", "gameWon"])
def test_exception_in_any_hook_is_raised_as_it_is(hook):
    with pytest.raises(ZeroDivisionError) as caught:
        play_against(diarist_with(**{hook: lambda self, *args: 1 / 0}))
    assert caught.traceback[-1].name == "<lambda>"


@pytest.mark.parametrize("helper", [next_shot, play_against])
@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"fireShot": lambda self: "A5"}, "bad_shot: .*'A5'"),
        ({"placeShips": lambda self: None}, "placement: .*Carrier is not placed"),
        ({"fireShot": lambda self: sys.exit()}, "exception: SystemExit"),
    ],
)
def test_other_forfeits_fail_the_test(helper, methods, message):
    with pytest.raises(ForfeitError, match=message):
        helper(diarist_with(**methods))


def test_clock_stops_a_hung_agent_unless_debugging(folder):
    methods = "def newGame(self):\n    time.sleep({})\n    super().newGame()"
    rules = Rules(clock=0.02)
    with pytest.raises(ForfeitError, match="clock"):
        next_shot(folder.agent("hung.py", methods.format(PATIENCE), "import time"), rules=rules)
    slow = folder.agent("slow.py", methods.format(0.1), "import time")
    assert next_shot(slow, rules=rules, debug=True) == (9, 9)


def test_what_is_no_local_agent_is_refused(folder):
    with pytest.raises(LoadError, match="defines no `Agent`"):
        next_shot(folder.write("empty.py", ""))
    with pytest.raises(ValueError, match="no brackets"):
        next_shot(Diarist())
    with pytest.raises(ValueError, match="battlepy check"):
        play_against("http://agent.invalid")


def test_pytest_shows_the_agents_line_and_no_frame_of_ours(folder):
    folder.agent("bot.py", "def opponentShot(self, shot):\n    [][shot[0]]")
    tests = """
        from battlepy.testing import play_against
        from bot import Agent

        def test_class(): play_against(Agent)
        def test_spec(): play_against("bot")
    """
    file = folder.write("test_bot.py", tests)
    process = folder.start(file, "-q", command=[sys.executable, "-m", "pytest"])
    output, _ = process.communicate(timeout=PATIENCE)
    assert output.count(">       [][shot[0]]") == 2
    assert str(ROOT) not in output
