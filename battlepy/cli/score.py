"""`battlepy score`."""

import click

from battlepy.authoring.score import GAMES, Scoring, scoring_of
from battlepy.cli import options
from battlepy.cli.command import (
    FAILED,
    Command,
    play_then_show,
    print_json,
    print_lines,
    warn_if_unconfined,
)
from battlepy.common.errors import UsageError
from battlepy.common.text import counted
from battlepy.match.seeds import seed_or_new
from battlepy.report.score_json import score_json
from battlepy.seats.options import AgentOptions
from battlepy.terminal.progress import follow
from battlepy.terminal.score_result import score_lines
from battlepy.tournament.workers import default_jobs


@click.command(cls=Command)
@click.argument("agents", nargs=-1, required=True, metavar="AGENT...")
@options.games_option(GAMES, "Fleets to sink.")
@options.jobs_option("Blocks of fleets to play at once.")
@options.unconfined_option
@options.main_option
@options.seed_option
@options.trust_option
@options.debug_option
@options.profile_option
@options.json_option
@options.memory_option
@options.rule_options
@options.with_agent_options
def score(
    agents: tuple[str, ...],
    games: int,
    jobs: int | None,
    unconfined: bool,
    main: str | None,
    seed: int | None,
    as_json: bool,
    agent_options: AgentOptions,
) -> None:
    """Count the shots that agents need to sink a fleet.

    Every AGENT fires at the same random fleets, and nothing sinks its own. Fewer shots are better.
    An AGENT is a module, a path, a URL, or a folder of entries.
    """
    if agent_options.debug and (jobs or 1) > 1:
        raise UsageError("--debug follows one game at a time. Leave --jobs out.")
    scoring = scoring_of(
        agents, agent_options, games, seed_or_new(seed), unconfined=unconfined, main=main
    )
    warn_if_unconfined(scoring.sources, scoring.options)
    play_then_show(
        lambda: _follow(scoring, 1 if agent_options.debug else jobs or default_jobs()),
        lambda: _show(scoring, as_json),
        as_json=as_json,
    )
    if not scoring.disqualified.keys().isdisjoint(map(str.strip, agents)):
        click.get_current_context().exit(FAILED)


def _follow(scoring: Scoring, jobs: int) -> None:
    def state() -> tuple[float, str]:
        return scoring.share_done, counted(scoring.games, "fleet")

    follow(scoring.play(jobs), state, scoring.new_output, bar=not scoring.options.debug)


def _show(scoring: Scoring, as_json: bool) -> None:
    if not (scoring.games and scoring.scores):
        return
    if as_json:
        print_json(score_json(scoring))
    else:
        print_lines(score_lines(scoring))
