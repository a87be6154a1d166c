"""A tournament: who may play, and then every match that is missing."""

from collections.abc import Generator
from functools import partial
from typing import TYPE_CHECKING

from battlepy.common.errors import LoadError
from battlepy.entries.gather import Entries
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Watcher
from battlepy.tournament.jobs import try_loading
from battlepy.tournament.schedule import Schedule
from battlepy.tournament.workers import Job, Workers

if TYPE_CHECKING:
    from battlepy.store.writing import Store
    from battlepy.tournament.standings import Standing


class Tournament:
    """Call `admit`, then `play`. Its results so far can be read at any time."""

    def __init__(
        self, entries: Entries, settings: Settings, repeats: int = 1, store: Store | None = None
    ) -> None:
        self.settings = settings
        self.lineup = Lineup((), entries.disqualified)
        self.confinement_gap: str | None = None
        self.is_admitted = False
        self.notes: list[str] = []
        """What is taken from the results file, and what is played again."""
        self.schedule = Schedule(settings, entries.sources, store)
        self._entries, self._repeats, self._store = entries, repeats, store

    @property
    def tallies(self) -> list[Tally]:
        """Those of the finished matches, in an order that does not depend on when they ended."""
        return [tally for _, tally in sorted(self.schedule.tallies.items())]

    def standings(self) -> list[Standing]:
        # Imported this late so that NumPy is not in the workers, which are forked before.
        from battlepy.tournament.standings import rank

        return rank(self.lineup.entrants, self.tallies)

    def admit(self, workers: Workers) -> None:
        """Loads each entry once, so that one which cannot is in no match."""
        entries = self._entries
        disqualified, entrants = dict(entries.disqualified), []
        work = partial(try_loading, self.settings)
        for entry in workers.run(Job(work, (source,)) for source in entries.sources.values()):
            self.confinement_gap = self.confinement_gap or entry.confinement_gap
            if entry.problem:
                disqualified[entry.agent] = entry.problem
            else:
                entrants.append(Entrant.of(entries.sources[entry.agent], entry.name))
        if entries.gauntlet in disqualified:
            raise LoadError(disqualified[entries.gauntlet])
        self.lineup = Lineup(
            tuple(sorted(entrants)),
            dict(sorted(disqualified.items())),
            entries.gauntlet and entries.sources[entries.gauntlet].id,
            entries.people,
            repeats=self._repeats,
            origin=entries.origin,
        )
        if self._store and len(entrants) > 1:
            self.notes = self.schedule.resume(self.lineup)
            self._store.add_lineup(self.lineup)
        self.is_admitted = True

    def play(self, workers: Workers, watch: Watcher | None = None) -> Generator[None]:
        """Yields at the start and after each match. Only this process's matches can be watched."""
        return self.schedule.play(self.lineup.matches(), workers, watch)
