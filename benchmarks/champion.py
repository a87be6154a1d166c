"""Measures how well the champion plays, and what each of its ideas is worth.

Run `python -m benchmarks.champion --help`. docs/champion.md explains the tables.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import process_time

import click

from battlepy import GameRecord, Rules, play_match
from battlepy.authoring.score import score_agents
from battlepy.authoring.score_figures import GAMES_FOR_AN_INTERVAL
from battlepy.stats.intervals import Estimate, mean_of, wilson
from samples.champion.ideas import Idea

CHAMPION = "samples.champion"
GAMES = 100  # as in a tournament
PATIENT = Rules(clock=60)  # so that a busy machine plays the same games

SAMPLES = ["density", "hunt_target"]
PARTNERS = [
    *("fixed_fleet", "fixed_fleet 50", "edge_hugger", "spacer", "rower"),
    *("learner", "cold_placer", "dodger", "shot_counter", "sweeper"),
]
HELD_OUT = ["spiral", "huddler", "bookkeeper"]
# Each opponent's name in the tables, and its spec.
OPPONENTS = {
    name: f"{package}.{name}"
    for package, names in (
        ("samples", SAMPLES),
        ("benchmarks.sparring", PARTNERS),
        ("benchmarks.sparring.held_out", HELD_OUT),
    )
    for name in names
}
RULES = {
    "name-when-sunk": replace(PATIENT, name_when_sunk=True),
    "standard": PATIENT,
    "hide-ship-names": replace(PATIENT, hide_ship_names=True),
    "no-touching": replace(PATIENT, no_touching=True),
    "sea-battle": Rules.named("sea-battle", clock=PATIENT.clock),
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
        start = process_time()
        self.wins = Counter(self._play(seed) for seed in self.seeds)
        self.milliseconds = 1000 * (process_time() - start) / self.games / len(self.seeds)

    def _play(self, seed: int) -> int:
        opponent = OPPONENTS[self.opponent]
        match = play_match(self.spec, opponent, self.games, seed=seed, rules=PATIENT, trust=True)
        records = list(match)
        require_no_faults(records)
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


def row(*cells: object) -> None:
    click.echo(f"| {' | '.join(map(str, cells))} |")


def header(*cells: str) -> None:
    click.echo()
    row(*cells)
    row(*["---"] * len(cells))


@click.group(context_settings={"show_default": True})
def main() -> None:
    """Print the champion's results as Markdown tables, with 95% intervals."""


matches_option = click.option("--matches", type=click.IntRange(1), default=10, help="For each row.")
seed_option = click.option("--seed", default=1000, help="Further matches count up from it.")


@main.command()
@click.argument("rules", nargs=-1, type=click.Choice(RULES))
@click.option("--fleets", type=click.IntRange(GAMES_FOR_AN_INTERVAL), default=50_000)
@click.option("--switches", default="", help="The champion's argstring, such as no-lattice.")
@seed_option
def shots(rules: Sequence[str], fleets: int, switches: str, seed: int) -> None:
    """The shots that it needs to sink uniform fleets."""
    header("Rules", "Fleets", "Mean shots", "ms a game")
    spec = f"{CHAMPION} {switches}".strip()
    for name in rules or RULES:
        start = process_time()
        scoring = score_agents(spec, games=fleets, seed=seed, rules=RULES[name], trust=True, jobs=1)
        milliseconds = 1000 * (process_time() - start) / fleets
        [score] = scoring.scores
        if score.sunk < fleets:
            raise click.ClickException(f"{spec} left {fleets - score.sunk} fleets afloat")
        mean = "{:.2f} ({:.2f} to {:.2f})".format(*score.mean)
        row(name, f"{fleets:,}", mean, f"{milliseconds:.1f}")


@main.command()
@click.argument("opponents", nargs=-1, type=click.Choice(OPPONENTS))
@click.option("--games", type=click.IntRange(1), default=GAMES, help="In each match.")
@matches_option
@seed_option
def wins(opponents: Sequence[str], games: int, matches: int, seed: int) -> None:
    """Its win rate against each opponent."""
    header("Opponent", f"Wins in {matches} matches of {games:,} games", "ms a game, both sides")
    for opponent in opponents or OPPONENTS:
        series = Series(CHAMPION, opponent, games, range(seed, seed + matches))
        row(f"`{opponent}`", series, f"{series.milliseconds:.1f}")


@main.command()
@matches_option
@seed_option
def ideas(matches: int, seed: int) -> None:
    """What each idea adds to its win rate."""
    seeds = range(seed, seed + matches)
    header("Switch", "Opponent", "Wins without the idea", "Points that it adds")
    full = {name: Series(CHAMPION, name, GAMES, seeds) for name in set(TRIALS.values())}
    for idea, opponent in TRIALS.items():
        without = Series(f"{CHAMPION} no-{idea}", opponent, GAMES, seeds)
        row(f"`no-{idea}`", f"`{opponent}`", without, full[opponent].points_over(without))


if __name__ == "__main__":
    main()
