"""`battle --stop-at`: its options, and playing up to the game that they name."""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, fields, replace
from functools import wraps
from itertools import islice
from typing import Any

import click

from battlepy.cli import options
from battlepy.cli.command import notify, print_json, warn_if_unconfined
from battlepy.cli.flags import flag_of
from battlepy.cli.repeating import KNOCKOUT_WORD, find_agents, with_id
from battlepy.cli.streams import stdout_kept_clean
from battlepy.common.errors import UsageError
from battlepy.common.text import counted
from battlepy.entries.freeze import freeze
from battlepy.match.labels import side_labels
from battlepy.match.match import MAX_GAMES, Match, OpenMatch, open_match
from battlepy.match.rounds import KNOCKOUT
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.terminal.progress import follow

_NOT_WITH_A_STOP = (
    *("matches", "until_decided", "margin", "match_games", "jobs", "cluster"),
    *("vis", "save", "report", "profile"),
)


def _parse_place(ctx: click.Context, param: click.Parameter, text: str | None) -> object:
    if text is None:
        return None
    if found := re.fullmatch(r"\s*([0-9]{1,10})\s*(?::\s*([0-9]{1,10})\s*)?", text):
        game, shot = int(found[1]), int(found[2] or 1)
        if 1 <= game <= MAX_GAMES and shot:
            return game, shot
    raise click.BadParameter(f"{text!r} is no place. Give 437 or 437:12, both counted from 1.")


def _parse_repeat(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if text.strip().lower() == KNOCKOUT_WORD:
        return KNOCKOUT
    if not re.fullmatch(r"\s*0*[1-9][0-9]{0,9}\s*", text):
        raise click.BadParameter(f"{text!r} is neither a number from 1 nor `{KNOCKOUT_WORD}`.")
    return int(text) - 1


@dataclass(frozen=True)
class Stopping:
    """The options below, by their names."""

    stop_at: tuple[int, int]
    stop_in: str | None
    entries: Sequence[str]
    unconfined: bool
    ids: tuple[str, str] | None
    as_match: int | None
    as_graded: bool

    def match(
        self, specs: Sequence[str], main: str | None, agents: AgentOptions, games: int, seed: int
    ) -> Match:
        found = find_agents([spec.strip() for spec in specs], self.entries, main)
        named = map(with_id, found, self.ids, strict=True) if self.ids else found
        first, second = (freeze(source, trust=agents.trust) for source in named)
        must_confine = bool(self.entries) and not self.unconfined
        agents = replace(agents, must_confine=must_confine, debugger=True, explain=True)
        given = (first, second), agents, games, seed, self.as_match or 0
        return Match(*given, by_lot=self.as_match is not None, graded=self.as_graded)


def _with_stopping(function: Callable[..., None]) -> Callable[..., None]:
    @wraps(function)
    def command(**given: Any) -> None:
        own = {field.name: given.pop(field.name) for field in fields(Stopping)}
        context = click.get_current_context()
        for name in _NOT_WITH_A_STOP if own["stop_at"] else own:
            if context.get_parameter_source(name) is click.ParameterSource.DEFAULT:
                continue
            if own["stop_at"]:
                raise UsageError(f"--stop-at plays up to one game. Leave {flag_of(name)} out.")
            raise UsageError(f"{flag_of(name)} is for --stop-at. Add that, or leave it out.")
        function(stopping=Stopping(**own) if own["stop_at"] else None, **given)

    return command


stop_options = options.together(
    click.option(
        "--stop-at",
        metavar="GAME[:SHOT]",
        callback=_parse_place,
        help="Play up to this shot of player 1's, and open the debugger in its fireShot.",
    ),
    click.option(
        "--stop-in",
        type=click.Choice(["p1", "p2"], case_sensitive=False),
        show_default="p1",
        help="With --stop-at: the agent to stop in.",
    ),
    # Nobody types these: they are in the commands that we print. See docs/debugging.md.
    click.option("--entries", multiple=True, hidden=True),
    click.option("--unconfined", is_flag=True, hidden=True),
    click.option("--ids", nargs=2, hidden=True),
    click.option("--as-match", callback=_parse_repeat, hidden=True),
    click.option("--as-graded", is_flag=True, hidden=True),
    _with_stopping,
)


def play_to_stop(match: Match, stopping: Stopping, *, as_json: bool, seed_given: bool) -> None:
    from battlepy.report.game_json import game_json
    from battlepy.terminal.debugging import Prompt, Stop, StoppedGame

    stop = Stop(*stopping.stop_at, side=int(stopping.stop_in == "p2"))
    if stop.game > match.games + match.extra_games:
        raise _no_such_game(stop.game, match.games)
    warn_if_unconfined(match.sources, match.options)
    if not seed_given:
        notify(f"A new match, with --seed {match.seed}. For an earlier one, give its seed.")
    with stdout_kept_clean() if as_json else nullcontext():
        prompt = Prompt()
        with open_match(match, CapturedOutput(0)) as opened:
            _play_first(stop.game - 1, opened)
            game = StoppedGame(opened, stop, prompt)
            try:
                record = game.play()
            except StopIteration:
                raise _no_such_game(stop.game, opened.tally.games) from None
    if as_json:
        print_json(game_json(match.options.rules, side_labels(opened.tally), stop.game, record))
    else:
        game.show_end(record)


def _play_first(games: int, opened: OpenMatch) -> None:
    def steps() -> Generator[object]:
        yield from islice(opened.games, games)

    follow(steps(), lambda: (opened.tally.games / games, f"game {opened.tally.games:,}"))


def _no_such_game(game: int, games: int) -> UsageError:
    return UsageError(
        f"there is no game {game:,} to stop at: the match has {counted(games, 'game')}. "
        "Give an earlier one, or more --games."
    )
