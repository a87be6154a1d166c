"""A battle: one match, streamed to its tally and the store."""

from collections.abc import Generator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from battlepy.entries.files import fingerprint
from battlepy.entries.source import Source
from battlepy.match.lineup import Entrant, key_of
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
        self.was_saved = False
        self.specs = sources[0].spec, sources[1].spec
        self._sources, self._store = sources, store

    def play(self, watch: Watcher | None = None) -> Generator[None]:
        """Yields after each game, unless the match is saved already."""
        store, writer = self._store, None
        with ExitStack() as stack:
            if store:
                first, second = (Entrant(s.spec, s.spec, fingerprint(s)) for s in self._sources)
                if saved := store.finished_matches().get(key_of((first, second))):
                    self.tally, self.was_saved = saved.tally, True
                    return
                writer = stack.enter_context(store.match_writer((first, second)))
            opened = stack.enter_context(
                open_match(self.settings.match(*self._sources), self.output)
            )
            tally = self.tally = opened.tally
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
