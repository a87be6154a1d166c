"""Two agents against each other: in one match, or in several."""

import os
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from battlepy.common.errors import UsageError
from battlepy.entries.origin import Origin
from battlepy.entries.source import Source
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.probe import open_probed_match
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Verdict, Watcher
from battlepy.seats.output import CapturedOutput
from battlepy.stats.sequential import Shares, verdict_of
from battlepy.stats.series import Series, share_of
from battlepy.tournament.schedule import Schedule
from battlepy.tournament.workers import Workers

if TYPE_CHECKING:
    from battlepy.store.writing import Store


class Battle:
    """Call `stream` for one match, or `play` for any number. `series` can be read at any time."""

    def __init__(
        self,
        sources: tuple[Source, Source],
        settings: Settings,
        repeats: int = 1,
        store: Store | None = None,
        main: str | None = None,
    ) -> None:
        """With a margin in its settings, `repeats` is the most matches that it may play."""
        self.settings, self.repeats = settings, repeats
        self.specs = sources[0].spec, sources[1].spec
        self.tallies: list[Tally] = []
        """Those that count so far, in their order. That of `stream` is there from its start."""
        self._sources, self._store, self._origin = sources, store, Origin(os.getcwd(), main)
        self._schedule = Schedule(settings, {source.spec: source for source in sources}, store)
        self._shares: Shares = Counter()
        notes = self._schedule.resume(self.lineup)
        if any(tally.verdict for tally in self._schedule.tallies.values()):
            raise UsageError("this file was saved by an earlier --until-decided. Save to another.")
        self._count_finished()
        self.was_saved = self._is_over
        self.notes = [] if self.was_saved else notes[repeats == 1 or bool(settings.margin) :]
        """What is taken from the results file, and why a match that it has is played again."""
        if self.tallies:
            self._save_lineup(self.tallies[0])

    @property
    def series(self) -> Series | None:
        return Series(self.tallies, self.settings.margin) if self.tallies else None

    @property
    def lineup(self) -> Lineup:
        return self._lineup(self.specs)

    @property
    def matches_done(self) -> float:
        """With the parts that `play` has played of those under way."""
        return len(self.tallies) + self._schedule.under_way

    def stream(self, output: CapturedOutput, watch: Watcher | None = None) -> Generator[None]:
        """Plays in this process, and yields after each game, which is saved as it ends."""
        store, writer = self._store, None
        with ExitStack() as saving, ExitStack() as playing:
            match = self.settings.match(*self._sources)
            opened = playing.enter_context(open_probed_match(match, output))
            self.tallies.append(tally := opened.tally)
            if store:
                (pairing,) = self._save_lineup(tally).pairings()
                writer = saving.enter_context(store.match_writer(pairing))
            for record in opened.games:
                if writer:
                    writer.add(tally, record)
                yield
                if watch:
                    watch(tally, record)

    def play(self, workers: Workers, watch: Watcher | None = None) -> Generator[Tally | None]:
        """Yields each match that it plays, once those before it have ended, or `None` meanwhile."""
        planned = self.lineup.matches()
        with closing(self._schedule.play_in_order(planned, workers, watch)) as played:
            for tally in played:
                if tally and not self.tallies:
                    self._save_lineup(tally)
                self._count_finished()
                yield tally
                if self._is_over:
                    return

    @property
    def _is_over(self) -> bool:
        margin = self.settings.margin
        if margin and verdict_of(self._shares, margin) is not Verdict.UNDECIDED:
            return True
        return len(self.tallies) == self.repeats

    def _count_finished(self) -> None:
        ids = self._sources[0].id, self._sources[1].id
        finished = self._schedule.tallies
        while (tally := finished.get((*ids, len(self.tallies)))) and not self._is_over:
            self.tallies.append(tally)
            self._shares[share_of(tally)] += 1

    def _save_lineup(self, tally: Tally) -> Lineup:
        """It waits for a match, because only a loaded agent tells its name."""
        lineup = self._lineup(side.name for side in tally.sides)
        if self._store:
            self._store.add_lineup(lineup)
        return lineup

    def _lineup(self, names: Iterable[str]) -> Lineup:
        entrants = tuple(map(Entrant.of, self._sources, names, strict=True))
        return Lineup(entrants, is_battle=True, repeats=self.repeats, origin=self._origin)
