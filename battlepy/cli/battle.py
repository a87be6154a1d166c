"""`battlepy battle`."""

from dataclasses import replace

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
from battlepy.cli.running import Outputs, run_options
from battlepy.common.errors import UsageError
from battlepy.entries.freeze import admit
from battlepy.match.labels import side_labels
from battlepy.match.seeds import seed_or_new
from battlepy.match.settings import Settings
from battlepy.report.results_json import match_json
from battlepy.seats.options import AgentOptions
from battlepy.stats.sequential import DEFAULT_MARGIN
from battlepy.terminal.battle_result import battle_lines
from battlepy.terminal.progress import follow
from battlepy.tournament.battle import Battle

GAMES, MOST_GAMES_TO_DECIDE = 1000, 10_000


@click.command(cls=Command)
@click.option(
    "--p1", default="samples.random_player", metavar="AGENT", help="Fires first in odd games."
)
@click.option("--p2", default="samples.rando_shotdrissian", metavar="AGENT", help="Its opponent.")
@options.games_option(
    None, "Games to play.", f"{GAMES}; at most {MOST_GAMES_TO_DECIDE} with --until-decided"
)
@click.option("--until-decided", is_flag=True, help="Stop once it is clear who is better, if any.")
@click.option(
    "--margin",
    type=options.Number(0.1, 45),
    metavar="POINTS",
    show_default=f"{100 * DEFAULT_MARGIN:g}",
    help="With --until-decided: how far from 50% a win rate must be to matter.",
)
@run_options
def battle(
    p1: str,
    p2: str,
    games: int | None,
    until_decided: bool,
    margin: float | None,
    seed: int | None,
    outputs: Outputs,
    agent_options: AgentOptions,
) -> None:
    """Play one match between two agents.

    An AGENT is a module (mybot), a path (bots/alice.py) or a URL. Text after a space is passed to
    it as its argstring.
    """
    if margin and not until_decided:
        raise UsageError("--margin is for --until-decided. Add that, or leave --margin out.")
    settings = Settings(
        "battle",
        agent_options,
        games or (MOST_GAMES_TO_DECIDE if until_decided else GAMES),
        seed_or_new(seed),
        (margin / 100 if margin else DEFAULT_MARGIN) if until_decided else None,
    )
    first, second = admit([p1, p2], trust=agent_options.trust)
    sources = first, second
    outputs.refuse_clash(sources)
    warn_if_unconfined(sources, agent_options)
    with outputs.store(settings, seed_given=seed is not None) as store:
        run = Battle(
            sources, replace(settings, seed=store.settings.seed) if store else settings, store
        )
        play_then_show(
            lambda: _follow(run, outputs),
            lambda: _show(run, outputs.as_json),
            lambda: outputs.write_report(store),
            as_json=outputs.as_json,
        )


def _follow(run: Battle, outputs: Outputs) -> None:
    def label(side: int) -> str:
        return side_labels(run.tally)[side] if run.tally else run.specs[side]

    def state() -> tuple[float, str]:
        assert run.tally
        first, second = (side.wins for side in run.tally.sides)
        return run.tally.games / run.settings.games, f"{label(0)} {first:,} : {second:,} {label(1)}"

    for note in run.notes:
        notify(note)
    with outputs.watcher(run.settings) as watch:
        follow(run.play(watch), state, lambda: run.output.take(label), bar=watch is None)
    if run.was_saved:
        notify(f"{outputs.save} holds this match already, so it was not played again.")


def _show(run: Battle, as_json: bool) -> None:
    if run.tally and as_json:
        print_json(match_json(run.tally, run.settings.seed))
    elif run.tally:
        print_lines(battle_lines(run.tally, run.settings))
