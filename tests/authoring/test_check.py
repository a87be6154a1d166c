import json
from functools import partial
from random import Random

import pytest

from battlepy.authoring.check.opponents import OPPONENTS
from battlepy.authoring.check.run import Check
from battlepy.cli.check import repeating_command
from battlepy.entries.bundled import SAMPLE_SPECS
from battlepy.entries.locate import locate
from battlepy.game.grid import Grid
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.loading.hooks import misspelt_hooks
from battlepy.player import Player
from battlepy.report.check_json import check_json
from battlepy.seats.options import AgentOptions
from tests.support import needs_confinement, press_ctrl_c, words_of

NO_STRAYS = "def opponentShot(self, shot): assert 0 <= min(shot) <= max(shot) < 10"
COUNTS_TURNS = """
def opponentShot(self, shot): self.incoming.append(shot)
def fireShot(self):
    assert len(self.incoming) >= 100 - len(self.cells)
    return self.cells.pop()
"""
REMEMBERS = """
def newGame(self):
    super().newGame()
    self.incoming, self.hits = [], {}
"""


def check(spec, *opponents, games=3, rules=DEFAULT_RULES):
    """In this process, which is quicker. The tests of the command cover the sandbox."""
    kinds = [OPPONENTS[name] for name in opponents or OPPONENTS]
    run = Check(locate(spec), AgentOptions(rules, trust=True), 1, kinds, games)
    list(run.play())
    return check_json(run, partial(repeating_command, run))


def advice(result):
    return [advice["kind"] for advice in result["advice"]]


def fleets_of(name, games=10):
    opponent = OPPONENTS[name](DEFAULT_RULES, Random(0), None)
    return [opponent.script()[0] for _ in range(games)]


@pytest.mark.parametrize("spec", SAMPLE_SPECS)
def test_every_sample_passes(spec):
    result = check(spec)
    assert result["passed"] and result["games"] == 3 * len(OPPONENTS)
    assert advice(result) == (["repeated_shots"] if spec == "samples.random_player" else [])


def test_fault_comes_with_its_line_and_a_command_that_repeats_it(folder):
    bot = folder.agent(
        "my bot.py", "def gameLost(self): assert random.random() < 0.9", "import random"
    )
    rules = "--board", "7x8", "--fleet", "Big One:4,Dot:1", "--hide-ship-names"
    first = folder.run("check", bot, "--opponent", "QUICK", "--seed", 5, *rules, "--json", code=1)
    (fault,) = json.loads(first.stdout)["faults"]
    lines = (folder.path / bot).read_text("utf-8").splitlines()
    assert fault["message"] == f"AssertionError in my bot.py, line {len(lines)}"
    assert fault["late"] and fault["first_game"] > 1
    again = folder.run(*words_of(fault["command"])[1:], "--json", code=1)
    assert json.loads(again.stdout)["faults"] == [fault | {"count": 1, "counts": {"quick": 1}}]


def test_agent_may_take_every_incoming_shot_to_be_on_the_board(folder):
    assert check(folder.agent("bot.py", NO_STRAYS))["passed"]


def test_agent_that_counts_on_hearing_of_a_shot_each_turn_is_told_why_it_did_not(folder):
    (fault,) = check(folder.agent("bot.py", REMEMBERS + COUNTS_TURNS))["faults"]
    assert fault["counts"] == {"off-board": 3}
    assert "off the board, so opponentShot was not called" in fault["circumstance"]


@pytest.mark.parametrize(
    ("opponent", "circumstance", "method"),
    [
        (
            "repeats",
            "again",
            "def opponentShot(self, shot):\n"
            "    assert self.incoming[-1:] != [shot]\n"
            "    self.incoming.append(shot)",
        ),
        (
            "touching",
            "had just hit",
            "def shotHit(self, shot, name):\n"
            "    assert self.hits.get((shot[0], shot[1] + 1), name) == name\n"
            "    self.hits[shot] = name",
        ),
        ("edges", "Its own shot at (0, 0)", "def shotHit(self, shot, name): 1 / sum(shot)"),
        ("quick", "", "def gameLost(self): assert len(self.cells) < 80"),
        (
            "quits",
            "before the agent's first shot",
            "def gameWon(self): 1 / (100 - len(self.cells))",
        ),
        ("long", "", "def fireShot(self): return self.cells.pop(1)"),
    ],
)
def test_each_opponent_provokes_its_kind_of_fault(folder, opponent, circumstance, method):
    (fault,) = check(folder.agent("bot.py", REMEMBERS + method), opponent, games=4)["faults"]
    assert circumstance in fault["circumstance"]
    assert (fault["opponent"], fault["reason"]) == (opponent, "exception")


def test_fresh_agent_has_to_cope_with_either_side_firing_first(folder):
    methods = "def fireShot(self):\n    self.{}\n    return super().fireShot()\n"
    methods += "def opponentShot(self, shot): self.{}"
    for order in (["seen", "seen = 1"], ["fired = 1", "fired"]):
        result = check(folder.agent("bot.py", methods.format(*order)), games=1)
        assert result["faults"][0]["message"].startswith("AttributeError")


def test_one_broken_line_is_one_finding(folder):
    (fault,) = check(folder.agent("bot.py", "def newGame(self): 1 / 0"))["faults"]
    assert (fault["opponent"], fault["late"]) == ("ordinary", False)


def test_awkward_fleets_are_what_they_claim_to_be():
    for grid in fleets_of("edges"):
        assert all({0, 9} & set(cell) for cell in grid.occupants())
    for grid in fleets_of("touching"):
        ships = grid.occupants()
        pairs = [
            (ship, ships.get((x + 1, y)), ships.get((x, y + 1))) for (x, y), ship in ships.items()
        ]
        assert sum(other not in (ship, None) for ship, *others in pairs for other in others) >= 3
    assert len(set(fleets_of("unchanging"))) == 1


@pytest.mark.parametrize(
    "rules", [Rules(1, 1, [("Dot", 1)]), Rules(3, 3, [("A", 3), ("B", 3), ("C", 3)])]
)
def test_opponents_cope_with_a_full_board(folder, rules):
    result = check(folder.agent("bot.py"), rules=rules)
    assert result["passed"] and not result["advice"]


def test_fleet_in_a_finding_is_the_one_that_provoked_it(folder):
    bot = folder.agent("bot.py", "def shipSunk(self, name): raise ValueError")
    (fault,) = check(bot, "touching")["faults"]
    grid = Grid.from_string(fault["fleet"])
    name, _ = DEFAULT_RULES.fleet[grid.ship_at(fault["shot"])]
    assert fault["circumstance"].endswith(f"sunk the {name}.")


def test_hung_agent_costs_three_clocks(folder):
    bot = folder.agent("bot.py", "def fireShot(self):\n    while True: pass")
    output = folder.run("check", bot, "--clock", 0.1, code=1).stdout
    assert "Forfeited 3 games (clock)" in output and "in fireShot" in output
    assert "stopped early" in output and "\n3 games." in output


def test_bad_habits_are_advice_and_exit_with_0(folder):
    methods = """
        def placeShips(self):
            for x, ship in enumerate(self.ships):
                ship.placeShip((x, 0), 0)

        def fireShot(self):
            return (0, 0) if self.ships[0].hits else (10, 0)

        def shothit(self, shot, name): ...
    """
    bot = folder.agent("bot.py", methods)
    result = folder.json("check", bot, "--opponent", "quick", "--opponent", "long")
    kinds = ["misspelt_hook", "repeated_shots", "off_board_shots", "unfinished", "same_fleet"]
    assert advice(result) == kinds
    assert [match["games"] for match in result["opponents"]] == [100, 3]


def test_clock_over_half_used_is_advice(folder):
    bot = folder.agent("bot.py", "def gameWon(self): time.sleep(1.1)", top="import time")
    assert advice(check(bot, "long", games=1, rules=Rules(clock=2))) == ["clock"]


@needs_confinement
def test_agent_is_sandboxed_and_its_words_stay_text(folder):
    outside = str(folder.path / "\x1b[2J")
    methods = f"def newGame(self):\n    print('\\x1b[2Jhi')\n    open({outside!r}, 'w')"
    done = folder.run("check", folder.agent("bot.py", methods), "--opponent", "quick", code=1)
    assert "The sandbox refused this" in done.stdout
    assert "[bot] \\x1b[2Jhi" in done.stderr and "\x1b" not in done.stderr


def test_debug_stops_at_the_first_fault(folder):
    bot = folder.agent("bot.py", REMEMBERS + COUNTS_TURNS)
    done = folder.run("check", bot, "--debug", "--games", 2, code=1)
    assert "\n3 games." in done.stdout


def test_agent_that_does_not_load_is_an_error(folder):
    done = folder.run("check", folder.agent("bot.py", top="import threading"), code=1)
    assert "may not import threading" in done.stderr and not done.stdout


def test_interrupted_check_has_not_passed(folder):
    bot = folder.agent("bot.py", "def gameWon(self): print('won')")
    process = folder.start("check", bot, "--games", 10**9, "--json")
    assert "won" in process.stderr.readline()
    press_ctrl_c(process)
    result = json.loads(process.communicate()[0])
    assert (process.returncode, result["passed"], result["faults"]) == (130, False, [])


def test_misspelt_hook_is_spotted_even_beside_the_real_one():
    class Agent(Player):
        def opponentShot(self, shot): ...
        def opponent_shot(self, shot): ...
        def shipSank(self, name): ...

    first, second = misspelt_hooks(Agent)
    assert "`opponent_shot`" in first and "`opponentShot`" in first and "`shipSunk`" in second


def test_helper_with_a_name_like_a_hook_is_no_misspelling():
    class Agent(Player):
        def placeShip(self, ship): ...
        def placeShips(self): ...
        def fire_shot(self): ...
        def new_game(self): ...
        def fireShot(self):
            return self.fire_shot()

        newGame = new_game

    assert misspelt_hooks(Agent) == []


def test_battle_shows_the_hint_too(folder):
    bot = folder.agent("bot.py", "def fire_shot(self): ...")
    assert "Did you mean `fireShot`?" in folder.run("battle", "--p1", bot, "--games", 1).stdout
