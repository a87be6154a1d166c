"""A battle: one match, streamed to its tally and the store."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from battlepy.entries.source import Source
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.match import open_match
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Verdict, Watcher
from battlepy.seats.output import CapturedOutput
from battlepy.stats.sequential import SequentialTest

if TYPE_CHECKING:
    from battlepy.store.writing import Store


class Battle:
    def __init__(
        self, sources: tuple[Source, Source], settings: Settings, store: Store | None = None
    ) -> None:
        self.settings = settings
        self.output = CapturedOutput(settings.options.output_limit)
        self.tally: Tally | None = None
        """The result so far, once both agents are loaded."""
        self.notes: list[str] = []
        """Why a match that the results file has is played again."""
        self.specs = sources[0].spec, sources[1].spec
        self._sources, self._store = sources, store
        self.was_saved = bool(store and self._resume(store))

    def play(self, watch: Watcher | None = None) -> Generator[None]:
        """Yields after each game, unless the match is saved already."""
        if self.was_saved:
            return
        store, writer = self._store, None
        with ExitStack() as stack:
            opened = stack.enter_context(
                open_match(self.settings.match(*self._sources), self.output)
            )
            tally = self.tally = opened.tally
            if store:
                lineup = self._lineup(side.name for side in tally.sides)
                store.add_lineup(lineup)
                writer = stack.enter_context(store.match_writer(*lineup.pairings()))
            test = SequentialTest(self.settings.margin) if self.settings.margin else None
            for record in opened.games:
                if test:
                    tally.verdict = test.look(tally)
                if writer:
                    writer.add(tally, record)
                yield
                if watch:
                    watch(tally, record)
                if test and tally.verdict is not Verdict.UNDECIDED:
                    return

    def _resume(self, store: Store) -> bool:
        from battlepy.store.reading import matches_of
        from battlepy.tournament.resuming import resume_notes

        saved, lineup = store.matches(), self._lineup(self.specs)
        for match in matches_of(lineup, saved).values():
            if match.finished:
                self.tally = match.tally
                store.add_lineup(self._lineup(side.name for side in match.tally.sides))
                return True
        self.notes = list(resume_notes(lineup, saved, ()))[1:]
        return False

    def _lineup(self, names: Iterable[str]) -> Lineup:
        return Lineup(tuple(map(Entrant.of, self._sources, names, strict=True)), is_battle=True)
