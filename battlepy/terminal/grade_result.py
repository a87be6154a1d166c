"""A grading's result in a terminal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import click

from battlepy.authoring.grade.grades import BASELINE, ENTRY, Baseline, Grade
from battlepy.authoring.grade.likeness import Likeness
from battlepy.authoring.grade.run import Grading
from battlepy.common.text import clip, counted, plain
from battlepy.terminal.wording import table_lines

_NAME_WIDTH = 32


def grade_lines(run: Grading, likenesses: Mapping[str, Likeness]) -> Iterator[str]:
    if run.loaded:
        labels = (clip(baseline.label, _NAME_WIDTH) for baseline in run.baselines)
        rows = [_row(grade, run.baselines) for grade, _ in run.loaded]
        yield from table_lines([("Entry", "Faults", "Shots", *labels), *rows])
        yield (
            f"Mean shots on {counted(run.fleets, 'fleet')}, and games won in "
            f"{counted(run.repeats, 'match', 'matches')} of {run.settings.games:,} against each."
        )
        if any(g.examination and g.examination.sunk < run.fleets for g in run.grades):
            rules = run.settings.options.rules
            shots = counted(rules.width * rules.height, "shot")
            yield f"A fleet that an entry did not sink counts as {shots}."
        yield ""
    for lines in _problem_lines(run), _likeness_lines(run, likenesses), _baseline_lines(run):
        if part := list(lines):
            yield from [*part, ""]
    graded = sum(grade.is_complete for grade in run.grades)
    entries = counted(len(run.grades), "entry", "entries")
    yield f"Graded {graded:,} of {entries}. Keep the seed from the students: {run.settings.seed}"


def _who(grade: Grade) -> str:
    return f"{grade.person.name} {grade.id}".strip() if grade.person else grade.id


def _row(grade: Grade, baselines: Sequence[Baseline]) -> list[str]:
    shots = grade.examination and grade.examination.mean_shots.value
    played = (grade.series.get(baseline.source.id) for baseline in baselines)
    return [
        clip(_who(grade), _NAME_WIDTH),
        str(len(grade.failures)) if grade.examination else "-",
        f"{shots:.1f}" if shots else "-",
        *(f"{series.win_rate(ENTRY).value:.1%}" if series else "-" for series in played),
    ]


def _problem_lines(run: Grading) -> Iterator[str]:
    for grade in run.grades:
        if grade.problem:
            yield click.style(plain(f"{_who(grade)} did not load: {grade.problem}"), fg="red")


def _likeness_lines(run: Grading, likenesses: Mapping[str, Likeness]) -> Iterator[str]:
    alike = defaultdict(list)
    for grade in run.grades:
        if likeness := likenesses.get(grade.spec):
            alike[likeness].append(_who(grade))
    if alike:
        yield "Worth a look. There may be a good reason, and no grade is changed:"
    for likeness, names in alike.items():
        what = likeness.note or "the same code but for comments, layout and names"
        yield plain(f"  {', '.join(names)}: {what}")


def _baseline_lines(run: Grading) -> Iterator[str]:
    for baseline in run.baselines:
        played = filter(None, (grade.series.get(baseline.source.id) for grade in run.grades))
        causes = [c for s in played for c in s.total.sides[BASELINE].causes.values() if not c.late]
        if causes:
            games = counted(sum(cause.count for cause in causes), "game")
            text = f"The baseline {baseline.label} forfeited {games}, counted as won"
            yield click.style(plain(f"{text}: {causes[0].fault.message}"), fg="yellow")
