"""The order of a tournament's matches. It changes no result, only how soon they are all there."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean

from battlepy.match.lineup import Pairing
from battlepy.tournament.jobs import PlayedMatch


class MatchQueue:
    """Longest first, so that no worker is left alone with a long match at the end.

    It learns what each agent costs from its first match, so it starts with those yet to play.
    """

    def __init__(self, pairings: Iterable[Pairing]) -> None:
        self._waiting = list(pairings)
        self._unfinished = Counter(e.agent for pairing in self._waiting for e in pairing)
        self._costs: dict[str, float] = {}
        self._started: set[str] = set()
        self._spent = 0.0
        self._in_order = False

    def __iter__(self) -> Iterator[Pairing]:
        while self._waiting:
            if not self._in_order:
                self._waiting.sort(key=self._urgency)
            pairing = self._waiting.pop()
            agents = {entrant.agent for entrant in pairing}
            self._in_order = agents <= self._started
            self._started |= agents
            yield pairing

    def learn(self, played: PlayedMatch) -> None:
        self._spent += played.seconds
        shared = played.seconds - sum(side.seconds for side in played.tally.sides)
        for side in played.tally.sides:
            self._in_order &= side.agent in self._costs
            self._costs[side.agent] = max(side.seconds + shared / 2, 0)
            self._unfinished[side.agent] -= 1

    @property
    def share_done(self) -> float:
        """Of the work, not of the matches, which is what tells the time left."""
        if not self._costs:
            return 0.0
        usual = fmean(self._costs.values())
        left = sum(self._costs.get(agent, usual) * n for agent, n in self._unfinished.items())
        return self._spent / (self._spent + left)

    def _urgency(self, pairing: Pairing) -> tuple[int, float]:
        first, second = pairing[0].agent, pairing[1].agent
        new = (first not in self._started) + (second not in self._started)
        return new, self._costs.get(first, 0) + self._costs.get(second, 0)
