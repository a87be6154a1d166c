"""`battlepy tournament`."""

import shutil
import sys
from contextlib import AbstractContextManager
from dataclasses import replace

import click

from battlepy.cli import options
from battlepy.cli.command import (
    Command,
    notify,
    play_then_show,
    print_json,
    print_lines,
    warn_of_gap,
    write_file,
)
from battlepy.cli.running import Outputs, run_options
from battlepy.common.errors import BattlePyError, UsageError
from battlepy.entries.bundled import SAMPLE_SPECS
from battlepy.entries.gather import Entries, gather
from battlepy.match.seeds import seed_or_new
from battlepy.match.settings import Settings
from battlepy.report.results_json import tournament_json
from battlepy.seats.options import TOURNAMENT_OUTPUT_LIMIT, AgentOptions
from battlepy.terminal.progress import follow
from battlepy.tournament.tournament import Tournament
from battlepy.tournament.workers import Workers, default_jobs, local_workers

MAX_ENTRIES = 1000


@click.command(cls=Command)
@click.argument("agents", nargs=-1, metavar="[AGENT]...")
@options.games_option(100, "Games in each match.")
@click.option(
    "--gauntlet", metavar="AGENT", help="Play only this agent against each of the others."
)
@options.jobs_option("Matches to play at once.")
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option("--csv", type=options.OutputFile(), help="Write the standings for a spreadsheet.")
@options.unconfined_option
@run_options
def tournament(
    agents: tuple[str, ...],
    games: int,
    gauntlet: str | None,
    jobs: int | None,
    cluster: str | None,
    csv: str | None,
    unconfined: bool,
    seed: int | None,
    outputs: Outputs,
    agent_options: AgentOptions,
) -> None:
    """Play a round robin, and rank the agents.

    An AGENT is a module (mybot), a path (bots/alice.py), a URL, or a folder of entries. With none,
    the bundled samples play.
    """
    in_view = agent_options.debug or outputs.vis
    if cluster and (jobs or in_view):
        raise UsageError(
            "--cluster plays elsewhere, so it cannot go with --jobs, --vis or --debug."
        )
    if in_view and (jobs or 1) > 1:
        raise UsageError("--vis and --debug follow one match at a time. Leave --jobs out.")
    entries = gather(agents or SAMPLE_SPECS, gauntlet)
    _check_size(entries)
    entries.freeze(trust=agent_options.trust and not cluster)
    outputs.refuse_clash(entries.sources.values(), csv)
    must_confine = entries.from_strangers and not unconfined
    agent_options = replace(
        agent_options, output_limit=TOURNAMENT_OUTPUT_LIMIT, must_confine=must_confine
    )
    settings = Settings("tournament", agent_options, games, seed_or_new(seed))
    with outputs.store(settings, seed_given=seed is not None) as store:
        run = Tournament(
            entries, replace(settings, seed=store.settings.seed) if store else settings, store
        )

        def play() -> None:
            with _workers(entries, 1 if in_view else jobs, cluster) as workers:
                _follow(run, workers, outputs)

        play_then_show(
            play,
            lambda: _show(run, outputs.as_json),
            lambda: outputs.write_report(store),
            lambda: _write_csv(run, csv),
            as_json=outputs.as_json,
            advice="The same command goes on from here." if outputs.save else "",
        )


def _write_csv(run: Tournament, path: str | None) -> None:
    if path:
        from battlepy.report.standings_csv import standings_csv

        write_file(path, standings_csv(run.lineup, run.standings()))


def _check_size(entries: Entries) -> None:
    count = len(entries.sources) + len(entries.disqualified)
    if count == 1 and entries.disqualified:
        ((spec, reason),) = entries.disqualified.items()
        raise UsageError(f"a tournament needs two agents or more, and {spec} is none: {reason}")
    if count < 2:
        raise UsageError(
            f"a tournament needs two agents or more, and this has {count}. "
            "Name more agents, or a folder with a .py file or a subfolder for each."
        )
    if count > MAX_ENTRIES:
        raise UsageError(
            f"{count:,} entries are over the limit of {MAX_ENTRIES:,}. Play in groups."
        )


def _workers(
    entries: Entries, jobs: int | None, cluster: str | None
) -> AbstractContextManager[Workers]:
    if cluster:
        from battlepy.tournament.cluster import cluster_workers

        return cluster_workers(cluster)
    count = len(entries.sources)
    most_at_once = max(count * (count - 1) // 2, 1)
    return local_workers(min(jobs or default_jobs(), most_at_once))


def _follow(run: Tournament, workers: Workers, outputs: Outputs) -> None:
    run.admit(workers)
    warn_of_gap(run.confinement_gap)
    if not (planned := len(run.lineup.pairings())):
        raise BattlePyError("fewer than two entries could be loaded, so no match was played.")
    for note in run.notes:
        notify(note)

    def state() -> tuple[float, str]:
        return run.share_done, f"{run.finished:,} of {planned:,} matches"

    with outputs.watcher(run.settings) as watch:
        follow(run.play(workers, watch), state, bar=watch is None, delay=0)


def _show(run: Tournament, as_json: bool) -> None:
    if not run.is_admitted:
        return
    if as_json:
        print_json(tournament_json(run.lineup, run.tallies, run.standings(), run.settings.seed))
    else:
        from battlepy.terminal.tournament_result import tournament_lines

        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 200
        print_lines(tournament_lines(run.lineup, run.tallies, run.standings(), run.settings, width))
