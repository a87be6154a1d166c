"""A grading: who can be loaded, their checks and scores, and then their matches."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from battlepy.authoring.grade.examination import Examination
from battlepy.authoring.grade.examiner import Examiner, practice_seed
from battlepy.authoring.grade.failures import failures_of, kind_of
from battlepy.authoring.grade.grades import ENTRY, Baseline, Grade
from battlepy.authoring.grade.repeating import search_job
from battlepy.common.errors import LoadError, UsageError
from battlepy.common.text import counted
from battlepy.entries.gather import Entries
from battlepy.entries.source import FileSource, PythonSource, Source
from battlepy.match.lineup import BASELINE_MARK, Entrant, Lineup
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally
from battlepy.stats.series import Series, memoryless_agents
from battlepy.tournament.jobs import try_loading
from battlepy.tournament.schedule import Schedule
from battlepy.tournament.workers import Job, Workers

if TYPE_CHECKING:
    from battlepy.store.writing import Store

BASELINES = ("samples.rando_shotdrissian", "samples.hunt_target", "samples.density")
GAMES, MATCHES = 100, 5


class Grading:
    """Call `admit`, `examine` and `play`; and for feedback, `find_practice_games`."""

    def __init__(
        self,
        entries: Entries,
        baselines: Iterable[Source],
        settings: Settings,
        repeats: int,
        fleets: int,
        store: Store,
    ) -> None:
        self.settings, self.repeats, self.fleets, self.store = settings, repeats, fleets, store
        self.baselines = list({source.id: _baseline(source) for source in baselines}.values())
        people = entries.people
        grades = [Grade(spec, people.get(spec), s) for spec, s in entries.sources.items()]
        for spec, why in entries.disqualified.items():
            grades.append(Grade(spec, people.get(spec), None, problem=why))
        self.grades = sorted(grades, key=lambda grade: grade.spec.casefold())
        self.lineup = Lineup(())
        self.confinement_gap: str | None = None
        self.notes: list[str] = []
        """What is taken from the results file, and what is done again."""
        self.share_done = 0.0
        """Of the present step."""
        self.unplayed: list[str] = []
        """What was spoilt by no fault of an entry's, with the reason."""
        self._sources: dict[str, Source] = {b.source.spec: b.source for b in self.baselines}
        if both := self._sources.keys() & entries.sources.keys():
            raise UsageError(f"{min(both)} is both an entry and a baseline. Name it only once.")
        self._origin = entries.origin
        self._sources |= entries.sources
        self._schedule = Schedule(settings, self._sources, store)

    @property
    def matches_done(self) -> int:
        return len(self._schedule.tallies)

    @property
    def loaded(self) -> list[tuple[Grade, Source]]:
        return [(g, g.source) for g in self.grades if g.source and not g.problem]

    def admit(self, workers: Workers) -> None:
        """Loads each agent once, and takes over what the results file holds of it."""
        work = partial(try_loading, self.settings)
        jobs = (Job(work, (source,)) for source in self._sources.values())
        admitted = {admission.agent: admission for admission in workers.run(jobs)}
        gaps = (admission.confinement_gap for admission in admitted.values())
        self.confinement_gap = next(filter(None, gaps), None)
        for number, baseline in enumerate(self.baselines):
            _, name, problem, _, traceback = admitted[baseline.source.spec]
            if problem:
                raise LoadError(f"the baseline {baseline.label} did not load: {problem}", traceback)
            self.baselines[number] = baseline._replace(name=name)
        for grade, _ in self.loaded:
            _, grade.name, problem, _, grade.traceback = admitted[grade.spec]
            grade.problem = problem or ""
        entrants = [Entrant.of(source, grade.name) for grade, source in self.loaded]
        self.lineup = Lineup(
            (*entrants, *(Entrant.of(b.source, b.name) for b in self.baselines)),
            {grade.spec: grade.problem for grade in self.grades if grade.problem},
            people={grade.spec: grade.person for grade in self.grades if grade.person},
            repeats=self.repeats,
            origin=self._origin,
            baselines=[baseline.source.id for baseline in self.baselines],
        )
        self._resume()
        self.store.add_lineup(self.lineup)

    def examine(self, workers: Workers) -> Generator[None]:
        waiting = {source.id: (g, source) for g, source in self.loaded if not g.examination}
        examiner = Examiner(self.settings, self.fleets, [source for _, source in waiting.values()])
        for examination in examiner.play(workers):
            if examination:
                self.store.add_examination(examination.to_json())
                waiting[examination.agent][0].examination = examination
            self.share_done = examiner.share_done
            yield
        self.unplayed += [f"the score of {spec}: {why}" for spec, why in examiner.spoilt.items()]

    def play(self, workers: Workers) -> Generator[None]:
        for _ in self._schedule.play(self.lineup.matches(), workers):
            self.share_done = self._schedule.share_done
            yield
        self.unplayed += self._schedule.unplayed_lines()
        for grade, source in self.loaded:
            self._sum_up(grade, source.id)

    def find_practice_games(self, workers: Workers) -> Generator[None]:
        """For the faults that the check did not show."""
        graded = self.fleets + len(self.baselines) * self.repeats * self.settings.games
        seed = practice_seed(self.settings.seed)
        practice = replace(self.settings, command="battle", games=graded, seed=seed)
        grades = {grade.spec: grade for grade in self.grades}
        jobs = list(filter(None, (search_job(g, self.baselines, practice) for g in self.grades)))
        self.share_done = 0.0
        yield
        for number, (spec, sightings) in enumerate(workers.run(jobs), 1):
            for failure in grades[spec].failures:
                failure.practice = failure.practice or sightings.get(kind_of(failure.fault))
            self.share_done = number / len(jobs)
            yield

    def _resume(self) -> None:
        with self.store.parsing():
            saved = list(map(Examination.from_json, self.store.examinations()))
        kept = {(e.agent, e.file, e.fingerprint): e for e in saved if e.fleets == self.fleets}
        for grade, source in self.loaded:
            grade.examination = kept.get((source.id, source.file, source.fingerprint))
        self._schedule.resume(self.lineup)
        if not saved:
            return
        examined = sum(grade.examination is not None for grade in self.grades)
        self.notes.append(
            f"Already saved: {examined:,} of {counted(len(self.loaded), 'score')}, and "
            f"{self.matches_done:,} of {counted(self.lineup.match_count, 'match', 'matches')}."
        )
        latest = {e.agent: (e.file, e.fingerprint) for e in saved}
        for grade, source in self.loaded:
            today = source.file, source.fingerprint
            if not grade.examination and latest.get(source.id, today) != today:
                self.notes.append(f"{grade.spec} is graded again: its files have changed.")

    def _sum_up(self, grade: Grade, agent: str) -> None:
        for baseline in self.lineup.baselines:
            tallies = [
                self._schedule.tallies.get((agent, baseline, n)) for n in range(self.repeats)
            ]
            # A win rate from some of the matches would pass for the grade.
            if all(tallies):
                grade.series[baseline] = _series_of(list(filter(None, tallies)))
        if grade.examination:
            causes = {b: s.total.sides[ENTRY].causes.values() for b, s in grade.series.items()}
            grade.failures = list(failures_of(grade.examination, causes).values())
            grade.is_complete = len(grade.series) == len(self.baselines)


def _series_of(matches: Sequence[Tally]) -> Series:
    """Where neither side keeps anything between games, they are as good as one long match."""
    series, memoryless = Series(matches), memoryless_agents(matches)
    is_independent = memoryless == set(series.total.agents)
    return Series([series.total], memoryless=memoryless) if is_independent else series


def _baseline(source: Source) -> Baseline:
    if not isinstance(source, FileSource):
        return Baseline(source, source.id)
    # Always, and not only where an entry has its id: seeds go by it.
    apart = replace(source, id=source.id + BASELINE_MARK, spec=source.spec + BASELINE_MARK)
    module = (
        source.module
        if isinstance(source, PythonSource) and source.bundled and not source.argstring
        else ""
    )
    return Baseline(apart, module.removeprefix("samples.") or source.id, module=module)
