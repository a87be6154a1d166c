"""`battlepy battle`."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from math import ceil

import click

from battlepy.cli import options
from battlepy.cli.command import (
    Command,
    notify,
    play_then_show,
    print_json,
    print_lines,
    warn_if_unconfined,
)
from battlepy.cli.flags import unusual_flags
from battlepy.cli.repeating import repeat_command
from battlepy.cli.running import Outputs, run_options
from battlepy.cli.stopping import Stopping, play_to_stop, stop_options
from battlepy.cli.workers import WorkerChoice, check_match_count, matches_option, worker_options
from battlepy.common.errors import UsageError
from battlepy.common.shell import command_line
from battlepy.common.text import counted, plain
from battlepy.entries.freeze import admit
from battlepy.match.labels import side_labels
from battlepy.match.match import MAX_GAMES
from battlepy.match.seeds import seed_or_new
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally
from battlepy.report.results_json import battle_json
from battlepy.seats.options import TOURNAMENT_OUTPUT_LIMIT, AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.stats.sequential import DEFAULT_MARGIN, fewest_matches
from battlepy.terminal.battle_result import battle_lines
from battlepy.terminal.progress import follow
from battlepy.tournament.battle import Battle

GAMES, MATCH_GAMES = 1000, 100
MOST_GAMES_TO_DECIDE, MOST_MATCHES_TO_DECIDE = 10_000, 100
"""At the default margin. A narrower one needs more matches, in proportion."""
MATCHES_FOR_AN_INTERVAL = 10


@click.command(cls=Command, naming="Name the agents with --p1 and --p2.")
@click.option(
    "--p1", default="samples.random_player", metavar="AGENT", help="Fires first in odd games."
)
@click.option("--p2", default="samples.rando_shotdrissian", metavar="AGENT", help="Its opponent.")
@options.games_option(
    None,
    "Games in a match. With --until-decided: the most to play in all.",
    f"{GAMES}; {MOST_GAMES_TO_DECIDE} with --until-decided",
)
@matches_option("Separate matches, each with fresh instances. Their spread gives the interval.")
@click.option(
    "--until-decided", is_flag=True, help="Play matches until it is clear who is better, if any."
)
@click.option(
    "--margin",
    type=options.Number(0.1, 45),
    metavar="POINTS",
    show_default=f"{100 * DEFAULT_MARGIN:g}",
    help="With --until-decided: how far from 50% a win rate must be to matter.",
)
@click.option(
    "--match-games",
    type=options.Count(1, MAX_GAMES),
    metavar="N",
    show_default=str(MATCH_GAMES),
    help="With --until-decided: games in each match.",
)
@worker_options
@options.main_option
@options.profile_option
@stop_options
@run_options
def battle(
    p1: str,
    p2: str,
    games: int | None,
    matches: int | None,
    until_decided: bool,
    margin: float | None,
    match_games: int | None,
    jobs: int | None,
    cluster: str | None,
    main: str | None,
    seed: int | None,
    stopping: Stopping | None,
    outputs: Outputs,
    agent_options: AgentOptions,
) -> None:
    """Play one match between two agents, or several.

    An AGENT is a module (mybot), a path (bots/alice.py) or a URL. Text after a space is passed to
    it as its argstring.
    """
    if stopping:
        games = games or max(GAMES, stopping.stop_at[0])
        match = stopping.match([p1, p2], main, agent_options, games, seed_or_new(seed))
        play_to_stop(match, stopping, as_json=outputs.as_json, seed_given=seed is not None)
        return
    if agent_options.profile and outputs.save:
        raise UsageError("--profile loosens the clock, so its games cannot be kept with --save.")
    if outputs.vis or outputs.save or outputs.report:
        agent_options = replace(agent_options, explain=True)
    workers = WorkerChoice.of(jobs, cluster, in_view=agent_options.debug or outputs.vis)
    if until_decided:
        if matches:
            raise UsageError("--until-decided counts its own matches. Cap it with --games instead.")
        margin = margin / 100 if margin else DEFAULT_MARGIN
        match_games = match_games or MATCH_GAMES
        matches, games = _most_matches(games, match_games, margin), match_games
    elif margin or match_games:
        flag = "--margin" if margin else "--match-games"
        raise UsageError(f"{flag} is for --until-decided. Add that, or leave {flag} out.")
    if (repeats := matches or 1) > 1:
        agent_options = replace(agent_options, output_limit=TOURNAMENT_OUTPUT_LIMIT)
    settings = Settings("battle", agent_options, games or GAMES, seed_or_new(seed), margin)
    first, second = admit([p1, p2], trust=agent_options.trust and not cluster, main=main)
    sources = first, second
    outputs.refuse_clash(sources)
    warn_if_unconfined(sources, agent_options)
    with outputs.store(settings, seed_given=seed is not None) as store:
        settings = replace(settings, seed=store.settings.seed) if store else settings
        run = Battle(sources, settings, repeats, store, main)
        play_then_show(
            lambda: _play(run, workers, outputs),
            lambda: _show(run, outputs.as_json),
            lambda: outputs.write_report(store),
            as_json=outputs.as_json,
            advice="The same command goes on from here." if outputs.save and repeats > 1 else "",
        )


def _most_matches(games: int | None, match_games: int, margin: float) -> int:
    if games is None:
        usual = max(MOST_GAMES_TO_DECIDE // match_games, MOST_MATCHES_TO_DECIDE)
        return max(usual, ceil(round(usual * DEFAULT_MARGIN / margin, 6)))
    if games < (least := fewest_matches() * match_games):
        raise UsageError(
            f"--games {games} is too few to decide: even a shutout takes {fewest_matches()} "
            f"matches of {counted(match_games, 'game')}. Give --games {least} or more, or fewer "
            "--match-games."
        )
    check_match_count(games // match_games, "Give fewer --games, or more --match-games.")
    return games // match_games


def _play(run: Battle, workers: WorkerChoice, outputs: Outputs) -> None:
    for note in run.notes:
        notify(note)
    if run.was_saved:
        held = (
            "this match already, so it was" if run.repeats == 1 else "these matches, so they were"
        )
        notify(f"{outputs.save} holds {held} not played again.")
    elif run.repeats == 1 and not workers.cluster:
        _follow_games(run, outputs)
    else:
        _follow_matches(run, workers, outputs)


def _follow_games(run: Battle, outputs: Outputs) -> None:
    output = CapturedOutput(run.settings.options.output_limit)

    def label(side: int) -> str:
        return side_labels(run.tallies[0])[side] if run.tallies else run.specs[side]

    def state() -> tuple[float, str]:
        return run.tallies[0].games / run.settings.games, _score(run.tallies)

    with outputs.watcher(run.settings) as watch:
        follow(run.stream(output, watch), state, lambda: output.take(label), bar=watch is None)


def _follow_matches(run: Battle, choice: WorkerChoice, outputs: Outputs) -> None:
    printed: list[str] = []
    saved = len(run.tallies)

    def steps(played: Generator[Tally | None]) -> Generator[None]:
        yield
        for tally in played:
            if tally:
                for label, side in zip(side_labels(tally), tally.sides, strict=True):
                    printed.extend(plain(f"[{label}] {line}") for line in side.output.splitlines())
            yield

    def take_printed() -> list[str]:
        lines, printed[:] = printed.copy(), []
        return lines

    def state() -> tuple[float, str]:
        done, most = len(run.tallies), "at most " * bool(run.settings.margin)
        caption = f"{done:,} of {most}{run.repeats:,} matches"
        share = (run.matches_done - saved) / (run.repeats - saved)
        return share, f"{caption}, {_score(run.tallies)}" if done else caption

    with choice.start(run.repeats - saved) as workers, outputs.watcher(run.settings) as watch:
        follow(steps(run.play(workers, watch)), state, take_printed, bar=watch is None, delay=0)


def _score(tallies: list[Tally]) -> str:
    first, second = side_labels(tallies[0])
    wins = (f"{sum(tally.sides[side].wins for tally in tallies):,}" for side in (0, 1))
    return f"{first} {' : '.join(wins)} {second}"


def _show(run: Battle, as_json: bool) -> None:
    if not (series := run.series):
        return
    command = _interval_command(run) if series.win_rate(0).low is None else None
    if as_json:
        print_json(battle_json(series, run.settings.seed, command, list_matches=run.repeats > 1))
    else:
        lineup = run.lineup
        again = partial(repeat_command, run.settings, lineup.pairings()[0], lineup.origin)
        print_lines(battle_lines(series, run.settings, command, again))


def _interval_command(run: Battle) -> str:
    agents = "--p1", run.specs[0], "--p2", run.specs[1]
    sizes = "--games", run.settings.games, "--matches", max(MATCHES_FOR_AN_INTERVAL, run.repeats)
    rest = unusual_flags(replace(run.settings.options, debug=False))
    return command_line("battlepy", "battle", *agents, *sizes, *rest)
