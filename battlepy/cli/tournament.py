"""`battlepy tournament`."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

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
from battlepy.cli.formats import check_plan, format_options, plan_of
from battlepy.cli.repeating import repeat_command
from battlepy.cli.running import Outputs, require_all_played, run_options
from battlepy.cli.workers import WorkerChoice, matches_option, worker_options
from battlepy.common.errors import BattlePyError, UsageError
from battlepy.common.text import counted
from battlepy.entries.bundled import SAMPLE_SPECS
from battlepy.entries.gather import Entries, gather
from battlepy.entries.source import Source
from battlepy.match.seeds import seed_or_new
from battlepy.match.settings import Settings
from battlepy.report.results_json import tournament_json
from battlepy.seats.options import TOURNAMENT_OUTPUT_LIMIT, AgentOptions
from battlepy.terminal.progress import follow
from battlepy.tournament.tournament import Tournament
from battlepy.tournament.workers import Workers

MAX_ENTRIES = 1000


@click.command(cls=Command)
@click.argument("agents", nargs=-1, metavar="[AGENT]...")
@options.games_option(100, "Games in each match.")
@matches_option("Separate matches for each pair, each with fresh instances.")
@format_options
@worker_options
@click.option("--csv", type=options.OutputFile(), help="Write the standings for a spreadsheet.")
@options.unconfined_option
@options.main_option
@run_options
def tournament(
    agents: tuple[str, ...],
    games: int,
    matches: int | None,
    format: str | None,
    gauntlet: tuple[str, ...],
    rounds: int | None,
    finals: int | None,
    jobs: int | None,
    cluster: str | None,
    csv: str | None,
    unconfined: bool,
    main: str | None,
    seed: int | None,
    outputs: Outputs,
    agent_options: AgentOptions,
) -> None:
    """Rank agents by a round robin, gauntlet, Swiss or knockout.

    An AGENT is a module (mybot), a path (bots/alice.py), a URL, or a folder of entries. With none,
    the bundled samples play.
    """
    choice = WorkerChoice.of(jobs, cluster, in_view=agent_options.debug or outputs.vis)
    plan = plan_of(format, bool(gauntlet), matches or 1, rounds, finals)
    entries = gather(agents or SAMPLE_SPECS, gauntlet, main=main)
    _check_size(entries)
    most_matches = check_plan(plan, entries)
    entries.freeze(trust=agent_options.trust and not cluster)
    outputs.refuse_clash(entries.sources.values(), csv)
    must_confine = entries.from_strangers and not unconfined
    agent_options = replace(
        agent_options, output_limit=TOURNAMENT_OUTPUT_LIMIT, must_confine=must_confine
    )
    settings = Settings("tournament", agent_options, games, seed_or_new(seed))
    with outputs.store(settings, seed_given=seed is not None) as store:
        settings = replace(settings, seed=store.settings.seed) if store else settings
        run = Tournament(entries, settings, plan, store)

        def play() -> None:
            with choice.start(most_matches) as workers:
                _follow(run, workers, outputs)

        play_then_show(
            play,
            lambda: _show(run, outputs.as_json),
            lambda: outputs.write_report(store),
            lambda: _write_csv(run, csv),
            as_json=outputs.as_json,
            advice="The same command goes on from here." if outputs.save else "",
        )
    unplayed = run.schedule.unplayed_lines()
    spoilt = counted(len(unplayed), "match", "matches")
    require_all_played(unplayed, f"{spoilt} stayed unplayed, by no fault of an agent's")


def _write_csv(run: Tournament, path: str | None) -> None:
    if path:
        from battlepy.report.standings_csv import standings_csv

        write_file(path, standings_csv(run.lineup, run.standings(), run.bracket()))


def _check_size(entries: Entries) -> None:
    count = len(entries.sources) + len(entries.disqualified)
    if count == 1 and entries.disqualified:
        ((spec, reason),) = entries.disqualified.items()
        raise UsageError(f"nothing can play, since {spec} is refused: {reason}")
    if count < 2:
        raise UsageError(
            f"a tournament needs two agents or more, and this has {count}. "
            "Name more agents, or a folder with a .py file or a subfolder for each."
        )
    if count > MAX_ENTRIES:
        raise UsageError(
            f"{count:,} entries are over the limit of {MAX_ENTRIES:,}. Play in groups."
        )


def _follow(run: Tournament, workers: Workers, outputs: Outputs) -> None:
    run.admit(workers)
    warn_of_gap(run.confinement_gap)
    if not (planned := run.lineup.match_count):
        few = "only --gauntlet agents" if len(run.lineup.entrants) > 1 else "fewer than two entries"
        raise BattlePyError(f"{few} could be loaded, so no match was played.")
    for note in run.notes:
        notify(note)
    run.seed_bracket(lambda sources: _seeded(sources, run.settings, workers))

    def state() -> tuple[float, str]:
        return run.share_done, f"{len(run.schedule.tallies):,} of {planned:,} matches"

    with outputs.watcher(run.settings) as watch:
        follow(run.play(workers, watch), state, bar=watch is None, delay=0)


def _seeded(sources: Sequence[Source], settings: Settings, workers: Workers) -> list[str]:
    from battlepy.authoring.seeding import Seeding

    seeding = Seeding(sources, settings)
    show_bar = not settings.options.debug
    follow(seeding.play(workers), lambda: (seeding.share_done, "seeding"), bar=show_bar, delay=0)
    return seeding.order()


def _show(run: Tournament, as_json: bool) -> None:
    if not run.is_admitted:
        return
    if as_json:
        print_json(tournament_json(run))
    else:
        from battlepy.terminal.tournament_result import tournament_lines

        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 200
        again = partial(repeat_command, run.settings, origin=run.lineup.origin)
        print_lines(tournament_lines(run, width, again))
