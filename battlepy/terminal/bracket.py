"""A knockout's results in a terminal."""

from collections.abc import Iterator, Mapping

import click

from battlepy.common.text import counted, plain
from battlepy.tournament.formats.knockout import Bracket, BracketMatch


def bracket_lines(bracket: Bracket, labels: Mapping[str, str], games: int) -> Iterator[str]:
    """`labels` is by id, and `games` is the usual length of a match."""
    names = {agent: f"{plain(labels[agent])} ({seed})" for agent, seed in bracket.seeds.items()}
    for number, round in enumerate(bracket.rounds):
        known = [match for match in round.matches if number == 0 or all(match.agents)]
        if known:
            yield click.style(round.name, bold=True)
            yield from (*(f"  {_sentence(match, names, games)}" for match in known), "")
    if bracket.winner:
        winner = click.style(plain(labels[bracket.winner]), bold=True)
        yield f"{winner} wins the final. The numbers in brackets are the seeding."


def _sentence(match: BracketMatch, names: Mapping[str, str], games: int) -> str:
    first, *others = sorted(filter(None, match.agents), key=lambda agent: agent != match.winner)
    if not others:
        return f"{names[first]} has a bye"
    (second,) = others
    if not match.tally:
        return f"{names[first]} has yet to play {names[second]}"
    extra = match.tally.games - games
    after = f", after {counted(extra, 'extra game')}" if extra else ""
    score = f"{match.wins(first):,} : {match.wins(second):,}"
    return f"{names[first]} beats {names[second]}{' by lot at' * match.by_lot} {score}{after}"
