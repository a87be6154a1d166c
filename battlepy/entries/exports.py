"""Whose each file is, in what Canvas and Moodle give for "download all submissions".

The forms are those of Canvas's `lib/content_zipper.rb` and Moodle's `mod_assign\\downloader`.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from battlepy.entries.source import Person

_CANVAS = re.compile(
    r"""
    (?: (?:LATE_)? anon_(?P<anonymous>[A-Za-z0-9]{5})
      | (?P<name>.*?) (?:_LATE|_late)? _(?P<number>[1-9]\d*) )
    _ (?: (?P<upload>[1-9]\d*)_(?P<file>.+) | (?P<page>(?:text|link)\.html) )
    """,
    re.VERBOSE,
)
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
_SURE_DIGITS = 3


class Upload(NamedTuple):
    path: str
    name: str
    """As the student's course page shows it. It is empty for a folder of their files."""
    order: int = 0
    """Canvas numbers uploads as they come."""


@dataclass
class Submission:
    person: Person
    uploads: list[Upload] = field(default_factory=list)


def submissions_among(paths: list[str]) -> list[Submission]:
    """Those of one folder's files and subfolders that are named as an export names them."""
    canvas = list(filter(None, map(_from_canvas, paths)))
    moodle = list(filter(None, map(_from_moodle, paths)))
    return _by_person(moodle or (canvas if _is_canvas(canvas, len(paths)) else []))


def is_surely_exported(path: str) -> bool:
    """Whether its name shows that, with no neighbours to go by."""
    canvas = _from_canvas(path)
    return bool(_from_moodle(path) or (canvas and _has_long_numbers(*canvas)))


def _from_canvas(path: str) -> tuple[Person, Upload] | None:
    if not (found := _CANVAS.fullmatch(_name_of(path))):
        return None
    person = Person(found["name"] or "", found["number"] or found["anonymous"])
    return person, Upload(path, found["file"] or found["page"], int(found["upload"] or 0))


def _from_moodle(path: str) -> tuple[Person, Upload] | None:
    if not (found := _MOODLE.fullmatch(_name_of(path))):
        return None
    # Only the default group has no number.
    return Person(found["name"], found["number"] or "0"), Upload(path, found["file"] or "")


def _name_of(path: str) -> str:
    return normalize("NFC", os.path.basename(path))


def _is_canvas(found: list[tuple[Person, Upload]], among: int) -> bool:
    """`bot_1_2_final.py` has the form too, so the numbers must behave as Canvas's do."""
    people = {person for person, _ in found}
    owners = {upload.order: person for person, upload in found}
    return (
        len(people) == len({person.number for person in people})
        and all(owners[upload.order] == person for person, upload in found if upload.order)
        and (len(found) * 2 > among or any(_has_long_numbers(*each) for each in found))
    )


def _has_long_numbers(person: Person, upload: Upload) -> bool:
    return min(len(person.number), len(str(upload.order))) >= _SURE_DIGITS


def _by_person(found: Iterable[tuple[Person, Upload]]) -> list[Submission]:
    submissions: dict[str, Submission] = {}
    for person, upload in found:
        submissions.setdefault(person.number, Submission(person)).uploads.append(upload)
    return list(submissions.values())
