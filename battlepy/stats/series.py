"""What the separate matches of two agents show together."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from battlepy.game.record import SIDES, Reason
from battlepy.match.tally import Tally, Verdict
from battlepy.stats.intervals import Mean, rate_over_matches, wilson
from battlepy.stats.sequential import rate_at_any_stop, verdict_of


class Series:
    """One match or more, in their order, with the same agent on the same side in each.

    `margin` is that of a battle which stops once it is decided. `memoryless` holds the agents
    that keep nothing between games, if more is known of that than these matches show.
    """

    def __init__(
        self,
        matches: Sequence[Tally],
        margin: float | None = None,
        memoryless: Collection[str] | None = None,
    ) -> None:
        self.matches, self.margin = matches, margin
        self._memoryless = memoryless

    @cached_property
    def total(self) -> Tally:
        """Its games are numbered on from match to match."""
        if len(self.matches) == 1:
            return self.matches[0]
        first, second = (side.before_play() for side in self.matches[0].sides)
        total = Tally((first, second))
        for match in self.matches:
            total.add_match(match)
        return total

    @cached_property
    def verdict(self) -> Verdict | None:
        if not self.margin:
            return None
        # Format 1 saved the verdict of a test within one match.
        return self.matches[0].verdict or verdict_of(
            Counter(map(share_of, self.matches)), self.margin
        )

    def win_rate(self, side: int) -> Mean:
        """It has an interval only where one is true."""
        return self._rate([match.sides[side].wins for match in self.matches])

    @property
    def is_lead_clear(self) -> bool | None:
        """Whether luck could not give it, or `None` if these matches cannot tell."""
        total = self.total
        if self._has_independent_games:
            wins = max(side.wins for side in total.sides)
            return wilson(wins, total.games - total.draws).low > 0.5
        _, low, high = self._rate([share_of(match) * match.games for match in self.matches])
        return None if low is None or high is None else not low <= 0.5 <= high

    def _rate(self, wins: Sequence[float]) -> Mean:
        if self._has_independent_games:
            return Mean(*wilson(int(wins[0]), self.total.games))
        rates = [won / max(match.games, 1) for won, match in zip(wins, self.matches, strict=True)]
        if self.margin and not self.matches[0].verdict:
            return rate_at_any_stop(Counter(rates))
        return rate_over_matches(rates, self.matches[0].games)

    @property
    def _has_independent_games(self) -> bool:
        if len(self.matches) > 1 or self.margin:
            return False
        if self._memoryless is None:
            return self.total.games == 1 or all(side.memoryless for side in self.total.sides)
        return all(agent in self._memoryless for agent in self.total.agents)


def share_of(match: Tally) -> float:
    """Player 1's, with a draw as half a win."""
    return (match.sides[0].wins + match.draws / 2) / max(match.games, 1)


def memoryless_agents(matches: Iterable[Tally]) -> set[str]:
    """Those that a probe has cleared, and on which no match casts a doubt."""
    cleared, doubted = set(), set()
    for match in matches:
        for side in SIDES:
            own, rival = match.sides[side], match.sides[1 - side]
            reasons = {reason for reason, _, _ in own.causes}
            if own.memoryless is False or reasons & {Reason.CLOCK, Reason.CRASH}:
                doubted.add(own.agent)
            # Against a rival that always forfeits, it has shown little of its play.
            elif own.memoryless and rival.forfeits.total() < match.games:
                cleared.add(own.agent)
    return cleared - doubted


def series_by_pair(matches: Sequence[Tally]) -> list[Series]:
    """Of a tournament. A pair's matches keep their order, and its first match says who is first."""
    memoryless = memoryless_agents(matches)
    pairs: dict[frozenset[str], list[Tally]] = {}
    for match in matches:
        earlier = pairs.setdefault(frozenset(match.agents), [])
        is_turned = earlier and earlier[0].agents != match.agents
        earlier.append(replace(match, sides=match.sides[::-1]) if is_turned else match)
    return [Series(tallies, memoryless=memoryless) for tallies in pairs.values()]
