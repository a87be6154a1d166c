"""`battlepy replay`."""

import sys
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import PurePath
from shlex import quote
from unicodedata import normalize

import click
from rich.console import Console

from battlepy.cli.command import Command, notify, print_lines
from battlepy.contest.store.digest import Outcome, outcomes, saved_game
from battlepy.contest.store.reading import ResultsFile, SavedMatch, open_results
from battlepy.game.errors import UsageError
from battlepy.game.record import SIDES, GameRecord
from battlepy.game.text import plain
from battlepy.views.live_keys import Keyboard
from battlepy.views.live_screen import can_animate
from battlepy.views.replay import Place, Stepper, print_game
from battlepy.views.replay_lists import game_lines, match_lines
from battlepy.views.wording import counted, side_labels

type Chosen = Iterator[tuple[SavedMatch, list[Outcome]]]


@click.command(cls=Command)
@click.argument("file", type=click.Path(dir_okay=False))
@click.option("--match", type=click.IntRange(1), metavar="N", help="A match's number in the list.")
@click.option("--game", type=click.IntRange(1), metavar="N", help="A game of that match, from 1.")
@click.option("--lost", metavar="AGENT", help="The games that this agent lost.")
@click.option("--forfeited", metavar="AGENT", help="The games that this agent forfeited.")
@click.option("--print", "as_text", is_flag=True, help="Print as to a pipe, and do not step.")
def replay(
    file: str,
    match: int | None,
    game: int | None,
    lost: str | None,
    forfeited: str | None,
    as_text: bool,
) -> None:
    """Step through saved games.

    FILE comes from --save. With no option, its matches are listed. In a pipe, the chosen games are
    listed, or the one --game is printed. An AGENT is its name, or its spec as it was given.
    """
    if sum(choice is not None for choice in (game, lost, forfeited)) > 1:
        raise UsageError("--game, --lost and --forfeited each choose games. Give one of them.")
    console = Console(file=sys.stdout, highlight=False)
    can_step = not as_text and can_animate(console) and Keyboard().is_attached
    agent = forfeited if lost is None else lost
    with open_results(file) as results:
        rules = results.settings.terms.rules
        if not (saved := results.matches()):
            raise UsageError(f"{file} holds no match yet. Run the command that made it again.")
        if agent is not None:
            among = [_match(saved, match)] if match else results.current_matches()
            chosen = _defeats(results, among, agent, forfeits_only=lost is None)
            if not (places := _offer(chosen, listed=not can_step)):
                notify(f"{agent} {'forfeited' if lost is None else 'lost'} none of these games.")
        elif game:
            place = _place(_match(saved, match), game)
            if not can_step:
                print_game(console, rules, place, saved_game(results, *place))
            places = _every_game(place.match) if can_step else []
        elif match:
            one = _match(saved, match)
            places = _offer(iter([(one, list(outcomes(results, one)))]), listed=not can_step)
        else:
            _list_matches(results, saved)
            return
    if can_step and places:
        Stepper(rules, places, lambda place: _read(file, place), (game or 1) - 1).run(console)


def _read(file: str, place: Place) -> GameRecord:
    """Opens the file for each game, so that a viewer left open does not hold up a run."""
    with open_results(file) as results:
        return saved_game(results, *place)


def _list_matches(results: ResultsFile, saved: Sequence[SavedMatch]) -> None:
    current = {match.number for match in results.current_matches()}
    command = f"battlepy replay {plain(quote(results.path))}"
    advice = [
        f"See a game:          {command} --match {min(current, default=1)} --game 1",
        f"See where one lost:  {command} --lost AGENT (or --forfeited AGENT)",
    ]
    print_lines([*match_lines(saved, current), "", *advice])


def _offer(chosen: Chosen, *, listed: bool) -> list[Place]:
    places = []
    for match, games in chosen:
        if listed and games:
            print_lines(game_lines(match, games))
        places += [Place(match, game.number) for game in games]
    return places


def _every_game(match: SavedMatch) -> list[Place]:
    return [Place(match, number) for number in range(1, match.tally.games + 1)]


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


def _defeats(
    results: ResultsFile, matches: Sequence[SavedMatch], agent: str, *, forfeits_only: bool
) -> Chosen:
    for match, losers in _sides_of(agent, matches):
        games = (game for game in outcomes(results, match) if game.forfeit or not forfeits_only)
        yield match, [g for g in games if g.winner is not None and 1 - g.winner in losers]


def _sides_of(agent: str, matches: Sequence[SavedMatch]) -> list[tuple[SavedMatch, list[int]]]:
    """An exact spec comes first, so that no agent can answer to another's by its name."""
    seats = [(match, side) for match in matches for side in SIDES]
    found = [(match, side) for match, side in seats if match.tally.agents[side] == agent]
    found = found or [seat for seat in seats if _as_typed(agent) in _aliases(*seat)]
    specs = sorted({match.tally.agents[side] for match, side in found})
    if len(specs) > 1:
        raise UsageError(f"{agent!r} could be {' or '.join(specs)}. Give one of those.")
    if not specs:
        known = {match.tally.agents[side] for match, side in seats}
        likely = ", ".join(get_close_matches(agent, known, n=5, cutoff=0))
        raise UsageError(f"no agent {agent!r} played there. Those closest to it: {likely}.")
    sides: dict[int, list[int]] = {}
    for match, side in found:
        sides.setdefault(match.number, []).append(side)
    return [(match, sides[match.number]) for match in matches if match.number in sides]


def _aliases(match: SavedMatch, side: int) -> set[str]:
    played = match.tally.sides[side]
    file = PurePath(played.agent).name
    module = file.removesuffix(".py").rpartition(".")[2]
    label = side_labels(match.tally)[side]
    return set(map(_as_typed, (played.agent, played.name, label, file, module, f"{module}.py")))


def _as_typed(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split()).removeprefix("./").rstrip("/")
