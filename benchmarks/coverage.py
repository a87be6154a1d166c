"""How often intervals and verdicts are right, with real agents: `python -m benchmarks.coverage`.

Each pair plays a pool of matches, and the pool's mean is taken as the truth. Simulated runs then
draw their matches from the pools.
"""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random
from statistics import fmean, median

import click

from battlepy.entries.freeze import admit
from battlepy.match.lineup import Entrant, PlannedMatch
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Verdict
from battlepy.seats.options import AgentOptions
from battlepy.stats.ratings import Ratings
from battlepy.stats.sequential import DEFAULT_MARGIN, verdict_of
from battlepy.stats.series import Series, memoryless_agents, share_of
from battlepy.tournament.schedule import Schedule
from battlepy.tournament.workers import default_jobs, local_workers

PLAIN, WEAKER = "samples.hunt_target", "samples.depth_first"
HABIT, STREAK = "benchmarks.sparring.habit", "benchmarks.sparring.streak"
FIELDS = {
    "plain": [PLAIN, PLAIN, WEAKER],
    "two streaks": [STREAK, STREAK],
    "mixed": [HABIT, HABIT, STREAK, PLAIN, WEAKER],
}
"""The first two of each are equals."""
GAMES, MOST_MATCHES = 100, 100


def play_pool(specs, matches, workers):
    sources = admit(list(specs), trust=True)
    settings = Settings("battle", AgentOptions(trust=True), GAMES, seed=1)
    schedule = Schedule(settings, {source.spec: source for source in sources})
    pairing = tuple(Entrant.of(source, "") for source in sources)
    planned = [PlannedMatch(pairing, repeat, probe=True) for repeat in range(matches)]
    pool = list(schedule.play_in_order(planned, workers))
    # Against itself, each match is as likely the other way round.
    return pool + [Tally(t.sides[::-1], t.draws) for t in pool if specs[0] == specs[1]]


def coverage(intervals, truth):
    shown = [low <= truth <= high for _, low, high in intervals if low is not None]
    return f"{fmean(shown):.1%}" if shown else "none"


def until_decided(pool, generator):
    matches, shares = [], Counter()
    while len(matches) < MOST_MATCHES and verdict_of(shares, DEFAULT_MARGIN) is Verdict.UNDECIDED:
        matches.append(generator.choice(pool))
        shares[share_of(matches[-1])] += 1
    return Series(matches, DEFAULT_MARGIN)


def battle_row(pool, runs, generator):
    truth = fmean(tally.sides[0].wins / GAMES for tally in pool)
    row = [f"{truth:.1%}", coverage((Series([tally]).win_rate(0) for tally in pool), truth)]
    for count in (3, 10, 30):
        draws = (Series(generator.choices(pool, k=count)) for _ in range(runs))
        row.append(coverage((series.win_rate(0) for series in draws), truth))
    tests = [until_decided(pool, generator) for _ in range(runs // 4)]
    lead = fmean(map(share_of, pool)) - 0.5
    wrong = {Verdict.P1: lead < 1e-9, Verdict.P2: lead > -1e-9}
    wrong[Verdict.EVEN] = abs(lead) >= DEFAULT_MARGIN
    return [
        *row,
        coverage((series.win_rate(0) for series in tests), truth),
        f"{fmean(wrong.get(series.verdict, False) for series in tests):.1%}",
        f"{fmean(series.verdict is Verdict.UNDECIDED for series in tests):.0%}",
        f"{median(len(series.matches) for series in tests):.0f}",
    ]


def field_row(specs, repeats, pools, runs, generator):
    agents = [str(number) for number in range(len(specs))]

    def tournament(draw):
        return [
            Tally((replace(t.sides[0], agent=one), replace(t.sides[1], agent=two)), t.draws)
            for (one, first), (two, second) in combinations(zip(agents, specs, strict=True), 2)
            for t in draw(pools[first, second])
        ]

    size = max(map(len, pools.values()))
    truth = Ratings(agents, tournament(lambda pool: pool * (size // len(pool))))
    covered, apart = {agent: [] for agent in agents}, []
    for _ in range(runs):
        tallies = tournament(lambda pool: generator.choices(pool, k=repeats))
        ratings = Ratings(agents, tallies, memoryless_agents(tallies))
        for agent in agents:
            _, low, high = ratings.elo(agent)
            covered[agent] += [] if low is None else [low <= truth.elo(agent).value <= high]
        apart.append(ratings.is_clearly_above("0", "1") or ratings.is_clearly_above("1", "0"))
    shown = sum(map(len, covered.values())) / runs / len(agents)
    lowest = min((fmean(each) for each in covered.values() if each), default=None)
    return [f"{shown:.0%}", "none" if lowest is None else f"{lowest:.1%}", f"{fmean(apart):.1%}"]


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


@click.command()
@click.option("--matches", default=60, help="In each pair's pool.")
@click.option("--runs", default=600, help="Simulated runs for each figure.")
@click.option("--champion", is_flag=True, help="Add the champion against density, which is slow.")
def main(matches, runs, champion):
    generator, pools = Random(1), {}
    pairs = dict.fromkeys(pair for specs in FIELDS.values() for pair in combinations(specs, 2))
    counts = "1 match", "3 matches", "10", "30"
    print_row("Pair", "Win rate", *counts, "Until decided", "Wrong", "Undecided", "Matches")
    with local_workers(default_jobs()) as workers:
        for pair in [*pairs, *[("samples.champion", "samples.density")] * champion]:
            pools[pair] = play_pool(pair, matches, workers)
            title = ", ".join(spec.rpartition(".")[2] for spec in pair)
            print_row(title, *battle_row(pools[pair], runs, generator))
    print()
    print_row("Field", "Matches a pair", "Intervals shown", "Lowest coverage", "Equals told apart")
    for title, specs in FIELDS.items():
        for repeats in (1, 5):
            print_row(title, str(repeats), *field_row(specs, repeats, pools, runs, generator))


if __name__ == "__main__":
    main()
