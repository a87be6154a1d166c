"""`battlepy score`."""

from functools import partial

import click

from battlepy.authoring.score import GAMES, Scoring
from battlepy.cli import options
from battlepy.cli.command import (
    Command,
    play_then_show,
    print_json,
    print_lines,
    warn_if_unconfined,
)
from battlepy.common.text import counted
from battlepy.entries.locate import locate
from battlepy.match.seeds import seed_or_new
from battlepy.report.score_json import score_json
from battlepy.seats.options import AgentOptions
from battlepy.terminal.progress import follow
from battlepy.terminal.score_result import score_labels, score_lines


@click.command(cls=Command)
@click.argument("agents", nargs=-1, required=True, metavar="AGENT...")
@options.games_option(GAMES, "Fleets to sink.")
@options.seed_option
@options.trust_option
@options.json_option
@options.memory_option
@options.rule_options
@options.with_agent_options
def score(
    agents: tuple[str, ...],
    games: int,
    seed: int | None,
    as_json: bool,
    agent_options: AgentOptions,
) -> None:
    """Count the shots that agents need to sink a fleet.

    Every AGENT fires at the same random fleets, and nothing sinks its own. Fewer shots are better.
    """
    sources = list(map(locate, agents))
    warn_if_unconfined(sources, agent_options)
    scoring = Scoring(sources, agent_options, games, seed_or_new(seed))
    play_then_show(
        lambda: _follow(scoring, games), lambda: _show(scoring, as_json), as_json=as_json
    )


def _follow(scoring: Scoring, games: int) -> None:
    def label(number: int, side: int) -> str:
        return score_labels(scoring)[number]

    def output() -> list[str]:
        scores = enumerate(scoring.scores)
        return [line for n, score in scores for line in score.output.take(partial(label, n))]

    follow(scoring.play(), lambda: (scoring.games / games, counted(scoring.games, "fleet")), output)


def _show(scoring: Scoring, as_json: bool) -> None:
    if scoring.games and as_json:
        print_json(score_json(scoring))
    elif scoring.games:
        print_lines(score_lines(scoring))
