"""A knockout: its rounds, and its bracket as far as it has been played."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from battlepy.match.lineup import Lineup, MatchKey
from battlepy.match.rounds import KNOCKOUT, Format, Pair, Round
from battlepy.match.tally import Tally
from battlepy.tournament.formats.interface import Results, by_lot

_LAST_ROUNDS = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


class Knockout(NamedTuple):
    seeding: Sequence[str]
    """Best first. Only the first round needs it."""
    seed: int

    def next_round(self, played: Sequence[Round], results: Results) -> Round | None:
        if not played:
            seeding: list[str | None] = [*self.seeding, *[None] * len(self.seeding)]
            slots = batched(_bracket_order(len(self.seeding)), 2, strict=True)
            return Round(Format.KNOCKOUT, tuple((self.seeding[a], seeding[b]) for a, b in slots))
        if len(played[-1].pairs) == 1:
            return None
        through = [_winner(pair, results, self.seed) or "" for pair in played[-1].pairs]
        return Round(Format.KNOCKOUT, tuple(zip(through[::2], through[1::2], strict=True)))


class BracketMatch(NamedTuple):
    agents: tuple[str | None, str | None]
    """The upper and the lower. `None` is a bye in the first round, and later not yet known."""
    tally: Tally | None
    winner: str | None

    @property
    def by_lot(self) -> bool:
        return self.tally is not None and self.tally.leader is None

    def wins(self, agent: str | None) -> int | None:
        sides = self.tally.sides if self.tally else ()
        return next((side.wins for side in sides if side.agent == agent), None)


class BracketRound(NamedTuple):
    name: str
    matches: list[BracketMatch]


class Bracket:
    """It has no rounds if the lineup has no knockout, or that has not begun."""

    def __init__(self, lineup: Lineup, results: Results, seed: int) -> None:
        self.rounds: list[BracketRound] = []
        self.seeds: dict[str, int] = {}
        """From 1."""
        self.places: dict[str, int] = {}
        """1 for the winner, 2 for the runner-up, 3 for both beaten semi-finalists, and so on."""
        self.winner: str | None = None
        if not (played := lineup.rounds_of(Format.KNOCKOUT)):
            return
        slots = [agent for pair in played[0].pairs for agent in pair]
        for agent, place in zip(slots, _bracket_order(len(slots)), strict=True):
            if agent:
                self.seeds[agent] = place + 1
        while len(slots) > 1:
            count, matches = len(slots) // 2, []
            for one, two in zip(slots[::2], slots[1::2], strict=True):
                is_set = two or not self.rounds
                winner = _winner((one, two), results, seed) if one and is_set else None
                tally = results.get(key_of(one, two)) if one and two else None
                matches.append(BracketMatch((one, two), tally, winner))
                # Whoever is still in is ranked as if it lost its next match.
                self.places |= {agent: count + 1 for agent in (one, two) if agent}
            self.rounds.append(BracketRound(_LAST_ROUNDS.get(count, f"Last {2 * count}"), matches))
            slots = [match.winner for match in matches]
        if winner := slots[0]:
            self.winner, self.places[winner] = winner, 1


def key_of(one: str, two: str) -> MatchKey:
    return min(one, two), max(one, two), KNOCKOUT


def _winner(pair: Pair, results: Results, seed: int) -> str | None:
    one, two = pair
    if two is None:
        return one
    if not (tally := results.get(key := key_of(one, two))):
        return None
    if tally.leader is None:
        return by_lot(key[:2], seed, "knockout", *key[:2])[0]
    return tally.sides[tally.leader].agent


def _bracket_order(entrants: int) -> list[int]:
    """Places in the seeding, from the top of the bracket down, so that the best meet last."""
    order = [0]
    while len(order) < entrants:
        order = [place for best in order for place in (best, 2 * len(order) - 1 - best)]
    return order
