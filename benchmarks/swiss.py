"""How many of the true top 10 a Swiss finds: `python -m benchmarks.swiss`.

The pairing and the standings are the real ones. Only the games are simulated, from known ratings.
"""

from random import Random
from statistics import mean

import click

from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.rounds import Format
from battlepy.match.tally import SideTally, Tally
from battlepy.tournament.formats.swiss import Swiss
from battlepy.tournament.plan import Plan
from battlepy.tournament.standings import standings_of

ENTRIES, GAMES, TOP = 256, 100, 10
FIELDS = {
    "Normal, deviation 100": lambda random: random.gauss(0, 100),
    "Normal, deviation 200": lambda random: random.gauss(0, 200),
    "Normal, deviation 400": lambda random: random.gauss(0, 400),
    "Uniform over 1,000": lambda random: random.uniform(0, 1000),
    "Uniform over 2,000": lambda random: random.uniform(0, 2000),
}


def simulate(draw_elo, seed, format=Format.SWISS):
    """Returns how many of the true top it finds, and its share of a round robin's games."""
    random = Random(seed)
    elo = {f"{number:03}": draw_elo(random) for number in range(ENTRIES)}
    lineup = Plan(format).fitted(Lineup(tuple(Entrant(agent, agent, "") for agent in elo)))
    results = {}

    def play(one, two):
        wins = random.binomialvariate(GAMES, 1 / (1 + 10 ** ((elo[two] - elo[one]) / 400)))
        sides = SideTally(one, one, wins=wins), SideTally(two, two, wins=GAMES - wins)
        results[one, two, 0] = Tally(sides)

    if format is Format.SWISS:
        swiss, rounds = Swiss(list(elo), lineup.swiss_rounds, seed), []
        while round := swiss.next_round(rounds, results):
            rounds.append(round)
            for meeting in round.meetings:
                play(*meeting)
    else:
        for one, two in lineup.pairings():
            play(one.agent, two.agent)
    found = {standing.agent for standing in standings_of(lineup, results, seed)[:TOP]}
    best = sorted(elo, key=elo.get)[-TOP:]
    return len(found.intersection(best)), len(results) / (ENTRIES * (ENTRIES - 1) / 2)


@click.command()
@click.option("--runs", default=20, help="Tournaments for each field.")
def main(runs):
    print(f"{'Elo of the field':24}{'Found':>7}{'Fewest':>8}{'8 or more':>11}{'Games':>8}", end="")
    print(f"{'A round robin finds':>21}")
    for name, draw_elo in FIELDS.items():
        found, shares = zip(*(simulate(draw_elo, seed) for seed in range(runs)), strict=True)
        whole = mean(simulate(draw_elo, seed, Format.ROUND_ROBIN)[0] for seed in range(runs))
        print(
            f"{name:24}{mean(found):7.1f}{min(found):8}{mean(n >= 8 for n in found):11.0%}"
            f"{mean(shares):8.1%}{whole:21.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
