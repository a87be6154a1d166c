"""Grades as rows, for `grade --json` and for a spreadsheet."""

from collections.abc import Mapping, Sequence

from battlepy.authoring.grade.grades import ENTRY, Baseline, Grade
from battlepy.authoring.grade.likeness import Likeness
from battlepy.authoring.grade.run import Grading
from battlepy.report.results_json import Json
from battlepy.report.standings_csv import csv_table
from battlepy.stats.intervals import Mean


def grades_json(run: Grading, likenesses: Mapping[str, Likeness], pages: Mapping[str, str]) -> Json:
    """`likenesses` and the names of the feedback `pages` are by spec."""
    return {
        "seed": run.settings.seed,
        "baselines": [baseline.label for baseline in run.baselines],
        "grades": _rows(run, likenesses, pages),
    }


def grades_csv(run: Grading, likenesses: Mapping[str, Likeness], pages: Mapping[str, str]) -> bytes:
    rows = _rows(run, likenesses, pages)
    return csv_table(list(rows[0]), rows)


def _rows(run: Grading, likenesses: Mapping[str, Likeness], pages: Mapping[str, str]) -> list[Json]:
    return [
        _row(grade, run.baselines, likenesses.get(grade.spec, Likeness()), pages.get(grade.spec))
        for grade in run.grades
    ]


def _row(grade: Grade, baselines: Sequence[Baseline], like: Likeness, page: str | None) -> Json:
    exam = grade.examination
    row: Json = {
        "id": grade.id,
        "student": grade.person and grade.person.name,
        "file": (grade.source and grade.source.file) or None,
        "status": grade.status,
        "faults": len(grade.failures) if exam else None,
        "forfeits": grade.forfeits if grade.is_complete else None,
        "fleets_sunk": exam and exam.sunk,
        **_mean(("mean_shots", "mean_low", "mean_high"), exam.mean_shots if exam else Mean(), 2),
    }
    for baseline in baselines:
        series = grade.series.get(baseline.source.id)
        names = [f"{baseline.label}_{part}" for part in ("win_rate", "low", "high")]
        row |= _mean(names, series.win_rate(ENTRY) if series else Mean(), 4)
    first_fault = grade.failures[0].fault.message if grade.failures else None
    return row | {
        "same_code_group": like.group,
        "note": like.note or None,
        "problem": grade.problem or first_fault,
        "name": grade.name or None,
        "entry": grade.spec,
        "feedback": page,
    }


def _mean(names: Sequence[str], mean: Mean, digits: int) -> Json:
    return {name: value and round(value, digits) for name, value in zip(names, mean, strict=True)}
