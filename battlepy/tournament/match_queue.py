"""The order of a tournament's matches. It changes no result, only how soon they are all there."""

from collections import Counter
from collections.abc import Iterable, Iterator

from battlepy.match.lineup import PlannedMatch
from battlepy.tournament.jobs import PlayedMatch

SORTED_FOR_A_MATCH = 100
"""How many waiting matches may be sorted for each one played. It keeps a large field cheap."""


class MatchQueue:
    """Longest first, so that no worker is left alone with a long match at the end.

    It learns what each agent costs from its first match, so it starts with those yet to play.
    Every pair has played once before any plays twice.
    """

    def __init__(self, matches: Iterable[PlannedMatch]) -> None:
        self._waiting = list(matches)
        self._unfinished = Counter(e.agent for match in self._waiting for e in match.pairing)
        self._costs: dict[str, float] = {}
        self._spent = 0.0

    def __iter__(self) -> Iterator[PlannedMatch]:
        yield from self._take_first_matches()
        known, taken = -1, len(self._waiting)
        while self._waiting:
            if known < len(self._costs) and taken * SORTED_FOR_A_MATCH >= len(self._waiting):
                known, taken = len(self._costs), 0
                self._sort()
            taken += 1
            yield self._waiting.pop()

    def learn(self, played: PlayedMatch) -> None:
        self._spent += played.seconds
        shared = played.seconds - sum(side.seconds for side in played.tally.sides)
        for side in played.tally.sides:
            self._costs[side.agent] = max(side.seconds + shared / 2, 0)
            self._unfinished[side.agent] -= 1

    @property
    def share_done(self) -> float:
        """Of the work, not of the matches, which is what tells the time left."""
        if not self._costs:
            return 0.0
        usual = sum(self._costs.values()) / len(self._costs)
        left = sum(self._costs.get(agent, usual) * n for agent, n in self._unfinished.items())
        return self._spent / (self._spent + left)

    def _take_first_matches(self) -> list[PlannedMatch]:
        """A few in which everyone plays: those of two new agents, and then those of one.

        None has a probe, whose time would pass for the agents' own.
        """
        new, first_matches = set(self._unfinished), []
        for wanted in (2, 1):
            rest = []
            for match in self._waiting:
                first, second = match.pairing
                if (
                    new
                    and not match.probe
                    and (first.agent in new) + (second.agent in new) == wanted
                ):
                    new -= {first.agent, second.agent}
                    first_matches.append(match)
                else:
                    rest.append(match)
            self._waiting = rest
        return first_matches

    def _sort(self) -> None:
        # One whose first match has not ended yet is likely to be slow.
        costs = dict.fromkeys(self._unfinished, max(self._costs.values(), default=0)) | self._costs
        self._waiting.sort(key=lambda m: costs[m.pairing[0].agent] + costs[m.pairing[1].agent])
        self._waiting.sort(key=lambda match: -match.repeat)
