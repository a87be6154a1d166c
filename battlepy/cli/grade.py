"""`battlepy grade`."""

import os
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import cache

import click

from battlepy.authoring.grade.likeness import likenesses
from battlepy.authoring.grade.run import BASELINES, GAMES, MATCHES, Grading
from battlepy.authoring.score import GAMES as FLEETS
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
from battlepy.cli.feedback import check_feedback_folder, page_names, write_feedback
from battlepy.cli.running import refuse_clash, require_all_played, run_store
from battlepy.cli.workers import MAX_MATCHES, WorkerChoice, check_match_count, worker_options
from battlepy.common.errors import UsageError
from battlepy.entries.freeze import admit
from battlepy.entries.gather import Entries, gather
from battlepy.entries.main_file import is_code
from battlepy.match.seeds import seed_or_new
from battlepy.match.settings import Settings
from battlepy.report.grade_rows import grades_csv, grades_json
from battlepy.seats.options import TOURNAMENT_OUTPUT_LIMIT, AgentOptions
from battlepy.terminal.grade_result import grade_lines
from battlepy.terminal.progress import follow
from battlepy.tournament.workers import Workers

MAX_ENTRIES, MAX_FLEETS = 5000, 100_000
GUESSABLE_SEED = 10**12


@click.command(cls=Command)
@click.argument("specs", nargs=-1, required=True, metavar="ENTRIES...")
@click.option(
    "--against",
    multiple=True,
    metavar="AGENT",
    show_default="the samples rando_shotdrissian, hunt_target and density",
    help="A baseline that every entry plays. It can be given several times.",
)
@click.option("--csv", type=options.OutputFile(), help="Write one row for each person.")
@click.option(
    "--feedback",
    type=click.Path(file_okay=False, writable=True),
    metavar="FOLDER",
    help="Write one page for each person.",
)
@options.games_option(GAMES, "Games in each match.")
@click.option(
    "--matches",
    type=options.Count(1, MAX_MATCHES),
    default=MATCHES,
    metavar="N",
    help="Separate matches against each baseline. Each has fresh instances.",
)
@click.option(
    "--fleets",
    type=options.Count(1, MAX_FLEETS),
    default=FLEETS,
    metavar="N",
    help="Fleets to sink, for the mean shots.",
)
@worker_options
@click.option(
    "--save",
    type=click.Path(dir_okay=False),
    help="Keep the results in this file. The same command again grades only what is new.",
)
@options.unconfined_option
@options.main_option
@options.seed_option
@options.json_option
@options.memory_option
@options.rule_options
@options.with_agent_options
def grade(
    specs: tuple[str, ...],
    against: tuple[str, ...],
    csv: str | None,
    feedback: str | None,
    games: int,
    matches: int,
    fleets: int,
    jobs: int | None,
    cluster: str | None,
    save: str | None,
    unconfined: bool,
    main: str | None,
    seed: int | None,
    as_json: bool,
    agent_options: AgentOptions,
) -> None:
    """Check and score every entry, and play it against baselines.

    ENTRIES is a folder of entries, or the export from Canvas or Moodle. All fire at the same
    fleets, and no entry meets another.
    """
    choice = WorkerChoice.of(jobs, cluster, in_view=False)
    entries = gather(specs, main=main)
    _check_entries(entries, specs)
    baselines = admit(against or BASELINES, main=main)
    count = len(entries.sources)
    check_match_count(count * len(baselines) * matches, "Give fewer --matches.")
    entries.freeze(trust=False)
    refuse_clash([*entries.sources.values(), *baselines], save, csv, feedback)
    pages = page_names([*entries.sources, *entries.disqualified]) if feedback else {}
    if feedback:
        check_feedback_folder(feedback, specs, pages.values(), [save, csv])
    must_confine = entries.from_strangers and not unconfined
    agent_options = replace(
        agent_options, output_limit=TOURNAMENT_OUTPUT_LIMIT, must_confine=must_confine
    )
    settings = Settings("grading", agent_options, games, seed_or_new(seed))
    with run_store(save, settings, seed_given=seed is not None) as store:
        settings = replace(settings, seed=store.settings.seed)
        if feedback and abs(settings.seed) < GUESSABLE_SEED:
            notify("Note: a student could guess so short a seed. With no --seed, it is secret.")
        run = Grading(entries, baselines, settings, matches, fleets, store)
        alike = cache(lambda: likenesses(grade.source for grade in run.grades if grade.source))
        is_over = False

        def play() -> None:
            nonlocal is_over
            with choice.start(count * len(baselines) * matches) as workers:
                _follow(run, workers, with_feedback=bool(feedback))
            is_over = True

        def show() -> None:
            if is_over and as_json:
                print_json(grades_json(run, alike(), pages))
            elif is_over:
                print_lines(grade_lines(run, alike()))

        def write_csv() -> None:
            if csv:
                write_file(csv, grades_csv(run, alike(), pages))
                notify(f"The grades are in {csv}")

        def write_pages() -> None:
            if feedback:
                write_feedback(run, feedback, pages, entries, main)

        advice = "The same command goes on from here." if save else "With --save, a run can go on."
        play_then_show(play, show, write_pages, write_csv, as_json=as_json, advice=advice)
    require_all_played(run.unplayed, "some grades are incomplete, by no fault of an entry's")


def _check_entries(entries: Entries, specs: Sequence[str]) -> None:
    for spec in map(str.strip, specs):
        # A mistyped folder is nobody's entry.
        if (why := entries.disqualified.get(spec)) and not (is_code(spec) and os.path.isfile(spec)):
            raise UsageError(why)
    count = len(entries.sources) + len(entries.disqualified)
    if not count:
        raise UsageError(
            "there is no entry to grade. Name an export, or a folder with a .py file or a "
            "subfolder for each person."
        )
    if count > MAX_ENTRIES:
        raise UsageError(
            f"{count:,} entries are over the limit of {MAX_ENTRIES:,}. Grade them in groups, "
            "with the same --seed."
        )
    seen: dict[str, str] = {}
    for spec, person in entries.people.items():
        if (first := seen.setdefault(person.number, spec)) != spec:
            raise UsageError(f"{first} and {spec} have the same id. Keep the one that counts.")


def _follow(run: Grading, workers: Workers, *, with_feedback: bool) -> None:
    run.admit(workers)
    warn_of_gap(run.confinement_gap)
    for note in run.notes:
        notify(note)
    entries, matches = len(run.loaded), run.lineup.match_count

    def step(steps: Generator[None], caption: Callable[[], str]) -> None:
        follow(steps, lambda: (run.share_done, caption()), delay=0)

    def examined() -> int:
        return sum(grade.examination is not None for grade in run.grades)

    step(run.examine(workers), lambda: f"{examined():,} of {entries:,} scored; matches follow")
    step(run.play(workers), lambda: f"{run.matches_done:,} of {matches:,} matches")
    if with_feedback:
        step(run.find_practice_games(workers), lambda: "finding games that repeat rare faults")
