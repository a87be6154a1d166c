"""A tournament's result in a terminal."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import click

from battlepy.common.text import counted, plain
from battlepy.match.rounds import Format
from battlepy.match.tally import Cause, Tally
from battlepy.stats.intervals import Mean
from battlepy.terminal.bracket import bracket_lines
from battlepy.terminal.wording import (
    cause_lines,
    file_lines,
    hint_lines,
    mixed_contest_lines,
    table_lines,
)
from battlepy.tournament.standings import RANKED_BY, Standing
from battlepy.tournament.tournament import Tournament

MAX_CAUSES_SHOWN = 3
_NARROWEST_COLUMN = 3
_CLOSE, _WEAKER = "~", "!"


def tournament_lines(
    run: Tournament, width: int, repeat_command: Callable[..., str]
) -> Iterator[str]:
    """The details come first, so that the standings are what stays on the screen.

    `repeat_command` takes a pairing, and the keywords `game`, `side` and `repeat`.
    """
    lineup, settings, tallies, standings = run.lineup, run.settings, run.tallies, run.standings()
    if files := list(file_lines(lineup.entrants)):
        yield from (*files, "")
    for agent, reason in lineup.disqualified.items():
        yield click.style(f"{plain(agent)} is disqualified:", fg="red")
        yield from (f"  {plain(reason)}", "")
    yield from _trouble_lines(run, standings, repeat_command)
    if tallies and lineup.format is not Format.KNOCKOUT:
        ranked = [t for (*_, repeat), t in run.schedule.tallies.items() if lineup.is_ranked(repeat)]
        yield from _crosstable_lines(ranked, standings, width)
        yield from _standings_lines(standings)
        if lineup.format is not Format.ROUND_ROBIN:
            yield RANKED_BY[lineup.format]
        if lineup.rounds_of(Format.KNOCKOUT):
            yield ""
    labels = {standing.agent: standing.label for standing in standings}
    yield from bracket_lines(run.bracket(), labels, settings.games)
    yield from mixed_contest_lines((s.agent for s in standings), settings.options.rules)
    if any(side.output for tally in tallies for side in tally.sides):
        yield "What agents printed is kept with the results: --json shows it."
    if not (planned := lineup.match_count):
        return
    part = f"{len(tallies):,} of " if len(tallies) < planned else ""
    yield (
        f"{part}{counted(planned, 'match', 'matches')} of {counted(settings.games, 'game')}. "
        f"Play them again with --seed {settings.seed}"
    )


def _numbered(standing: Standing, number: int, count: int) -> str:
    return f"{number:>{len(str(count))}}  {standing.label}"


def _standings_lines(standings: Sequence[Standing]) -> Iterator[str]:
    has_changes = any(standing.is_new or standing.previous_rank for standing in standings)
    has_byes = any(standing.byes for standing in standings)
    points = *["Change"] * has_changes, "Points", *["Byes"] * has_byes
    rows = [("Standings", *points, "W-D-L", "Games won", "Elo", "95% interval", "")]
    rows += [
        (
            _numbered(standing, standing.rank, len(standings)),
            *[_change(standing)] * has_changes,
            f"{standing.points:g}",
            *[str(standing.byes or "")] * has_byes,
            f"{standing.match_wins}-{standing.match_draws}-{standing.match_losses}",
            f"{standing.game_wins:,}",
            f"{standing.elo.value:+z.0f}",
            _interval(standing.elo),
            _CLOSE * standing.close_to_next + _WEAKER * standing.weaker_than_next,
        )
        for standing in standings
    ]
    yield from table_lines(rows)
    yield ""
    if any(standing.close_to_next for standing in standings):
        yield f"{_CLOSE} cannot be told apart from the next one down. More --matches may settle it."
    if any(standing.games and standing.elo.low is None for standing in standings):
        yield "- has no interval: its matches are too few to tell their spread. Add --matches 5."
    if any(standing.weaker_than_next for standing in standings):
        yield f"{_WEAKER} ranks higher than the next one down, but is clearly weaker by Elo."


def _change(standing: Standing) -> str:
    if standing.is_new:
        return "new"
    return f"{standing.rank_change:+}" if standing.rank_change else "="


def _interval(elo: Mean) -> str:
    return "-" if elo.low is None else f"{elo.low:+z.0f} to {elo.high:+z.0f}"


def _crosstable_lines(
    tallies: Sequence[Tally], standings: Sequence[Standing], width: int
) -> Iterator[str]:
    too_wide = "The crosstable is wider than the terminal. --report FILE shows it.", ""
    if _NARROWEST_COLUMN * len(standings) > width:
        yield from too_wide
        return
    wins: Counter[tuple[str, str]] = Counter()
    for tally in tallies:
        wins[tally.agents] += tally.sides[0].wins
        wins[tally.agents[::-1]] += tally.sides[1].wins
    rows = [["Games won against", *(str(number) for number in range(1, len(standings) + 1))]]
    rows += [
        [
            _numbered(standing, number, len(standings)),
            *(str(wins.get((standing.agent, other.agent), "-")) for other in standings),
        ]
        for number, standing in enumerate(standings, 1)
    ]
    lines = list(table_lines(rows))
    yield from (*lines, "") if len(click.unstyle(lines[0])) <= width else too_wide


def _trouble_lines(
    run: Tournament, standings: Sequence[Standing], repeat_command: Callable[..., str]
) -> Iterator[str]:
    label = {standing.agent: standing.label for standing in standings}
    causes: dict[str, dict[object, tuple[Cause, str, str]]] = {agent: {} for agent in label}
    entrants = {entrant.agent: entrant for entrant in run.lineup.entrants}
    hints: dict[str, list[str]] = {}
    for (*_, repeat), tally in sorted(run.schedule.tallies.items()):
        for number, side in enumerate(tally.sides):
            hints[side.agent], known = side.hints, causes[side.agent]
            for key, cause in side.causes.items():
                if key not in known:
                    game, rival = cause.first_game, plain(label[tally.agents[1 - number]])
                    pairing = tuple(entrants[agent] for agent in tally.agents)
                    command = repeat_command(pairing, game=game, side=number, repeat=repeat)
                    known[key] = replace(cause, count=0), f"in game {game} against {rival}", command
                known[key][0].count += cause.count
    for standing in standings:
        found = list(causes[standing.agent].values())
        for cause, where, command in found[:MAX_CAUSES_SHOWN]:
            yield from (*cause_lines(standing.label, cause, where, command), "")
        if more := len(found[MAX_CAUSES_SHOWN:]):
            totals = ", ".join(f"{n:,} {reason}" for reason, n in standing.forfeits.most_common())
            others = counted(more, "more cause")
            yield from (f"{plain(standing.label)} has {others} (forfeits: {totals or 0}).", "")
        for line in hint_lines(standing.label, hints.get(standing.agent, ())):
            yield from (line, "")
