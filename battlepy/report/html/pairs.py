"""What the page says of each two agents' matches together, and the intervals of each match."""

from collections.abc import Sequence
from dataclasses import replace

from battlepy.match.rounds import KNOCKOUT
from battlepy.match.settings import Settings
from battlepy.report.html.roster import Roster
from battlepy.stats.conclusion import conclusion
from battlepy.stats.intervals import Mean
from battlepy.stats.series import Series, memoryless_agents
from battlepy.store.reading import SavedMatch
from battlepy.tournament.standings import Standing


class Pairs:
    def __init__(self, settings: Settings, roster: Roster, matches: Sequence[SavedMatch]) -> None:
        self._roster, self._margin = roster, settings.margin
        self._is_tournament = settings.command == "tournament"
        self._memoryless = memoryless_agents(match.tally for match in matches)
        by_pair: dict[tuple[int, ...], list[SavedMatch]] = {}
        for match in (match for match in matches if match.repeat != KNOCKOUT):
            by_pair.setdefault(tuple(roster.places(match)), []).append(match)
        self._sentences = {
            places: self._sentence(places, Series([m.tally for m in played], self._margin))
            for places, played in by_pair.items()
        }

    @property
    def headline(self) -> str:
        """Empty unless the page is about one pair, and there is more to say than the standings."""
        first, *others = self._sentences.values() or [""]
        return "" if others else first

    def sentence(self, match: SavedMatch) -> str:
        if match.repeat == KNOCKOUT:
            return ""
        return self._sentences[tuple(self._roster.places(match))]

    def win_rate(self, match: SavedMatch, side: int) -> Mean:
        memoryless = self._memoryless if self._is_tournament else None
        rate = Series([match.tally], memoryless=memoryless).win_rate(side)
        return Mean(rate.value) if self._margin else rate

    def standings(self) -> list[Standing]:
        """A rating's interval does not allow for a battle that chose when to stop."""
        if not self._margin:
            return self._roster.standings
        return [
            replace(s, elo=Mean(s.elo.value), close_to_next=False, weaker_than_next=False)
            for s in self._roster.standings
        ]

    def _sentence(self, places: Sequence[int], series: Series) -> str:
        names = [self._roster.standings[place].label for place in places]
        if len(series.matches) == 1:
            return conclusion(series, names) if self._margin else ""
        side = series.total.leader or 0
        rate, low, high = series.win_rate(side)
        interval = "" if low is None else f" (95% interval {low:.1%} to {high:.1%})"
        return (
            f"Over all {len(series.matches):,} matches, {names[side]} won {rate:.1%} of the "
            f"games{interval}. {conclusion(series, names)}"
        )
