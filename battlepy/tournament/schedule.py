"""Playing a list of matches: those that are missing are played, saved and handed on."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, cast

from battlepy.entries.source import Source
from battlepy.match.lineup import Lineup, MatchKey, PlannedMatch
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Watcher
from battlepy.tournament.jobs import PlayedMatch, Progress, UnplayedMatch, play_whole_match
from battlepy.tournament.match_queue import MatchQueue
from battlepy.tournament.workers import Job, Workers

if TYPE_CHECKING:
    from battlepy.store.reading import SavedMatch
    from battlepy.store.writing import Store

type _Outcome = Progress | PlayedMatch | UnplayedMatch


class Schedule:
    """The matches of one run. It may be given one list after another, as for rounds."""

    def __init__(
        self, settings: Settings, sources: Mapping[str, Source], store: Store | None = None
    ) -> None:
        """`sources` is by spec."""
        self.tallies: dict[MatchKey, Tally] = {}
        """Of the finished matches, saved or just played."""
        self.unplayed: dict[MatchKey, str] = {}
        """Matches that were spoilt by no fault of an agent's, with the reason."""
        self._settings, self._sources, self._store = settings, sources, store
        self._spare: list[SavedMatch] = []
        self._queue = MatchQueue(())
        self._left = 0
        self._begun: dict[MatchKey, float] = {}

    @property
    def share_done(self) -> float:
        """Of the work that `play` has to do."""
        done = self._queue.share_done
        return done + (1 - done) * self.under_way / max(self._left, 1)

    @property
    def under_way(self) -> float:
        """How much has been played of the matches that are not kept yet, counted in matches."""
        return sum(self._begun.values())

    def unplayed_lines(self) -> list[str]:
        spoilt = sorted(self.unplayed.items())
        return [f"{first} against {second}: {why}" for (first, second, _), why in spoilt]

    def resume(self, lineup: Lineup) -> list[str]:
        """Takes over the saved matches that still count. Returns what to tell the user of that."""
        if not self._store:
            return []
        from battlepy.tournament.resuming import resume_notes

        saved = self._spare = self._store.matches()
        self.take_saved(lineup)
        return list(resume_notes(lineup, saved, self.tallies))

    def take_saved(self, lineup: Lineup) -> None:
        """After `resume`, for a lineup that has gained a round."""
        if not self._spare:
            return
        from battlepy.store.reading import matches_of

        found = {key: m for key, m in matches_of(lineup, self._spare).items() if m.finished}
        self.tallies |= {key: match.tally for key, match in found.items()}
        taken = {match.number for match in found.values()}
        self._spare = [match for match in self._spare if match.number not in taken]

    def missing(self, matches: Iterable[PlannedMatch]) -> Iterator[PlannedMatch]:
        return (match for match in matches if not self.tallies or match.key not in self.tallies)

    def play(
        self, matches: Iterable[PlannedMatch], workers: Workers, watch: Watcher | None = None
    ) -> Generator[None]:
        """Plays in the quickest order, and yields at the start and whenever there is progress.

        A spoilt match goes into `unplayed`, and the others go on. An agent that does not load
        forfeits. Only this process's matches can be watched.
        """
        missing = list(self.missing(matches))
        queue = self._queue = MatchQueue(missing)
        self._left = len(missing)
        yield
        for outcome in workers.run(self._job(match, watch, must_load=False) for match in queue):
            if isinstance(outcome, Progress):
                self._begun[outcome.key] = outcome.share_done
            elif isinstance(outcome, UnplayedMatch):
                self._begun.pop(outcome.planned.key, None)
                self.unplayed[outcome.planned.key] = outcome.reason
            else:
                self._keep(outcome)
                queue.learn(outcome)
                self._left -= 1
            yield

    def play_in_order(
        self, matches: Iterable[PlannedMatch], workers: Workers, watch: Watcher | None = None
    ) -> Generator[Tally | None]:
        """Yields each missing match in its turn, so that a caller's stop is the same on any cores.

        Those that end early wait unsaved. A spoilt match, or an agent that does not load, raises.
        `None` says only that `under_way` has grown.
        """
        started: dict[MatchKey, PlayedMatch | None] = {}

        def jobs() -> Iterator[Job[_Outcome]]:
            for match in self.missing(matches):
                started[match.key] = None
                yield self._job(match, watch, must_load=True)

        for outcome in workers.run(jobs()):
            if isinstance(outcome, Progress):
                self._begun[outcome.key] = outcome.share_done
                yield None
                continue
            assert isinstance(outcome, PlayedMatch)
            started[outcome.planned.key] = outcome
            while played := next(iter(started.values()), None):
                del started[played.planned.key]
                self._keep(played)
                yield played.tally

    def _job(self, match: PlannedMatch, watch: Watcher | None, *, must_load: bool) -> Job[_Outcome]:
        keep_games = self._store is not None
        work = partial(play_whole_match, self._settings, match, keep_games, must_load, watch)
        sources = tuple(self._sources[entrant.spec] for entrant in match.pairing)
        return cast(Job[_Outcome], Job(work, sources))

    def _keep(self, played: PlayedMatch) -> None:
        planned = played.planned
        self._begun.pop(planned.key, None)
        if self._store:
            self._store.add_games(
                planned.pairing, played.games, tally=played.tally, repeat=planned.repeat
            )
        self.tallies[planned.key] = played.tally
