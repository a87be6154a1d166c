"""Finding a game that shows a fault which only the graded games have shown.

A command that repeated a graded game would give its fleets away. So other games are played, as
the author would play them, until the same fault comes.
"""

import os
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from battlepy.authoring.check.opponents import Opponent
from battlepy.authoring.check.trial import play_trial
from battlepy.authoring.grade.examination import Sighting
from battlepy.authoring.grade.failures import Kind, kind_of
from battlepy.authoring.grade.grades import ENTRY, Baseline, Grade
from battlepy.common.errors import LoadError, MachineError
from battlepy.entries.bundled import is_bundled
from battlepy.entries.source import FileSource, Source
from battlepy.match.match import open_match
from battlepy.match.opening import confinement_gap
from battlepy.match.settings import Settings
from battlepy.match.tally import SideTally
from battlepy.seats.output import CapturedOutput
from battlepy.tournament.workers import Job

TRIES = 5
"""It plays so many times the games that the fault took to come once."""
MOST_SECONDS = 60
"""Of the agent's time, against each opponent."""


class Found(NamedTuple):
    spec: str
    sightings: dict[Kind, Sighting]


def is_one_file(source: Source) -> bool:
    """Whether its author can name it by its file, and need not name a folder."""
    if not isinstance(source, FileSource) or not source.finder.root_folder:
        return True
    return sum(not is_bundled(file) for file in source.files) == 1


def search_job(
    grade: Grade, baselines: Sequence[Baseline], practice: Settings
) -> Job[Found] | None:
    """`practice` has the seed that the author is given, and as its games all that were graded."""
    missing = [failure for failure in grade.failures if not failure.practice]
    if not (missing and grade.source):
        return None
    games = TRIES * practice.games // min(failure.graded_games for failure in missing)
    # A battle's seeds go by its agents' names, and a folder's name is not known here.
    samples = [
        baseline
        for baseline in baselines
        if baseline.module
        and isinstance(grade.source, FileSource)
        and is_one_file(grade.source)
        and any(baseline.source.id in failure.match_games for failure in missing)
    ]
    kinds = {kind_of(failure.fault) for failure in missing}
    modules = [baseline.module for baseline in samples]
    work = partial(_search, replace(practice, games=games), kinds, modules)
    return Job(work, (grade.source, *(baseline.source for baseline in samples)))


def _search(
    settings: Settings, kinds: set[Kind], modules: Sequence[str], sources: tuple[Source, ...]
) -> Found:
    confinement_gap(sources, settings.options)
    entry, *samples = sources
    matches = [
        (module, _battle(settings, entry, sample, module))
        for module, sample in zip(modules, samples, strict=True)
    ]
    found: dict[Kind, Sighting] = {}
    for opponent, sides in *matches, (Opponent.name, _trial(settings, entry)):
        with suppress(LoadError, MachineError), closing(sides):
            for side in sides:
                for c in side.causes.values():
                    seen = Sighting(c.fault, c.late, c.count, c.first_game, opponent)
                    found.setdefault(kind_of(c.fault), seen)
                if kinds <= found.keys() or side.seconds > MOST_SECONDS:
                    break
        if kinds <= found.keys():
            break
    return Found(entry.spec, found)


def _battle(settings: Settings, entry: Source, sample: Source, module: str) -> Generator[SideTally]:
    assert isinstance(entry, FileSource)
    assert isinstance(sample, FileSource)
    name = " ".join(filter(None, [os.path.basename(entry.file), entry.argstring]))
    match = settings.match(replace(entry, id=name), replace(sample, id=module))
    with open_match(match, CapturedOutput(0)) as opened:
        for _ in opened.games:
            yield opened.tally.sides[ENTRY]


def _trial(settings: Settings, entry: Source) -> Generator[SideTally]:
    trials = play_trial(settings.options, settings.seed, Opponent, settings.games, False, (entry,))
    with closing(trials):
        for trial in trials:
            yield trial.agent
