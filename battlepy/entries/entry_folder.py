"""A folder of entries, or a zip of one: what lies in it, and whose each thing is."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from battlepy.common.errors import LoadError
from battlepy.entries.assembly import (
    UNREADABLE_ENDINGS,
    Workspace,
    assemble,
    assemble_uploads,
    copy_file,
    is_unpacked_in,
    is_zip,
    stem_of,
)
from battlepy.entries.clutter import is_clutter
from battlepy.entries.exports import Submission, submissions_among
from battlepy.entries.files import is_package_file, own_files
from battlepy.entries.finder import Finder
from battlepy.entries.locate import from_assembled, from_file
from battlepy.entries.main_file import (
    AGENT_FORMS,
    Contents,
    is_code,
    is_exported_as,
    is_handout,
    is_program,
    is_source,
)
from battlepy.entries.neighbours import Neighbours
from battlepy.entries.notebooks import is_notebook
from battlepy.entries.scan import scan
from battlepy.entries.source import FileSource, Person

_MAX_WRAPPERS = 4
_HANDED_IN_ENDINGS = (
    *UNREADABLE_ENDINGS,
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".pyc", ".exe", ".jar"),
)
"""Loose files that are somebody's attempt at an entry. Others, such as `grades.csv`, are not."""


class Entry(NamedTuple):
    spec: str
    outcome: FileSource | str
    """The agent, or why there is none."""
    person: Person | None = None
    path: str = ""
    """Its file or folder, unless it is from an export."""


class EntryFolder:
    """`given` is how the user named it, and `path` is its real path."""

    def __init__(self, given: str, path: str, workspace: Workspace) -> None:
        self.given, self._workspace = given, workspace
        self.path = self._unpacked(path) if is_zip(path) else path
        try:
            paths = [os.path.join(self.path, name) for name in sorted(os.listdir(self.path))]
        except OSError as error:
            raise LoadError(f"{given} cannot be read: {error.strerror}.") from None
        paths = [path for path in paths if not is_clutter(path)]
        self._submissions = submissions_among(paths)
        exported = {upload.path for each in self._submissions for upload in each.uploads}
        self._others = [path for path in paths if path not in exported]
        self._children = _possible_entries(self._others)

    def without_wrappers(self, most: int = _MAX_WRAPPERS) -> EntryFolder:
        """A zip of a folder of entries holds just that folder."""
        if most and not self._submissions and len(self._children) == 1:
            (only,) = self._children
            if (os.path.isdir(only) or is_zip(only)) and not os.path.islink(only):
                inner = EntryFolder(self._spec(only), only, self._workspace)
                if not (inner := inner.without_wrappers(most - 1)).holds_one_agent:
                    return inner
        return self

    @property
    def is_package(self) -> bool:
        return any(is_package_file(path) and scan(path).defines_agent for path in self._others)

    @cached_property
    def holds_one_agent(self) -> bool:
        """Tells `bots/alice/` from `bots/`, where they do not look the same."""
        if self._submissions:
            return False
        try:
            choices = Contents(self.path, own_files(self.path)).choices(pointers=False)
        except LoadError:
            return False
        holders = {place.partition("/")[0] for place in choices}
        zips = list(filter(is_zip, self._children))
        # Beside an agent, one zip is more likely its data than a rival.
        if len(zips) > bool(holders):
            holders.update(zips)
        return len(holders) < 2 or (len(holders) == 2 and any(map(is_handout, holders)))

    def entries(self, main: str | None) -> Iterator[Entry]:
        for submission in self._submissions:
            name, number = person = submission.person
            spec = self._spec(f"{name}_{number}" if name else number)
            yield Entry(spec, _outcome(partial(self._submitted, spec, submission, main)), person)
        neighbours = Neighbours(self.path, self._others)
        outcomes = {
            path: _outcome(partial(self._loose, path, neighbours, main)) for path in self._children
        }
        for path, outcome in outcomes.items():
            if path not in neighbours.shared:
                yield Entry(self._spec(path), outcome, path=path)

    def _unpacked(self, path: str) -> str:
        from battlepy.entries.archives import unpack

        folder = self._workspace.new_path(stem_of(path))
        unpack(path, folder, self._workspace.allowance, self.given)
        return folder

    def _spec(self, path: str) -> str:
        inside = os.path.join(self.given, os.path.basename(path))
        return os.path.normpath(inside).replace(os.sep, "/")

    def _submitted(self, spec: str, submission: Submission, main: str | None) -> FileSource:
        uploads = submission.uploads
        for upload in uploads:
            _require_no_link(upload.path, upload.name or "the entry")
        if len(uploads) == 1 and not uploads[0].name:
            assembled = assemble(uploads[0].path, self._workspace)
        else:
            assembled = assemble_uploads(uploads, self._workspace, "entry")
        source = from_assembled(spec, None, assembled, main, self._workspace)
        return replace(source, id=submission.person.number, default_name="")

    def _loose(self, path: str, neighbours: Neighbours, main: str | None) -> FileSource:
        spec = self._spec(path)
        _require_no_link(path, spec)
        if os.path.isdir(path) or is_zip(path):
            return self._subfolder(spec, path, neighbours, main)
        if is_program(path):
            from battlepy.entries.programs import loose_program

            return self._held(loose_program(spec, path))
        if not is_code(path):
            raise LoadError(f"{spec} is not {AGENT_FORMS}. Hand in one of those.")
        if problem := scan(path).problem_in(spec):
            raise LoadError(problem)
        helpers = neighbours.helpers_of(path, [scan(path)])
        neighbours.require_alone(path, helpers, spec)
        listed = frozenset({path, *helpers})
        finder = Finder((self.path,), listed=listed, among_strangers=True)
        return self._held(from_file(spec, None, path, finder))

    def _held(self, source: FileSource) -> FileSource:
        """One that was unpacked keeps the temporary folder alive."""
        is_temporary = self._workspace.holds(source.path)
        return replace(source, copy=self._workspace.folder if is_temporary else None)

    def _subfolder(
        self, spec: str, path: str, neighbours: Neighbours, main: str | None
    ) -> FileSource:
        assembled = assemble(path, self._workspace, f"{spec}/")
        code = assembled.contents.code
        own = {part.removesuffix(".py") for place in code for part in place.split("/")}
        helpers = neighbours.helpers_of(path, code.values(), own)
        if (parent := os.path.dirname(assembled.folder)) != self.path:
            places = {file: os.path.relpath(file, self.path) for file in helpers}
            for file, place in places.items():
                copy_file(file, os.path.join(parent, place), place)
            helpers = {os.path.join(parent, place) for place in places.values()}
        return from_assembled(spec, None, assembled, main, self._workspace, helpers)


def _possible_entries(paths: list[str]) -> list[str]:
    """Not a zip that is unpacked beside itself, nor what is made from the entry beside it."""
    folders = {path.casefold(): path for path in paths if os.path.isdir(path)}
    scripts = {path[:-3].casefold(): path for path in paths if path.lower().endswith(".py")}
    sources = {os.path.splitext(path)[0].casefold() for path in paths if is_source(path)}

    def is_possible(path: str) -> bool:
        stem = os.path.splitext(path)[0].casefold().removesuffix(".tar")
        if is_notebook(path) and stem in scripts:
            return not is_exported_as(scan(path), scan(scripts[stem]))
        if is_code(path) or os.path.isdir(path) or not os.path.exists(path):
            return not is_package_file(path)
        if is_zip(path):
            return not (stem in folders and is_unpacked_in(folders[stem], path))
        has_twin = stem in folders or stem in scripts
        if is_source(path) and is_program(path):
            from battlepy.entries.programs import speaks

            return not has_twin or speaks(path)
        is_handed_in = path.lower().endswith(_HANDED_IN_ENDINGS) or is_program(path)
        return is_handed_in and not (has_twin or stem in sources)

    return list(filter(is_possible, paths))


def _outcome(find: Callable[[], FileSource]) -> FileSource | str:
    try:
        return find()
    except LoadError as error:
        return str(error)


def _require_no_link(path: str, name: str) -> None:
    """It could lead to a rival, or to any file of the organiser's."""
    if os.path.islink(path):
        raise LoadError(f"{name} is a link. Put a copy of what it leads to in its place.")
