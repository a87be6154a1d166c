"""Who takes part in a run: named agents, and folders or zips of entries."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from battlepy.common.errors import LoadError, UsageError
from battlepy.entries.assembly import Workspace, is_zip
from battlepy.entries.entry_folder import EntryFolder
from battlepy.entries.exports import is_surely_exported
from battlepy.entries.freeze import freeze
from battlepy.entries.ids import with_distinct_ids
from battlepy.entries.locate import folders_of, kept_apart, locate
from battlepy.entries.main_file import named_by
from battlepy.entries.origin import Origin
from battlepy.entries.source import FileSource, Person, RemoteSource


@dataclass
class Entries:
    """By spec. An agent that is named twice enters once."""

    sources: dict[str, FileSource | RemoteSource] = field(default_factory=dict)
    disqualified: dict[str, str] = field(default_factory=dict)
    """The reason for each."""
    people: dict[str, Person] = field(default_factory=dict)
    """For those from a course's export, disqualified or not."""
    paths: dict[str, str] = field(default_factory=dict)
    """The file or folder of each other one that came from a folder of entries."""
    from_strangers: bool = False
    """Whether any came from a folder of entries."""
    gauntlet: set[str] = field(default_factory=set)
    """The specs of those who are to play all the others."""
    origin: Origin = field(default_factory=Origin)

    def add(self, spec: str, find: Callable[[], FileSource | RemoteSource]) -> None:
        try:
            self.sources[spec] = find()
        except LoadError as error:
            self.disqualified[spec] = str(error)

    def freeze(self, *, trust: bool) -> None:
        """Also gives each an id of its own. Of two specs for one agent, the first enters."""
        by_id: dict[str, FileSource | RemoteSource] = {}
        for source in with_distinct_ids(self.sources.values()):
            first = by_id.setdefault(source.id, source)
            if source.spec in self.gauntlet:
                self.gauntlet = self.gauntlet - {source.spec} | {first.spec}
        self.sources = {}
        for source in by_id.values():
            self.add(source.spec, partial(freeze, source, trust=trust))


def gather(
    specs: Sequence[str],
    gauntlet: Sequence[str] = (),
    *,
    main: str | None = None,
    at_least_two: bool = True,
) -> Entries:
    """`main` names the file that plays, in each entry that has one of that name.

    With `at_least_two`, a folder that is named alone is a folder of entries whatever it holds.
    """
    _require_whole_export(specs)
    entries, workspace = Entries(origin=Origin(os.getcwd(), main)), Workspace()
    named, folders = [], set()
    is_alone = at_least_two and len(specs) == 1
    for spec in map(str.strip, specs):
        path = os.path.realpath(os.path.expanduser(spec))
        try:
            folder = _folder_of_entries(spec, path, workspace, is_alone) if spec else None
        except LoadError as error:
            entries.disqualified[spec] = str(error)
            continue
        if folder:
            _add_all(entries, folder, spec)
        else:
            entries.add(spec, partial(locate, spec, main))
            entries.origin.entry_folders.pop(spec, None)
            named.append(spec)
        if os.path.isdir(path) and (folder or spec in entries.disqualified):
            folders.add(path)
    for runner in (locate(spec, main) for spec in gauntlet):
        same = (spec for spec, source in entries.sources.items() if _is_same(source, runner))
        entries.gauntlet.add(entered := next(same, runner.spec))
        if entered not in entries.sources:
            entries.sources[runner.spec] = runner
            named.append(runner.spec)
    folders |= folders_of(entries.sources.values())
    for spec in entries.sources.keys() & named:
        entries.sources[spec] = kept_apart(entries.sources[spec], folders)
    if main:
        _require_used(main, entries)
    return entries


def _require_whole_export(specs: Sequence[str]) -> None:
    """Taken one by one, a student's files would be parted, and their name published."""
    paths = [os.path.abspath(spec) for spec in specs if os.path.exists(spec)]
    if len(exported := list(filter(is_surely_exported, paths))) > 1:
        folder, name = os.path.split(exported[0])
        raise UsageError(
            f"{name} and others are from a course's export, which is read as a whole. "
            f"Give the folder that holds them: {folder}"
        )


def _require_used(main: str, entries: Entries) -> None:
    """A file that is disqualified has no source, but the reason names it."""
    reasons = (re.findall(r"[^\s,:]*[^\s,:.]", reason) for reason in entries.disqualified.values())
    if not named_by(main, chain((source.file for source in entries.sources.values()), *reasons)):
        raise UsageError(
            f"no entry has its agent in a file named {main}. Check the spelling of --main, "
            "or leave it out."
        )


def _folder_of_entries(
    spec: str, path: str, workspace: Workspace, is_alone: bool
) -> EntryFolder | None:
    if not (os.path.isdir(path) or is_zip(path)):
        return None
    folder = EntryFolder(spec, path, workspace).without_wrappers()
    return None if folder.is_package or (not is_alone and folder.holds_one_agent) else folder


def _add_all(entries: Entries, folder: EntryFolder, given: str) -> None:
    entries.from_strangers = True
    for spec, outcome, person, path in folder.entries(entries.origin.main):
        entries.origin.entry_folders[spec] = given
        if isinstance(outcome, str):
            entries.disqualified[spec] = outcome
        else:
            entries.sources[spec] = outcome
        if person:
            entries.people[spec] = person
        else:
            entries.paths[spec] = path


def _is_same(one: FileSource | RemoteSource, other: FileSource | RemoteSource) -> bool:
    if isinstance(one, FileSource) and isinstance(other, FileSource):
        return (one.path, one.argstring) == (other.path, other.argstring)
    return one == other
