"""Which file of an entry plays. Where that is in doubt, the entry is refused.

Files are given by their places in the entry, with `/` between the parts.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING
from unicodedata import normalize

from battlepy.common.errors import LoadError
from battlepy.entries.bundled import LADDER
from battlepy.entries.files import is_package_file
from battlepy.entries.notebooks import is_notebook
from battlepy.entries.scan import Scan, scan

if TYPE_CHECKING:
    from battlepy.entries.programs import Programs

CODE_ENDINGS = (".py", ".ipynb")
AGENT_FORMS = "a .py file, a notebook, a program (.c, .cpp, .rs, .java or .js), a folder or a zip"
MAX_CODE_BYTES = 32 * 2**20
_MAX_NAMED = 6

_COPY_MARK = re.compile(r"(?: ?\(\d{1,2}\)|-\d{1,2}|-[0-9a-f-]{36}| - Copy| copy(?: \d+)?)\Z")
_SIDE_FOLDER = re.compile(
    r"_*(?:tests?|samples?|examples?|benchmarks?|opponents?|archived?|backups?|bak|build|dist"
    r"|old(?:er)?|previous)(?:[ _-]?(?:versions?|\d+))?(?: \(zip\))?",
    re.IGNORECASE,
)
_TEST_FILE = re.compile(r"test_.*|.*_test|tests?|conftest", re.IGNORECASE)
_HANDOUT = re.compile(r"template|starter|skeleton|example|sample(?!r)", re.IGNORECASE)
_ENGINE = ("battlepy", "battlePy")


def is_code(path: str) -> bool:
    return path.lower().endswith(CODE_ENDINGS)


def is_program(path: str) -> bool:
    """Source code in another language, or an executable. Python alone imports nothing for it."""
    if is_code(path) or os.path.isdir(path):
        return False
    from battlepy.languages.table import language_of

    return language_of(path) is not None


def is_source(name: str) -> bool:
    """Whether it is named like source code in any language."""
    if is_code(name) or "." not in os.path.basename(name):
        return is_code(name)
    from battlepy.languages.table import SOURCE_ENDINGS

    return name.lower().endswith(SOURCE_ENDINGS)


def program_strings(paths: Iterable[str]) -> set[str]:
    """The names by which the programs among these files may ask for others."""
    if not (programs := list(filter(is_program, paths))):
        return set()
    from battlepy.entries.programs import strings_in

    return strings_in(programs)


def is_handout(name: str) -> bool:
    """Whether it is named like the file that a course gives everyone to start from."""
    return bool(_HANDOUT.search(PurePosixPath(name).name))


def is_side_file(place: str) -> bool:
    """Tests, samples and old versions, which play only if the entry has nothing else."""
    path = PurePosixPath(place)
    return bool(_TEST_FILE.fullmatch(path.stem)) or any(
        map(_SIDE_FOLDER.fullmatch, path.parts[:-1])
    )


def earlier_names(name: str) -> list[str]:
    """From this name back to `bot.py`, for Canvas's `bot-1.py` or a browser's `bot (1).py`."""
    stem, ending = os.path.splitext(name)
    names = [name]
    while (mark := _COPY_MARK.search(stem)) and (stem := stem[: mark.start()]):
        names.append(stem + ending)
    return names


def without_copy_mark(name: str) -> str:
    return earlier_names(name)[-1]


def is_exported_as(notebook: Scan, script: Scan) -> bool:
    return not notebook.problem and notebook.definitions == script.definitions


def named_by(main: str | None, places: Iterable[str], ending: str = ".py") -> list[str]:
    """What `--main` means: that very place, or else a file of that name, or else a copy of one."""
    if not main:
        return []
    wanted = folded(main.strip().replace("\\", "/").removeprefix("./"))
    wanted += "" if is_code(wanted) else ending
    names = {place: folded(place) for place in places}
    fitting = (
        [place for place, name in names.items() if name == wanted]
        or [place for place, name in names.items() if name.endswith(f"/{wanted}")]
        or [p for p, name in names.items() if f"/{without_copy_mark(name)}".endswith(f"/{wanted}")]
    )
    return [place for place in fitting if not is_side_file(place)] or fitting


def folded(name: str) -> str:
    return normalize("NFC", name).casefold()


class Contents:
    """The files of one entry. `label` goes before their places in messages."""

    def __init__(self, folder: str, files: Iterable[str], label: str = "") -> None:
        start = len(folder.rstrip(os.sep)) + 1
        self.paths = {file[start:].replace(os.sep, "/"): file for file in sorted(files)}
        self.label = label
        code = [place for place in self.paths if is_code(place) and not self._is_ours(place)]
        scripts = (self.paths[place] for place in code if not is_notebook(place))
        if sum(map(os.path.getsize, scripts)) > MAX_CODE_BYTES:
            raise LoadError(
                f"{label or 'it'} holds over {MAX_CODE_BYTES >> 20} MiB of Python. "
                "Keep data in files of its own, and leave libraries out."
            )
        self.code: Mapping[str, Scan] = {place: scan(self.paths[place]) for place in code}
        self.has_programs = any(map(is_program, self.paths.values()))
        self._defining = Counter(_module_of(p) for p in code if self.code[p].defines_agent)

    @cached_property
    def programs(self) -> Programs:
        from battlepy.entries.programs import Programs

        return Programs(self.paths, is_side_file)

    def main_file(self, main: str | None = None, unread: Mapping[str, str] | None = None) -> str:
        """`unread` says why, for each file that may hold an agent but could not be opened."""
        unread = unread or {}
        choices = self._without_copies(self.choices(main))
        if len(choices) != 1 and not any(map(self._could_play, choices)):
            raise LoadError(next(iter(unread.values()), None) or self._why_none())
        if len(choices) == 1 and not self._named(main, choices):
            choices += [place for place in unread if _may_replace(place, choices[0])]
        if len(choices) > 1:
            raise LoadError(self._doubt(choices, unread))
        if problem := self._problem_in(choices[0]):
            raise LoadError(problem)
        return choices[0]

    def choices(self, main: str | None = None, *, pointers: bool = True) -> list[str]:
        """The files that could be meant to play. A program that speaks no protocol is a helper.

        With `pointers`, a file that only imports `Agent` settles it.
        """
        python = self._python_choices(main, pointers)
        if not self.has_programs or named_by(main, python) or any(map(is_package_file, python)):
            return python
        programs = self.programs
        if named := named_by(main, programs.languages, ""):
            return named
        if self.code and not programs.speak(with_executables=not python):
            return python
        players = [p for p in python if self.code[p].defines_agent or self.code[p].has_player]
        both = [*players, *programs.mains()]
        return [place for place in both if not (is_side_file(place) or is_handout(place))] or both

    def _named(self, main: str | None, places: list[str]) -> list[str]:
        return named_by(main, places) or named_by(main, places, "")

    def _could_play(self, place: str) -> bool:
        return place not in self.code or looks_like_agent(self.code[place])

    def _problem_in(self, place: str) -> str | None:
        return self.code[place].problem_in(self.label + place) if place in self.code else None

    def _python_choices(self, main: str | None, pointers: bool) -> list[str]:
        agents = [place for place, found in self.code.items() if looks_like_agent(found)]
        current = [place for place in agents if not is_side_file(place)]
        named = [
            place
            for place in named_by(main, self.code)
            if not (current and is_side_file(place)) or folded(main or "") == folded(place)
        ]
        # One of that name that lacks `Agent` still plays, so that its author hears of that.
        unready = [p for p in named if self.code[p].has_player or self.code[p].problem]
        if named := [place for place in named if place in agents] or unready:
            return named
        if pointers and (pointing := self._pointers(current)):
            return pointing
        current = self._without_parts([place for place in current if not self._borrows(place)])
        if current and not all(map(is_handout, current)):
            return current
        spare = [place for place in agents if is_side_file(place) and not self._borrows(place)]
        unfinished = self._unfinished(agents)
        if current:
            return [*current, *unfinished, *spare]
        return unfinished or self._without_parts(spare)

    def _is_ours(self, place: str) -> bool:
        """A copy of the engine or of its samples, as a clone of the starter has."""
        parts = PurePosixPath(place).with_suffix("").parts
        for at, part in enumerate(parts[:-1]):
            if part == "samples" and parts[at + 1] in LADDER:
                return True
            if part in _ENGINE and "/".join([*parts[: at + 1], "ship.py"]) in self.paths:
                return True
        return False

    def _borrows(self, place: str) -> bool:
        """Whether its `Agent` is that of another of these files, as a test's or a script's is."""
        module = self.code[place].agent_from
        name = (module or "").rpartition(".")[2]
        if module is None or module.partition(".")[0] == "samples":
            return False
        return self._defining[name] > (name == _module_of(place))

    def _pointers(self, agents: list[str]) -> list[str]:
        """An `__init__.py`, or a file that only imports `Agent`, settles it for those below."""
        agents = [
            place
            for place in agents
            if self.code[place].only_imports or is_package_file(place) or not self._borrows(place)
        ]
        depth = min((place.count("/") for place in agents), default=0)
        top = [place for place in agents if place.count("/") == depth]
        pointers = list(filter(is_package_file, top)) or list(filter(self._borrows, top))
        return [
            pointer
            for pointer in pointers
            if all(place.startswith(pointer[: pointer.rfind("/") + 1]) for place in agents)
        ]

    def _without_parts(self, agents: list[str]) -> list[str]:
        """One that another imports from a subfolder, such as a base class, is part of that one."""
        depths: dict[str, int] = {}
        for place in sorted(agents, key=lambda place: -place.count("/")):
            for name, _ in self.code[place].imports:
                depths[name] = place.count("/")

        def is_part(place: str) -> bool:
            parts = PurePosixPath(place.removesuffix("/__init__.py")).with_suffix("").parts
            return any(
                depths.get(".".join(parts[depth:])) == depth for depth in range(place.count("/"))
            )

        return [place for place in agents if not is_part(place)]

    def _unfinished(self, agents: list[str]) -> list[str]:
        """Files that may be the author's real work, although they lack the line with `Agent`."""
        modules = (name for found in self.code.values() for name, _ in found.imports)
        imported = {part for module in modules for part in module.split(".")}
        names = set(map(_module_of, agents))
        return [
            place
            for place, found in self.code.items()
            if not (looks_like_agent(found) or is_side_file(place))
            and (found.has_player or found.problem or _module_of(place) in names)
            and (_module_of(place) not in imported or _module_of(place) in names)
        ]

    def _without_copies(self, places: list[str]) -> list[str]:
        if len(places) > _MAX_NAMED:
            return places
        kept: list[str] = []
        for place in sorted(places, key=lambda p: (is_notebook(p), p.count("/"), len(p))):
            if not any(self._is_copy(place, of) for of in kept):
                kept.append(place)
        return sorted(kept)

    def _is_copy(self, place: str, of: str) -> bool:
        if is_notebook(place) and of in self.code and not is_notebook(of):
            is_namesake = _module_of(place) == _module_of(of)
            return is_namesake and is_exported_as(self.code[place], self.code[of])
        from filecmp import cmp

        here, there = (name[: name.rfind("/") + 1] for name in (place, of))
        twins = {p: there + p.removeprefix(here) for p in self.paths if p.startswith(here)}
        return all(
            one == twin
            or (twin in self.paths and cmp(self.paths[one], self.paths[twin], shallow=False))
            for one, twin in (twins | {place: of}).items()
        )

    def _doubt(self, choices: list[str], unread: Mapping[str, str]) -> str:
        names = ", ".join(self.label + place for place in choices[:_MAX_NAMED])
        more = f" and {len(choices) - _MAX_NAMED:,} more" if len(choices) > _MAX_NAMED else ""
        problems = (unread.get(p) or self._problem_in(p) for p in choices)
        problem = next(filter(None, problems), None)
        return (
            f"several files could be the agent: {names}{more}. Keep one, or name it with --main."
            + (f" Also, {problem}" if problem else "")
        )

    def _why_none(self) -> str:
        entry = self.label.rstrip("/") or "the entry"
        problems = (found.problem_in(self.label + place) for place, found in self.code.items())
        if problem := next(filter(None, problems), None):
            return problem
        if self.code:
            return f"no file in {entry} defines `Agent`. End one with `Agent = YourClass`."
        if any(map(is_code, self.paths)):
            return f"{entry} holds only BattlePy's own code. Put the agent in a file of its own."
        if self.has_programs:
            return f"no file in {entry} has a `main` that plays. See docs/languages.md."
        names = ", ".join(list(self.paths)[:_MAX_NAMED])
        held = f"no source code, only {names}" if names else "no file that can be used"
        return f"{entry} holds {held}. Hand in the agent's source code."


def looks_like_agent(found: Scan) -> bool:
    """A file that cannot be parsed counts too, or an older one would play in its place."""
    return found.defines_agent or bool(found.problem and found.has_player)


def _may_replace(unread: str, choice: str) -> bool:
    """Whether a file that cannot be opened may be the author's real work, or a later version."""
    one, other = (folded(PurePosixPath(p).name).partition(".")[0] for p in (unread, choice))
    is_namesake = without_copy_mark(one) == without_copy_mark(other)
    return is_handout(choice) or is_side_file(choice) or (is_namesake and not is_side_file(unread))


def _module_of(place: str) -> str:
    path = PurePosixPath(place)
    return (
        path.parent.name if path.stem == "__init__" else without_copy_mark(path.stem + ".py")[:-3]
    )
