"""`battlepy tournament`."""

import os
import shutil
import sys
from contextlib import AbstractContextManager, closing
from dataclasses import replace

import click

from battlepy.agents.bundled import SAMPLE_SPECS
from battlepy.agents.entries import Entries, gather
from battlepy.cli import options
from battlepy.cli.command import (
    Command,
    notify,
    print_json,
    print_lines,
    stdout_kept_clean,
    warn_of_gap,
    write_file,
)
from battlepy.cli.running import Outputs, run_options
from battlepy.contest.match import new_seed
from battlepy.contest.run import Settings
from battlepy.contest.tournament import Tournament
from battlepy.contest.workers import Workers, local_workers
from battlepy.game.errors import UsageError
from battlepy.seats.terms import TOURNAMENT_OUTPUT_LIMIT, Terms
from battlepy.views.progress import Progress
from battlepy.views.results_json import tournament_json
from battlepy.views.wording import counted

MAX_ENTRIES = 1000
MAX_JOBS = 1024


@click.command(cls=Command)
@click.argument("agents", nargs=-1, metavar="[AGENT]...")
@options.games_option(100, "Games in each match.")
@click.option(
    "--gauntlet", metavar="AGENT", help="Play only this agent against each of the others."
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    show_default="the cores available",
    help="Matches to play at once.",
)
@click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option("--csv", type=options.OutputFile(), help="Write the standings for a spreadsheet.")
@click.option(
    "--unconfined", is_flag=True, help="Run a folder of entries even where it cannot be confined."
)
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
    terms: Terms,
) -> None:
    """Play a round robin, and rank the agents.

    An AGENT is a module (mybot), a path (bots/alice.py), a URL, or a folder of entries. With none,
    the bundled samples play.
    """
    outputs.refuse_clash(csv)
    in_view = terms.debug or outputs.vis
    if cluster and (jobs or in_view):
        raise UsageError(
            "--cluster plays elsewhere, so it cannot go with --jobs, --vis or --debug."
        )
    entries = gather(agents or SAMPLE_SPECS, gauntlet)
    _check_size(entries)
    must_confine = entries.from_strangers and not unconfined
    terms = replace(terms, output_limit=TOURNAMENT_OUTPUT_LIMIT, must_confine=must_confine)
    settings = Settings("tournament", terms, games, new_seed() if seed is None else seed)
    with outputs.store(settings, seed_given=seed is not None) as store:
        run = Tournament(entries, store.settings if store else settings, store)
        try:
            with (
                stdout_kept_clean(wanted=outputs.as_json),
                _workers(entries, 1 if in_view else jobs, cluster) as workers,
            ):
                _follow(run, workers, outputs)
        except KeyboardInterrupt:
            notify("Interrupted." + " The same command goes on from here." * bool(outputs.save))
            raise
        finally:
            _show(run, outputs.as_json)
        if csv:
            from battlepy.views.standings_csv import standings_csv

            write_file(csv, standings_csv(run.standings()))


def _check_size(entries: Entries) -> None:
    count = len(entries.sources) + len(entries.disqualified)
    if count < 2:
        reasons = "".join(f" {reason}" for reason in entries.disqualified.values())
        raise UsageError(
            f"a tournament needs two agents or more, and this has {count}.{reasons} "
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
        from battlepy.contest.cluster import cluster_workers

        return cluster_workers(cluster)
    count = len(entries.sources)
    most_at_once = max(count * (count - 1) // 2, 1)
    return local_workers(min(jobs or os.process_cpu_count() or 1, most_at_once))


def _follow(run: Tournament, workers: Workers, outputs: Outputs) -> None:
    run.admit(workers)
    warn_of_gap(run.confinement_gap)
    planned = len(run.lineup.pairings())
    if run.finished:
        notify(f"Already saved: {run.finished:,} of {counted(planned, 'match', 'matches')}.")
    with (
        outputs.watcher(run.settings) as watch,
        closing(Progress(wanted=watch is None, delay=0)) as progress,
    ):

        def state() -> tuple[float, str]:
            return run.share_done, f"{run.finished:,} of {planned:,} matches"

        progress.show(state)
        for _ in run.play(workers, watch):
            progress.show(state)


def _show(run: Tournament, as_json: bool) -> None:
    if not run.is_admitted:
        return
    if as_json:
        print_json(tournament_json(run.lineup, run.tallies, run.standings(), run.settings.seed))
    else:
        from battlepy.views.tournament_result import tournament_lines

        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 200
        print_lines(tournament_lines(run.lineup, run.tallies, run.standings(), run.settings, width))
