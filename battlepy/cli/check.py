"""`battlepy check`."""

from functools import partial

import click

from battlepy.authoring.check.findings import Finding
from battlepy.authoring.check.opponents import OPPONENTS
from battlepy.authoring.check.run import Check
from battlepy.authoring.check.trial import GAMES
from battlepy.cli import options
from battlepy.cli.command import (
    FAILED,
    Command,
    play_then_show,
    print_json,
    print_lines,
    warn_if_unconfined,
)
from battlepy.cli.flags import unusual_flags
from battlepy.common.errors import LoadError, UsageError
from battlepy.common.shell import command_line
from battlepy.common.text import counted
from battlepy.entries.freeze import admit
from battlepy.match.seeds import seed_or_new
from battlepy.report.check_json import check_json, not_found_json
from battlepy.seats.options import AgentOptions
from battlepy.terminal.check_result import check_lines
from battlepy.terminal.progress import follow
from battlepy.tournament.workers import default_jobs


@click.command(cls=Command)
@click.argument("agent")
@click.option(
    "--opponent",
    "opponents",
    type=click.Choice(OPPONENTS, case_sensitive=False),
    multiple=True,
    help="Play only this opponent. It can be given several times.",
)
@options.games_option(None, "Games against each opponent.", f"{GAMES}; fewer for a slow agent")
@options.jobs_option("Opponents to play at once.")
@options.main_option
@options.seed_option
@options.debug_option
@options.json_option
@options.memory_option
@options.rule_options
@options.with_agent_options
def check(
    agent: str,
    opponents: tuple[str, ...],
    games: int | None,
    jobs: int | None,
    main: str | None,
    seed: int | None,
    as_json: bool,
    agent_options: AgentOptions,
) -> None:
    """Find what would lose an agent games in a contest.

    AGENT plays in the sandbox against opponents that are awkward but legal. The exit code is 1 if
    it has a fault. Advice does not change the exit code.
    """
    if agent_options.debug and (jobs or 1) > 1:
        raise UsageError("--debug follows one match at a time. Leave --jobs out.")
    at_once = 1 if agent_options.debug else jobs or default_jobs()
    seed = seed_or_new(seed)
    try:
        (source,) = admit([agent], main=main)
    except LoadError as error:
        if as_json:
            print_json(not_found_json(agent, seed, error))
        raise
    warn_if_unconfined([source], agent_options)
    kinds = [kind for name, kind in OPPONENTS.items() if name in opponents or not opponents]
    run = Check(source, agent_options, seed, kinds, games)
    play_then_show(
        lambda: _follow(run, at_once), lambda: _show(run, as_json, main), as_json=as_json
    )
    if run.findings:
        click.get_current_context().exit(FAILED)


def _follow(run: Check, jobs: int) -> None:
    def state() -> tuple[float, str]:
        return (
            run.share_done,
            f"{counted(run.games, 'game')}, {counted(len(run.findings), 'fault')}",
        )

    follow(
        run.play(jobs),
        state,
        lambda: run.output.take(lambda _: run.name),
        bar=not run.options.debug,
    )


def repeating_command(run: Check, finding: Finding, main: str | None = None) -> str:
    words = ["battlepy", "check", run.source.spec, "--opponent", finding.opponent.name]
    words += ["--seed", str(run.seed), "--games", str(finding.game), *unusual_flags(run.options)]
    return command_line(*words, *(["--main", main] if main else []))


def _show(run: Check, as_json: bool, main: str | None) -> None:
    if as_json and (run.games or run.load_error):
        print_json(check_json(run, partial(repeating_command, run, main=main)))
    elif run.games:
        print_lines(check_lines(run, partial(repeating_command, run, main=main)))
