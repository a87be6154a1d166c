import json
import os
import random
import statistics
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import Player, score_agents
from battlepy.game.rules import Rules
from battlepy.report.score_json import score_json
from battlepy.stats.intervals import mean_of, quantile, t95
from battlepy.terminal.score_result import score_lines
from tests.support import press_ctrl_c

RANDO, HUNTER = "samples.rando_shotdrissian", "samples.hunt_target"
WASTES_FIVE = """
    def newGame(self):
        super().newGame()
        self.cells += [(-1, -1)] * 5
"""
FAILS_ON_ODD_GAMES = """
    games = 0

    def newGame(self):
        super().newGame()
        self.games += 1
        assert self.games % 2 == 0
"""


def scores(*specs, **options):
    """Without the times, which vary."""
    result = score_json(score_agents(*specs, trust=True, **options))
    for agent in result["agents"]:
        del agent["ms_per_game"]
    return result


def test_mean_of_firing_blind_is_the_exact_one(folder):
    (agent,) = folder.json("score", RANDO, "--seed", 1)["agents"]
    assert agent["mean_low"] < 17 * 101 / 18 < agent["mean_high"] < agent["mean_low"] + 1
    assert agent["sunk"] == sum(agent["histogram"].values()) == 1000
    assert (agent["median_shots"], agent["forfeits"]) == (97, {})


def test_agents_fire_at_the_same_fleets_so_a_difference_is_exact(folder):
    result = scores(folder.agent("slow.py", WASTES_FIVE), folder.agent("plain.py"), games=500)
    (difference,) = result["differences"]
    assert (difference["first"], difference["games"]) == ("slow.py", 500)
    assert difference["mean_low"] == difference["mean_shots"] == difference["mean_high"] == 5
    assert len(result["agents"][0]["histogram"]) > 1


def test_score_depends_on_the_seed_but_not_on_the_company():
    alone = scores(HUNTER, games=20, seed=4)["agents"]
    assert scores(RANDO, HUNTER, HUNTER, games=20, seed=4)["agents"][1:] == alone
    assert scores(HUNTER, games=20, seed=5)["agents"] != alone


def test_sandbox_is_the_default_and_changes_no_score(folder):
    bot = folder.agent("bot.py", "name = str(os.getppid())", top="import os")
    boxed, trusted = (
        folder.json("score", bot, "--games", 20, "--seed", 2, *more)["agents"][0]
        for more in ([], ["--trust"])
    )
    assert boxed["histogram"] == trusted["histogram"]
    assert boxed["name"] != trusted["name"] == str(os.getpid())


def test_forfeited_games_are_left_out_of_means_and_said_so(folder):
    bots = folder.agent("odd.py", FAILS_ON_ODD_GAMES), folder.agent("slow.py", WASTES_FIVE)
    scoring = score_agents(*bots, games=10, trust=True)
    result, text = score_json(scoring), "\n".join(score_lines(scoring))
    assert (result["agents"][0]["sunk"], result["agents"][0]["forfeits"]) == (5, {"exception": 5})
    assert (result["differences"][0]["games"], result["differences"][0]["mean_shots"]) == (5, -5)
    assert "forfeited 5 games. Its mean leaves those out." in text
    assert "odd needs 5.00 fewer shots" in text and "the 5 fleets that both sank" in text
    assert "AssertionError in odd.py, line" in text


def test_agent_that_sinks_nothing_has_no_mean(folder):
    bot = folder.agent("stuck.py", "def fireShot(self): return 0, 0")
    scoring = score_agents(bot, HUNTER, games=2, trust=True)
    result = score_json(scoring)
    stuck = result["agents"][0]
    assert (stuck["sunk"], stuck["unfinished"]) == (0, 2)
    assert {stuck[key] for key in ("mean_shots", "mean_low", "median_shots")} == {None}
    assert result["differences"][0]["mean_shots"] is None
    assert "left 2 fleets afloat" in "\n".join(score_lines(scoring))


def test_one_game_has_a_mean_but_no_interval():
    (agent,) = scores(HUNTER, games=1)["agents"]
    assert agent["mean_shots"] == agent["median_shots"] >= 17
    assert agent["mean_low"] is agent["mean_high"] is None


@pytest.mark.parametrize("rules", [Rules(1, 1, [("Dot", 1)]), Rules(3, 1, [("Bar", 3)])])
def test_opponent_never_wins_even_on_the_smallest_board(rules):
    assert scores("samples.random_player", games=20, rules=rules)["agents"][0]["sunk"] == 20


def test_histogram_accounts_for_every_game():
    lines = list(score_lines(score_agents("samples.random_player", games=100, seed=1)))
    rows = lines[1 : lines.index("")]
    assert sum(int(row.split()[-1][:-1]) for row in rows if row.endswith("%")) == 100
    assert 5 < len(rows) <= 19


def test_histograms_side_by_side_fit_80_columns():
    lines = list(score_lines(score_agents(HUNTER, f"{HUNTER} again", RANDO, games=1, seed=1)))
    assert "Rando" in lines[0]
    assert max(map(len, lines[1 : lines.index("")])) == 80


def test_what_an_agent_prints_or_is_named_cannot_spoil_the_output(folder):
    methods = 'name = "\\x1b[2JEvil"\ndef gameWon(self): print("\\x1b[2Jhello")'
    bot = folder.agent("noisy.py", methods)
    done = folder.run("score", bot, HUNTER, "--games", 2)
    assert "\\x1b[2JEvil" in done.stdout and "hello" not in done.stdout
    assert done.stderr.count("hello") == 2 and "\x1b" not in done.stderr


def test_agent_that_does_not_load_is_an_error_but_stops_no_other(folder):
    broken = folder.agent("broken.py", top="1 / 0")
    alone = folder.run("score", broken, code=1)
    assert "ZeroDivisionError in broken.py, line 1" in alone.stderr and not alone.stdout
    shown = folder.run("score", broken, HUNTER, "--games", 60, code=1).stdout
    assert "broken.py is disqualified" in shown and "ZeroDivisionError" in shown
    assert "60 fleets" in shown


def test_folder_of_entries_is_scored_without_those_that_cannot_load(folder):
    folder.agent("class/ann.py", WASTES_FIVE)
    folder.agent("class/bob/bot.py")
    folder.agent("class/cy.py", top="1 / 0")
    folder.write("class/di.py", "class Agent(")
    result = folder.json("score", "class", "--games", 3)
    assert [(agent["agent"], agent["sunk"]) for agent in result["agents"]] == [
        ("class/ann.py", 3),
        ("class/bob", 3),
    ]
    assert sorted(each["agent"] for each in result["disqualified"]) == [
        "class/cy.py",
        "class/di.py",
    ]
    assert folder.json("score", "class/bob", "--games", 1)["agents"][0]["agent"] == "class/bob"


def test_giving_up_on_hard_fleets_does_not_lift_an_agent_in_the_ranking(folder):
    quitter = folder.write(
        "quitter.py",
        """
        from samples.hunt_target import Agent as Hunter

        class Agent(Hunter):
            def newGame(self):
                super().newGame()
                self.patience = list(range(45))

            def fireShot(self):
                self.patience.pop()
                return super().fireShot()
        """,
    )
    first, second = score_agents(quitter, HUNTER, games=50, seed=1, jobs=1).ranking
    assert (first.agent, second.agent) == (HUNTER, quitter)
    assert second.mean.value < first.mean.value


def test_agent_that_keeps_crashing_is_waited_for_in_one_block_only(folder):
    bot = folder.agent("bot.py", "def newGame(self): os._exit(1)", "import os")
    (agent,) = folder.json("score", bot, "--games", 220, "--jobs", 2)["agents"]
    played, unplayed = (fault["count"] for fault in agent["faults"])
    assert played < 10 and played + unplayed == 220


def test_few_games_have_an_interval_only_for_an_agent_without_a_memory(folder):
    habit = WASTES_FIVE.replace("* 5", "* self.waste") + "        self.waste += 1\n    waste = 0"
    bots = folder.agent("plain.py"), HUNTER, folder.agent("habit.py", habit)
    result = folder.json("score", *bots, "--games", 20)
    assert [agent["mean_low"] is None for agent in result["agents"]] == [False, False, True]
    assert [pair["mean_low"] is None for pair in result["differences"]] == [False, True, True]


def test_large_field_compares_only_neighbours(folder):
    bot = folder.agent("bot.py")
    result = scores(*(f"{bot} {number}" for number in range(31)), games=1)
    assert (len(result["agents"]), len(result["differences"])) == (31, 30)


def test_each_block_of_fleets_has_a_fresh_instance(folder):
    methods = "games = 0\ndef newGame(self):\n    super().newGame()\n    self.games += 1\n"
    bot = folder.agent("bot.py", methods + "    assert self.games != 7")
    (fault,) = scores(bot, games=120)["agents"][0]["faults"]
    assert (fault["count"], fault["first_game"]) == (3, 7)


def test_interval_is_true_for_an_agent_that_keeps_a_habit():
    class Moody(Player):
        """Each instance wastes its own number of shots in every game: 2 on average."""

        def initPlayer(self):
            self.waste = [(-1, -1)] * random.randrange(5)

        def newGame(self):
            self.cells = [(0, 0), *self.waste]

        def placeShips(self):
            self.placeShipsRandomly()

        def fireShot(self):
            return self.cells.pop()

    rules = Rules(1, 1, [("Dot", 1)])
    means = [score_agents(Moody, games=500, seed=n, rules=rules).scores[0].mean for n in range(40)]
    assert sum(mean.low <= 3 <= mean.high for mean in means) >= 36
    few = score_agents(Moody, games=450, rules=rules)
    assert few.scores[0].mean.low is None
    assert "For intervals, give --games 500 or more." in score_lines(few)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_shows_the_result_so_far(folder, jobs):
    bot = folder.agent("bot.py", "def gameWon(self): print('won')")
    process = folder.start("score", bot, HUNTER, "--games", 10**9, "--jobs", jobs, "--json")
    assert all("won" in process.stderr.readline() for _ in range(51))
    press_ctrl_c(process)
    result = json.loads(process.communicate()[0])
    assert process.returncode == 130
    assert result["agents"][0]["sunk"] == result["games"] > 0


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (5, 2.571), (10, 2.228), (120, 1.980)])
def test_t_matches_the_published_table(freedom, t):
    assert t95(freedom) == pytest.approx(t, abs=0.001)


@pytest.mark.parametrize("games", [2, 3, 10])
def test_interval_holds_the_true_mean_95_times_in_100_for_few_games(games):
    generator = Random(0)
    samples = (Counter(round(generator.gauss(50, 9)) for _ in range(games)) for _ in range(2000))
    means = [mean_of(sample, 17, 2000) for sample in samples]
    assert 0.93 < sum(mean.low <= 50 <= mean.high for mean in means) / 2000 < 0.97


@given(st.lists(st.integers(17, 60), min_size=1))
def test_counts_give_the_mean_and_median_of_the_values(values):
    assert quantile(Counter(values), 0.5) == statistics.median(values)
    assert mean_of(Counter(values), 17, 60).value == pytest.approx(statistics.mean(values))
