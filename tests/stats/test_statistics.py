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
from battlepy.stats.intervals import wilson
from battlepy.stats.ratings import ELO_PER_UNIT, Ratings
from battlepy.stats.sequential import SequentialTest
from battlepy.tournament.standings import rank

TRUE_ELO = {"a": 250, "b": 60, "c": 40, "d": -100, "e": -250}


def tally(first, second, wins=0, losses=0, draws=0):
    return Tally((SideTally(first, first, wins), SideTally(second, second, losses)), draws)


def simulated(elo, games, generator):
    for first, second in combinations(elo, 2):
        wins = generator.binomialvariate(games, 1 / (1 + 10 ** ((elo[second] - elo[first]) / 400)))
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
    for _ in range(600):
        ratings = Ratings(list(TRUE_ELO), list(simulated(TRUE_ELO, games, generator)))
        covered += [ratings.elo(a).low < elo < ratings.elo(a).high for a, elo in TRUE_ELO.items()]
    assert fmean(covered) == pytest.approx(0.95, abs=0.015)


def test_equals_are_told_apart_5_times_in_100():
    generator, equals, apart = Random(2), {"a": 0, "b": 0, "c": 100}, []
    for _ in range(800):
        ratings = Ratings(list(equals), list(simulated(equals, 50, generator)))
        apart.append(ratings.is_clearly_above("a", "b") or ratings.is_clearly_above("b", "a"))
    assert fmean(apart) == pytest.approx(0.05, abs=0.02)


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


def verdicts(chances, runs=4000):
    """`chances` are player 1's of a win when it fires first, and when it does not."""
    generator, counts = Random(str(chances)), Counter()
    for _ in range(runs):
        test, match = SequentialTest(0.1), tally("a", "b")
        while (verdict := test.look(match)) is Verdict.UNDECIDED:
            for chance in chances:
                match.sides[generator.random() >= chance].wins += 1
        counts[verdict] += 1 / runs
    return counts


@pytest.mark.parametrize("chances", [(0.5, 0.5), (0.6, 0.4)])
def test_sequential_test_calls_one_of_two_equals_better_at_most_5_times_in_100(chances):
    assert verdicts(chances)[Verdict.EVEN] >= 0.95


@pytest.mark.parametrize(("chance", "verdict"), [(0.6, Verdict.P1), (0.4, Verdict.P2)])
def test_sequential_test_misses_a_lead_of_the_margin_at_most_5_times_in_100(chance, verdict):
    assert verdicts((chance, chance))[verdict] >= 0.95
