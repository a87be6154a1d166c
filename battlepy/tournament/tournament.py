"""A tournament: who may play, and then every match that is missing."""

from collections.abc import Generator
from functools import partial
from typing import TYPE_CHECKING

from battlepy.common.errors import LoadError
from battlepy.entries.gather import Entries
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Watcher
from battlepy.tournament.jobs import play_whole_match, try_loading
from battlepy.tournament.match_queue import MatchQueue
from battlepy.tournament.workers import Job, Workers

if TYPE_CHECKING:
    from battlepy.store.writing import Store
    from battlepy.tournament.standings import Standing


class Tournament:
    """Call `admit`, then `play`. Its results so far can be read at any time."""

    def __init__(self, entries: Entries, settings: Settings, store: Store | None = None) -> None:
        self.settings = settings
        self.lineup = Lineup((), entries.disqualified)
        self.confinement_gap: str | None = None
        self.is_admitted = False
        self.notes: list[str] = []
        """What is taken from the results file, and what is played again."""
        self._entries, self._store = entries, store
        self._queue = MatchQueue(())
        self._tallies: dict[tuple[str, str], Tally] = {}

    @property
    def tallies(self) -> list[Tally]:
        """Those of the finished matches, in an order that does not depend on when they ended."""
        return [self._tallies[agents] for agents in sorted(self._tallies)]

    @property
    def finished(self) -> int:
        return len(self._tallies)

    @property
    def share_done(self) -> float:
        """Of the work that this run has to do."""
        return self._queue.share_done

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
        )
        if self._store and len(entrants) > 1:
            from battlepy.store.reading import matches_of
            from battlepy.tournament.resuming import resume_notes

            saved = self._store.matches()
            kept = {k: m.tally for k, m in matches_of(self.lineup, saved).items() if m.finished}
            self._tallies = {key[:2]: tally for key, tally in kept.items()}
            self.notes = list(resume_notes(self.lineup, saved, kept))
            self._store.add_lineup(self.lineup)
        self.is_admitted = True

    def play(self, workers: Workers, watch: Watcher | None = None) -> Generator[None]:
        """Yields at the start and after each match. Only this process's matches can be watched."""
        missing = {
            (first.agent, second.agent): (first, second)
            for first, second in self.lineup.pairings()
            if (first.agent, second.agent) not in self._tallies
        }
        queue = self._queue = MatchQueue(missing.values())
        work = partial(play_whole_match, self.settings, self._store is not None, watch)
        sources = self._entries.sources
        jobs = (Job(work, (sources[one.spec], sources[two.spec])) for one, two in queue)
        yield
        for played in workers.run(jobs):
            tally = played.tally
            if self._store:
                self._store.add_games(missing[tally.agents], played.games, tally=tally)
            self._tallies[tally.agents] = tally
            queue.learn(played)
            yield
