"""`battlepy score`."""

from contextlib import closing
from functools import partial

import click

from battlepy.agents.locate import locate
from battlepy.cli import options
from battlepy.cli.command import (
    Command,
    play_then_show,
    print_json,
    print_lines,
    warn_if_unconfined,
)
from battlepy.contest.match import seed_or_new
from battlepy.contest.score import GAMES, Scoring
from battlepy.seats.terms import Terms
from battlepy.views.progress import Progress
from battlepy.views.score_result import score_json, score_labels, score_lines
from battlepy.views.wording import counted


@click.command(cls=Command)
@click.argument("agents", nargs=-1, required=True, metavar="AGENT...")
@options.games_option(GAMES, "Fleets to sink.")
@options.seed_option
@options.trust_option
@options.json_option
@options.memory_option
@options.rule_options
@options.with_terms
def score(
    agents: tuple[str, ...], games: int, seed: int | None, as_json: bool, terms: Terms
) -> None:
    """Count the shots that agents need to sink a fleet.

    Every AGENT fires at the same random fleets, and nothing sinks its own. Fewer shots are better.
    """
    sources = list(map(locate, agents))
    warn_if_unconfined(sources, terms)
    scoring = Scoring(sources, terms, games, seed_or_new(seed))
    play_then_show(
        lambda: _follow(scoring, games), lambda: _show(scoring, as_json), as_json=as_json
    )


def _follow(scoring: Scoring, games: int) -> None:
    progress = Progress()

    def label(number: int, side: int) -> str:
        return score_labels(scoring)[number]

    def pass_on_output() -> None:
        for number, score in enumerate(scoring.scores):
            progress.write(score.printout.take(partial(label, number)))

    try:
        with closing(scoring.play()) as fleets:
            for _ in fleets:
                pass_on_output()
                progress.show(lambda: (scoring.games / games, counted(scoring.games, "fleet")))
    finally:
        pass_on_output()
        progress.close()


def _show(scoring: Scoring, as_json: bool) -> None:
    if scoring.games and as_json:
        print_json(score_json(scoring))
    elif scoring.games:
        print_lines(score_lines(scoring))
