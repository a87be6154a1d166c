"""Each statistic against known numbers, an independent library or a simulation."""

from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean

import choix
import pytest

from battlepy.match.labels import labels
from battlepy.match.lineup import Entrant
from battlepy.match.tally import SideTally, Tally, Verdict
from battlepy.stats.intervals import rate_over_matches, t95, wilson
from battlepy.stats.ratings import ELO_PER_UNIT, Ratings
from battlepy.stats.sequential import rate_at_any_stop, verdict_of
from battlepy.tournament.standings import rank

TRUE_ELO = {"a": 250, "b": 60, "c": 40, "d": -100, "e": -250}


def tally(first, second, wins=0, losses=0, draws=0, memoryless=True):
    sides = ((first, wins), (second, losses))
    return Tally(tuple(SideTally(a, a, won, memoryless=memoryless) for a, won in sides), draws)


def drawn_wins(generator, chance, memory, games=100):
    """`memory` is the correlation of two games of one match: at 1, they all go the same way."""
    if memory == 1:
        chance = float(generator.random() < chance)
    elif memory:
        chance = generator.betavariate(chance * (1 / memory - 1), (1 - chance) * (1 / memory - 1))
    return generator.binomialvariate(games, chance)


def simulated(elo, games, generator, memory=None, repeats=1):
    """`memory` is by agent."""
    for first, second in [*combinations(elo, 2)] * repeats:
        chance = 1 / (1 + 10 ** ((elo[second] - elo[first]) / 400))
        most = max((memory or {}).get(agent, 0) for agent in (first, second))
        wins = drawn_wins(generator, chance, most, games)
        yield tally(first, second, wins, games - wins)


def ranked(*tallies):
    return rank([Entrant(a, a, "") for a in {a for t in tallies for a in t.agents}], tallies)


def test_wilson_interval_matches_known_values():
    assert wilson(612, 1000) == pytest.approx((0.612, 0.5814, 0.6417), abs=1e-4)
    assert wilson(0, 10) == (0, 0, pytest.approx(0.2775, abs=1e-4))


def test_ratings_agree_with_an_independent_library():
    tallies, agents = list(simulated(TRUE_ELO, 100, Random(1))), list(TRUE_ELO)
    games = [
        (agents.index(winner.agent), agents.index(loser.agent))
        for match in tallies
        for winner, loser in (match.sides, match.sides[::-1])
        for _ in range(winner.wins)
    ]
    theirs = choix.ilsr_pairwise(len(agents), games) * ELO_PER_UNIT
    ratings = Ratings(agents, tallies)
    assert [ratings.elo(agent).value for agent in agents] == pytest.approx(theirs, abs=0.3)


@pytest.mark.parametrize("games", [10, 100])
def test_rating_intervals_cover_the_truth_95_times_in_100(games):
    generator, covered = Random(games), []
    for _ in range(400):
        ratings = Ratings(list(TRUE_ELO), list(simulated(TRUE_ELO, games, generator)), TRUE_ELO)
        covered += [ratings.elo(a).low < elo < ratings.elo(a).high for a, elo in TRUE_ELO.items()]
    assert fmean(covered) == pytest.approx(0.95, abs=0.015)


def test_equals_are_told_apart_5_times_in_100():
    generator, equals, apart = Random(2), {"a": 0, "b": 0, "c": 100}, []
    for _ in range(600):
        ratings = Ratings(list(equals), list(simulated(equals, 50, generator)), equals)
        apart.append(ratings.is_clearly_above("a", "b") or ratings.is_clearly_above("b", "a"))
    assert fmean(apart) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize(
    ("elo", "memory", "repeats"),
    [
        ({"a": 0, "b": 0}, {"a": 0.2}, 4),
        ({"a": 0, "b": 0}, {"a": 1}, 3),
        ({"a": 0, "b": 0, "c": 200, "d": -100, "e": 50, "f": -150}, {"a": 0.2}, 1),
        ({"a": 0, "b": 0, "c": 200, "d": -100, "e": -100}, dict.fromkeys("abcde", 0.3), 1),
    ],
)
def test_ratings_allow_for_agents_with_a_memory(elo, memory, repeats):
    generator, covered, apart = Random(3), [], []
    for _ in range(250):
        tallies = list(simulated(elo, 100, generator, memory, repeats))
        ratings = Ratings(list(elo), tallies, elo.keys() - memory.keys())
        _, low, high = ratings.elo("a")
        covered += [] if low is None else [low < elo["a"] < high]
        apart.append(ratings.is_clearly_above("a", "b") or ratings.is_clearly_above("b", "a"))
    assert len(covered) > 200
    assert fmean(covered) >= 0.92
    assert fmean(apart) <= 0.07


def test_too_few_matches_give_no_interval_and_no_lead():
    for matches in (1, 2):
        top, _ = ranked(*[tally("a", "b", 80, 20, memoryless=False)] * matches)
        assert (top.elo.low, top.elo.high, top.close_to_next) == (None, None, True)
    top, _ = ranked(*[tally("a", "b", 80, 20, memoryless=False)] * 5)
    assert top.elo.low > 0
    assert not top.close_to_next


def test_students_t_between_whole_degrees_of_freedom():
    assert [t95(each) for each in (1.6, 2, 2.5, 4.5, 7.5)] == pytest.approx(
        [5.52, 4.303, 3.575, 2.659, 2.333], rel=0.03
    )


@pytest.mark.parametrize("matches", [3, 10, 30])
@pytest.mark.parametrize("memory", [0, 0.05, 0.5, 1])
def test_interval_over_matches_covers_whatever_happens_within_one(matches, memory):
    generator = Random(f"{matches} {memory}")
    for chance in (0.5, 0.7, 0.9, 0.97):
        runs = (
            [drawn_wins(generator, chance, memory) / 100 for _ in range(matches)]
            for _ in range(600)
        )
        rates = [rate_over_matches(run, 100) for run in runs]
        assert fmean(rate.low <= chance <= rate.high for rate in rates) >= 0.92


def test_interval_over_matches_is_hardly_wider_than_that_of_independent_games():
    generator = Random(4)
    rate = rate_over_matches([drawn_wins(generator, 0.55, 0) / 100 for _ in range(30)], 100)
    assert rate.high - rate.low == pytest.approx(0.036, rel=0.3)


@pytest.mark.parametrize("games", [10, 10**9])
def test_shutout_is_finite_and_told_apart(games):
    top, bottom = ranked(tally("a", "b", games))
    assert 200 < top.elo.value == pytest.approx(-bottom.elo.value)
    assert top.elo.high < 10_000
    assert not top.close_to_next


def test_agent_that_never_wins_does_not_blur_the_other_ratings():
    alone = ranked(tally("a", "b", 60, 40))
    together = ranked(tally("a", "b", 60, 40), tally("a", "z", 100), tally("b", "z", 100))
    assert together[0].elo == pytest.approx(alone[0].elo, abs=1)


def test_agent_that_outranks_a_clearly_stronger_one_is_marked_so():
    runner, stronger, *_ = ranked(
        tally("a", "b", 20, 80), tally("a", "c", 90, 10), tally("a", "d", 90, 10)
    )
    assert (runner.agent, stronger.agent) == ("a", "b")
    assert (runner.close_to_next, runner.weaker_than_next) == (False, True)


def test_rank_goes_by_points_then_games_won_and_true_ties_share_one():
    standings = ranked(
        *(tally("a", other, 6, 4) for other in "bcd"),
        *(tally("b", "c", 4, 4, 2), tally("b", "d", 10, 0), tally("c", "d", 10, 0)),
    )
    assert [(s.rank, s.agent, s.points, s.game_wins) for s in standings] == [
        *[(1, "a", 3, 18), (2, "b", 1.5, 18), (2, "c", 1.5, 18), (4, "d", 0, 4)]
    ]
    assert [s.close_to_next for s in standings] == [True, True, False, False]
    cycle = ranked(tally("a", "b", 6, 4), tally("b", "c", 9, 1), tally("c", "a", 7, 3))
    assert [s.agent for s in cycle] == ["b", "a", "c"]


def test_no_agent_can_take_anothers_label():
    shown = labels({"a": "Bot", "b": "bot ", "c": "Bot (a)", "d": "Other"})
    assert shown == {"a": "Bot (a)", "b": "bot  (b)", "c": "Bot (a) (c)", "d": "Other"}


def decided(chance, memory, runs=300):
    generator = Random(f"{chance} {memory}")
    for _ in range(runs):
        shares = Counter()
        while (verdict := verdict_of(shares, 0.2)) is Verdict.UNDECIDED:
            shares[drawn_wins(generator, chance, memory, 10) / 10] += 1
        yield verdict, rate_at_any_stop(shares)


@pytest.mark.parametrize("memory", [0, 0.3, 1])
@pytest.mark.parametrize(
    ("chance", "right"), [(0.5, Verdict.EVEN), (0.7, Verdict.P1), (0.3, Verdict.P2)]
)
def test_sequential_test_and_its_interval_err_at_most_5_times_in_100(chance, right, memory):
    verdicts, rates = zip(*decided(chance, memory), strict=True)
    assert fmean(verdict is right for verdict in verdicts) >= 0.94
    assert fmean(rate.low <= chance <= rate.high for rate in rates) >= 0.94
