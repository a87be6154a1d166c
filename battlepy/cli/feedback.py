"""`grade --feedback`: where each page goes, and the commands on it."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import count
from unicodedata import normalize

from battlepy.authoring.check.opponents import OPPONENTS
from battlepy.authoring.grade.examination import Sighting
from battlepy.authoring.grade.examiner import practice_seed
from battlepy.authoring.grade.grades import Grade
from battlepy.authoring.grade.repeating import is_one_file
from battlepy.authoring.grade.run import Grading
from battlepy.cli.command import notify, write_file
from battlepy.cli.flags import unusual_flags
from battlepy.cli.report import may_replace
from battlepy.common.errors import LoadError, UsageError
from battlepy.common.paths import is_within
from battlepy.common.shell import command_line
from battlepy.common.text import counted
from battlepy.entries.gather import Entries
from battlepy.entries.locate import locate
from battlepy.entries.main_file import is_code

_MOST_NAME_BYTES = 200


def page_names(specs: Iterable[str]) -> dict[str, str]:
    """By spec. Any system can hold them side by side, even one that ignores case."""
    names, taken = {}, set()
    for spec in sorted(specs):
        last = normalize("NFC", os.path.basename(os.path.abspath(spec)))
        stem = re.sub(r"(?i)\.(py|ipynb|zip)$", "", last)
        stem = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]|^\.', "_", stem) or "entry"
        # The end, because that is where an export has the student's number.
        stem = stem.encode()[-_MOST_NAME_BYTES:].decode(errors="ignore")
        forms = (f"{stem}{f'-{n}' * (n > 1)}.html" for n in count(1))
        names[spec] = name = next(form for form in forms if form.casefold() not in taken)
        taken.add(name.casefold())
    return names


def check_feedback_folder(
    folder: str, specs: Sequence[str], names: Iterable[str], others: Iterable[str | None]
) -> None:
    """Before the run, so that none is played in vain. `others` are the run's other files."""
    real = os.path.realpath(folder)
    for spec in specs:
        if is_within(real, os.path.realpath(os.path.expanduser(spec))):
            raise UsageError(
                f"{folder} lies among the entries, and would pass for one. Name a folder elsewhere."
            )
    for path in filter(None, others):
        if is_within(os.path.realpath(path), real):
            raise UsageError(f"{path} is not for the students. Keep it outside {folder}.")
    for page in (os.path.join(folder, name) for name in names):
        if not may_replace(page):
            raise UsageError(f"{page} exists, and is not a page of ours. Name another folder.")
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{folder} cannot be made: {error.strerror}. Name another.") from None


def write_feedback(
    run: Grading, folder: str, names: Mapping[str, str], entries: Entries, main: str | None
) -> None:
    from battlepy.report.html.feedback import Feedback

    feedback = Feedback(run)
    for grade in run.grades:
        agent = _own_agent(grade, entries.paths.get(grade.spec), main)
        page = feedback.render(grade, partial(_command, run, agent) if agent else None)
        write_file(os.path.join(folder, names[grade.spec]), page.encode())
    notify(f"Wrote {counted(len(run.grades), 'page')} of feedback in {folder}")


def _own_agent(grade: Grade, path: str | None, main: str | None) -> list[str]:
    """How its author names it, beside what they handed in. Empty if that would show nothing."""
    if source := grade.source:
        if not source.file:
            return [source.spec]
        name, *rest = [source.file] if is_one_file(source) else [".", "--main", source.file]
        return [" ".join(filter(None, [name, source.argstring])), *rest]
    if path and _loads_alone(path, main):
        return []
    is_file = not grade.person and (is_code(grade.spec) or grade.spec.lower().endswith(".zip"))
    return [grade.id if is_file else ".", *(["--main", main] if main else [])]


def _loads_alone(path: str, main: str | None) -> bool:
    """Then what is wrong is how it lies among the others."""
    try:
        locate(path, main)
    except LoadError:
        return False
    return True


def _command(run: Grading, agent: Sequence[str], seen: Sighting | None) -> str:
    """It shows this fault, or with none, it is the whole check."""
    words: list[object] = ["check", *agent]
    if seen and seen.opponent in OPPONENTS:
        words += ["--opponent", seen.opponent]
    elif seen:
        words = ["battle", "--p1", *agent, "--p2", seen.opponent]
    if seen:
        words += ["--seed", practice_seed(run.settings.seed), "--games", seen.first_game]
    return command_line("battlepy", *words, *unusual_flags(run.settings.options))
