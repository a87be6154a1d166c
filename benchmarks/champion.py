"""Measures how well the champion plays, and what each of its ideas is worth.

Run `python -m benchmarks.champion`. docs/champion.md explains the tables.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import click

from battlepy import GameRecord, Rules, play_match
from battlepy.authoring.score import score_agents
from battlepy.stats.intervals import Estimate, mean_of, wilson
from samples.champion.ideas import Idea

CHAMPION = "samples.champion"
SHORT_GAMES = 100
SHORT_MATCHES_EACH = 4  # for each long match

# Each opponent's name in the tables, and its spec.
OPPONENTS = {
    "density": "samples.density",
    "hunt_target": "samples.hunt_target",
    "fixed_fleet": "benchmarks.sparring.fixed_fleet",
    "edge_hugger": "benchmarks.sparring.edge_hugger",
    "learner": "benchmarks.sparring.learner",
    "cold_placer": "benchmarks.sparring.cold_placer",
    "dodger": "benchmarks.sparring.dodger",
    "spacer": "benchmarks.sparring.spacer",
    "fixed_fleet 50": "benchmarks.sparring.fixed_fleet 50",
}
# Each idea is tried against the kind of opponent that it is meant for.
TRIALS = {
    Idea.PRIOR: "cold_placer",
    Idea.RECALL: "fixed_fleet 50",
    Idea.SPACING: "spacer",
    Idea.HIDING: "density",
    Idea.BANDIT: "hunt_target",
    Idea.ENCORE: "density",
}


@dataclass
class Series:
    """Matches of one length between the same two agents, each on a seed of its own."""

    spec: str
    opponent: str
    games: int
    seeds: range

    def __post_init__(self) -> None:
        self.seconds: list[float] = []
        self.wins = Counter(self._play(seed) for seed in self.seeds)

    def _play(self, seed: int) -> int:
        opponent = OPPONENTS[self.opponent]
        records = list(play_match(self.spec, opponent, self.games, seed=seed, trust=True))
        require_no_faults(records)
        self.seconds += (record.seconds[0] for record in records)
        return sum(record.winner == 0 for record in records)

    @cached_property
    def rate(self) -> Estimate:
        """A match's games are not independent, so the spread between matches counts too."""
        by_game = wilson(sum(self.wins.elements()), self.games * len(self.seeds))
        _, low, high = mean_of(self.wins, 0, self.games)
        if low is None or high is None:
            return by_game
        return Estimate(
            by_game.value, min(by_game.low, low / self.games), max(by_game.high, high / self.games)
        )

    def __str__(self) -> str:
        value, low, high = (100 * share for share in self.rate)
        return f"{value:.1f}% ({low:.1f} to {high:.1f})"

    def points_over(self, other: Series) -> str:
        return f"{100 * (self.rate.value - other.rate.value):+.1f}"


def require_no_faults(records: list[GameRecord]) -> None:
    for record in records:
        for side, fault in record.faults:
            raise click.ClickException(f"player {side + 1} forfeited: {fault.message}")


def mean_shots(spec: str, fleets: int, seed: int, *, hidden: bool = False) -> str:
    rules = Rules(hide_ship_names=hidden)
    [score] = score_agents(spec, games=fleets, seed=seed, rules=rules, trust=True).scores
    if score.sunk < fleets:
        raise click.ClickException(f"{spec} left {fleets - score.sunk} fleets afloat")
    value, low, high = score.mean
    return f"{value:.2f} ({low:.2f} to {high:.2f})"


def row(*cells: object) -> None:
    click.echo(f"| {' | '.join(map(str, cells))} |")


def header(*cells: str) -> None:
    click.echo()
    row(*cells)
    row(*["---"] * len(cells))


def report_shots(fleets: int, seed: int) -> None:
    fewer = fleets // 5
    header("Shooting at uniform fleets", "Fleets", "Mean shots")
    row("With ship names", f"{fleets:,}", mean_shots(CHAMPION, fleets, seed))
    row("With hidden names", f"{fewer:,}", mean_shots(CHAMPION, fewer, seed, hidden=True))
    without = mean_shots(f"{CHAMPION} no-{Idea.LATTICE}", fewer, seed)
    row(f"With names, `no-{Idea.LATTICE}`", f"{fewer:,}", without)


def report_wins(games: int, seeds: range) -> dict[str, Series]:
    short_seeds = range(seeds.stop, seeds.stop + SHORT_MATCHES_EACH * len(seeds))
    header("Opponent", f"Wins, {games:,} games", f"Wins, {SHORT_GAMES} games", "Change")
    results = {}
    for opponent in OPPONENTS:
        long = results[opponent] = Series(CHAMPION, opponent, games, seeds)
        short = Series(CHAMPION, opponent, SHORT_GAMES, short_seeds)
        row(f"`{opponent}`", long, short, short.points_over(long))
    return results


def report_time(results: dict[str, Series]) -> None:
    seconds = [each for series in results.values() for each in series.seconds]
    header("Time a game", "Measured")
    row("Mean", f"{1000 * fmean(seconds):.1f} ms")
    row("Worst", f"{1000 * max(seconds):.0f} ms")


def report_ideas(results: dict[str, Series]) -> None:
    header("Switch", "Opponent", "Wins without the idea", "Points that it adds")
    for idea, opponent in TRIALS.items():
        full = results[opponent]
        without = Series(f"{CHAMPION} no-{idea}", opponent, full.games, full.seeds)
        row(f"`no-{idea}`", f"`{opponent}`", without, full.points_over(without))


@click.command(context_settings={"show_default": True})
@click.option("--matches", type=click.IntRange(1), default=5, help="Against each opponent.")
@click.option("--games", type=click.IntRange(1), default=1000, help="In each match.")
@click.option("--fleets", type=click.IntRange(10), default=50_000, help="To shoot at.")
@click.option("--seed", default=1000, help="The first match's; the others count up from it.")
def main(matches: int, games: int, fleets: int, seed: int) -> None:
    """Print the champion's results as Markdown tables, with 95% intervals."""
    results = report_wins(games, range(seed, seed + matches))
    report_time(results)
    report_ideas(results)
    report_shots(fleets, seed)


if __name__ == "__main__":
    main()
