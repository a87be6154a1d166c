"""`battlepy replay`."""

import sys
from collections.abc import Sequence
from functools import partial

import click
from rich.console import Console

from battlepy.cli import options
from battlepy.cli.command import Command, notify, print_json, print_lines
from battlepy.cli.saved_games import repetition
from battlepy.common.errors import UsageError
from battlepy.common.shell import command_line
from battlepy.common.text import counted, plain
from battlepy.entries.bundled import SAMPLE_SPECS
from battlepy.game.record import GameRecord
from battlepy.match.labels import label_apart, side_labels
from battlepy.report.game_json import game_json
from battlepy.report.replay_json import games_json, matches_json
from battlepy.store.outcomes import outcomes, saved_game
from battlepy.store.reading import ResultsFile, SavedMatch, open_results
from battlepy.terminal.debugging import Stop
from battlepy.terminal.keyboard import Keyboard
from battlepy.terminal.replay import Place, Stepper, print_game
from battlepy.terminal.replay_lists import game_lines, match_lines
from battlepy.terminal.replay_search import Chosen, defeats
from battlepy.terminal.screen import can_animate


@click.command(cls=Command)
@click.argument("file", type=click.Path(dir_okay=False))
@click.option("--match", type=options.Count(1), metavar="N", help="A match's number in the list.")
@click.option("--game", type=options.Count(1), metavar="N", help="A game of that match, from 1.")
@click.option("--lost", metavar="AGENT", help="The games that this agent lost.")
@click.option("--forfeited", metavar="AGENT", help="The games that this agent forfeited.")
@click.option("--print", "as_text", is_flag=True, help="Print as to a pipe, and do not step.")
@options.json_option
def replay(
    file: str,
    match: int | None,
    game: int | None,
    lost: str | None,
    forfeited: str | None,
    as_text: bool,
    as_json: bool,
) -> None:
    """Step through saved games.

    FILE comes from --save. With no option, its matches are listed. In a pipe, the chosen games are
    listed, or the one --game is printed. An AGENT is its name or its spec, or the start of one.
    """
    if sum(choice is not None for choice in (game, lost, forfeited)) > 1:
        raise UsageError("--game, --lost and --forfeited each choose games. Give one of them.")
    console = Console(file=sys.stdout, highlight=False)
    can_step = not (as_text or as_json) and can_animate(console) and Keyboard().is_attached
    with open_results(file) as results:
        rules = results.settings.options.rules
        again = partial(repetition, results.settings, results.lineups())
        if not (saved := results.matches()):
            raise UsageError(f"{file} holds no match yet. Wait for its run, or start that again.")
        label_apart(match.tally for match in saved)
        if all(choice is None for choice in (match, game, lost, forfeited)):
            current = {match.number for match in results.current_matches()}
            if as_json:
                print_json(matches_json(saved, current))
            else:
                print_lines(_match_list(results.path, saved, current))
            return
        chosen = _choose(results, saved, match, lost, forfeited)
        place = _place(chosen[0][0], game) if game else None
    if as_json and place:
        record = _read(file, place)
        shown = game_json(rules, side_labels(place.match.tally), place.game, record)
        how = again(place.match, _stop(place, record))
        print_json({"match": place.match.number} | shown | how._asdict())
    elif as_json:
        print_json(games_json(chosen))
    elif not any(games for _, games in chosen):
        notify(f"{lost or forfeited} {'lost' if lost else 'forfeited'} none of these games.")
    elif can_step:
        places = [Place(match, game.number) for match, games in chosen for game in games]
        stepper = Stepper(rules, places, partial(_read, file), (game or 1) - 1)
        stepper.run(console)
        place = stepper.place
        print_lines(again(place.match, _stop(place, _read(file, place), stepper.shot)).lines())
    elif place:
        print_game(console, rules, place, record := _read(file, place))
        print_lines(["", *again(place.match, _stop(place, record)).lines()])
    else:
        print_lines(line for match, games in chosen for line in game_lines(match, games))


def _read(file: str, place: Place) -> GameRecord:
    """Opens the file for each game, so that a viewer left open does not hold up a run."""
    with open_results(file) as results:
        return saved_game(results, *place)


def _stop(place: Place, record: GameRecord, shot: tuple[int, int] | None = None) -> Stop:
    """At the shot in view, or the one that failed. Or else in the loser, unless it is a sample."""
    if shot:
        return Stop(place.game, side=shot[0], shot=shot[1])
    loser = int(record.winner == 0)
    if record.forfeit:
        return Stop(place.game, len(record.shots_by(loser)) + 1, loser)
    is_sample = [entrant.spec in SAMPLE_SPECS for entrant in place.match.pairing]
    return Stop(place.game, side=loser if is_sample[0] == is_sample[1] else is_sample.index(False))


def _match_list(path: str, saved: Sequence[SavedMatch], current: set[int]) -> list[str]:
    command = plain(command_line("battlepy", "replay", path))
    return [
        *match_lines(saved, current),
        "",
        f"See a game:          {command} --match {min(current, default=1)} --game 1",
        f"See where one lost:  {command} --lost AGENT (or --forfeited AGENT)",
    ]


def _choose(
    results: ResultsFile,
    saved: Sequence[SavedMatch],
    number: int | None,
    lost: str | None,
    forfeited: str | None,
) -> Chosen:
    if (agent := forfeited if lost is None else lost) is None:
        match = _match(saved, number)
        return [(match, list(outcomes(results, match)))]
    current = {match.number for match in results.current_matches()}
    among = [_match(saved, number)] if number else [m for m in saved if m.number in current]
    return defeats(results, among, agent, forfeits_only=lost is None)


def _match(saved: Sequence[SavedMatch], number: int | None) -> SavedMatch:
    has = f"the file has {counted(len(saved), 'match', 'matches')}"
    if number is None and len(saved) > 1:
        raise UsageError(f"{has}. Add --match N, or leave out --game to list them.")
    if number and number > len(saved):
        raise UsageError(f"there is no match {number}: {has}. Give no option to list them.")
    return saved[(number or 1) - 1]


def _place(match: SavedMatch, game: int) -> Place:
    if game > (games := match.tally.games):
        raise UsageError(
            f"there is no game {game}: match {match.number} has {counted(games, 'game')}."
        )
    return Place(match, game)
