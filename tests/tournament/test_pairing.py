"""Who meets whom in a Swiss and in a knockout, whatever the results."""

from collections import Counter
from itertools import combinations
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.rounds import KNOCKOUT, Format
from battlepy.match.tally import SideTally, Tally
from battlepy.tournament.formats.knockout import Bracket, Knockout
from battlepy.tournament.formats.swiss import Swiss, most_rounds
from battlepy.tournament.standings import Basis, rank
from benchmarks.swiss import FIELDS, simulate

SEEDS = st.integers(0, 2**64)


def field(size):
    return [f"{number:02}" for number in range(size)]


def tally(one, two, wins, losses):
    return Tally((SideTally(one, one, wins=wins), SideTally(two, two, wins=losses)))


def at_random(seed):
    random = Random(seed)
    return lambda one, two: tally(one, two, wins := random.randrange(3), 2 - wins)


def lower_id_wins(one, two):
    return tally(one, two, 2, 0)


def play(pairer, result_of, repeat=0):
    rounds, results = [], {}
    while round := pairer.next_round(rounds, results):
        rounds.append(round)
        results |= {(*meeting, repeat): result_of(*meeting) for meeting in round.meetings}
    return rounds, results


def bracket_of(seeding, result_of, seed=0):
    rounds, results = play(Knockout(seeding, seed), result_of, KNOCKOUT)
    return Bracket(Lineup((), rounds=tuple(rounds)), results, seed), rounds, results


@given(st.integers(2, 24), SEEDS, st.booleans(), st.data())
def test_swiss_pairs_everyone_with_no_rematch_and_no_second_bye(size, seed, has_upsets, data):
    hardest = st.sampled_from([(size + 1) // 2, most_rounds(size)])
    count = data.draw(hardest | st.integers(1, most_rounds(size)))
    rounds, results = play(
        Swiss(field(size), count, seed), at_random(seed) if has_upsets else lower_id_wins
    )
    assert len(rounds) == count
    for round in rounds:
        assert sorted(filter(None, sum(round.pairs, ()))) == field(size)
    assert len(results) == count * (size // 2)
    assert len({agent for round in rounds for agent in round.byes}) == count * (size % 2)


@given(st.integers(1, 12), SEEDS)
def test_swiss_bye_goes_to_the_fewest_points_of_those_who_have_had_none(half, seed):
    agents = field(2 * half + 1)
    rounds, results = play(Swiss(agents, min(half + 1, 4), seed), at_random(seed))
    points, rested = Counter(), set()
    for round in rounds:
        (bye,) = round.byes
        # It can move up only to spare two others a rematch, which the second round never needs.
        if len(rested) < 2:
            assert points[bye] == min(points[agent] for agent in agents if agent not in rested)
        rested.add(bye)
        points[bye] += 2
        for meeting in round.meetings:
            points.update({side.agent: side.wins for side in results[*meeting, 0].sides})


@given(SEEDS)
def test_swiss_winners_meet_winners_in_whatever_order_they_entered(seed):
    (first, second), results = play(Swiss(field(16), 2, seed), lower_id_wins)
    winners = {one for one, _ in first.meetings}
    assert all((one in winners) == (two in winners) for one, two in second.meetings)
    assert play(Swiss(field(16)[::-1], 2, seed), lower_id_wins) == ([first, second], results)


def test_swiss_of_256_finds_the_best_with_a_tenth_of_the_games():
    found, share = simulate(FIELDS["Normal, deviation 200"], seed=0)
    assert found >= 8
    assert share <= 0.1


def test_swiss_tie_goes_to_whoever_beat_the_stronger_rival():
    results = ("a", "c", 6, 4), ("b", "d", 6, 4), ("c", "d", 9, 1)
    entrants = [Entrant(agent, agent, "") for agent in "abcd"]
    ranked = rank(entrants, [tally(*result) for result in results], Basis(Format.SWISS))
    assert [(s.agent, s.rank) for s in ranked] == [("a", 1), ("c", 2), ("b", 3), ("d", 4)]


def test_gauntlet_does_not_reward_the_number_of_matches():
    results = [tally("a", "g", 9, 1), *(tally(agent, "g", 4, 6) for agent in "bcd")]
    entrants = [Entrant(agent, agent, "") for agent in "abcdg"]
    ranked = rank(entrants, results, Basis(Format.GAUNTLET))
    assert [(s.agent, s.rank) for s in ranked] == list(zip("agbcd", (1, 2, 3, 3, 3), strict=True))


@given(st.integers(2, 70), SEEDS)
def test_knockout_has_one_winner_and_everyone_else_loses_once(size, seed):
    seeding = Random(seed).sample(field(size), size)
    bracket, rounds, results = bracket_of(seeding, at_random(seed), seed)
    assert len(results) == size - 1
    assert sorted(bracket.seeds, key=bracket.seeds.get) == seeding
    matches = [match for round in bracket.rounds for match in round.matches if match.tally]
    losers = [agent for match in matches for agent in match.agents if agent != match.winner]
    assert sorted([*losers, bracket.winner]) == field(size)
    assert all(match.wins(match.winner) == 2 or match.by_lot for match in matches)
    assert set(rounds[0].byes) == set(seeding[: 2 ** len(rounds) - size])
    assert not any(round.byes for round in rounds[1:])


@given(st.integers(2, 70))
def test_best_seeds_meet_last(size):
    bracket, _, _ = bracket_of(field(size), lower_id_wins)
    places = [bracket.places[agent] for agent in field(size)]
    assert places == [1, *(2 ** (n.bit_length() - 1) + 1 for n in range(1, size))]


def test_lot_favours_neither_the_seeding_nor_the_name():
    def level(one, two):
        return tally(one, two, 1, 1)

    winners = Counter(bracket_of(field(4), level, seed)[0].winner for seed in range(400))
    assert len(winners) == 4
    assert all(abs(one - two) < 45 for one, two in combinations(winners.values(), 2))
