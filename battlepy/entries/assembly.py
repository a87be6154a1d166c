"""Making one folder of what a person handed in: zips unpacked, and files under their own names."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from battlepy.common.errors import LoadError
from battlepy.entries.exports import Upload, is_surely_exported, submissions_among
from battlepy.entries.file_names import is_specific, matches
from battlepy.entries.files import MAX_BYTES, MAX_FILES, own_files, require_small
from battlepy.entries.frozen_folder import FrozenFolder
from battlepy.entries.main_file import (
    Contents,
    earlier_names,
    folded,
    is_code,
    is_source,
    program_strings,
    without_copy_mark,
)
from battlepy.entries.scan import Scan, scan

if TYPE_CHECKING:
    from battlepy.entries.archives import Allowance

MAX_EXPORT_FILES = 200_000
MAX_EXPORT_BYTES = 4 * 2**30
MAX_NESTING = 3
UNREADABLE_ENDINGS = (".7z", ".rar", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".py.txt", ".pyw")
"""Files that may well hold an agent."""


def is_zip(path: str) -> bool:
    return path.lower().endswith(".zip") and os.path.isfile(path)


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def is_unpacked_in(folder: str, path: str) -> bool:
    """Whether the folder holds all the code of this zip. If not, the zip is another version."""
    from zlib import crc32

    from battlepy.entries.archives import Allowance, checksums

    packed = checksums(path, Allowance(MAX_FILES, MAX_BYTES), is_source)
    try:
        files = filter(is_source, own_files(folder)) if packed else ()
        return packed is not None and packed <= {crc32(Path(f).read_bytes()) for f in files}
    except LoadError, OSError:
        return False


class Workspace:
    """A temporary folder, made when first needed. It lasts as long as an agent refers to it."""

    def __init__(self) -> None:
        self.folder: FrozenFolder | None = None
        self._numbers = count()

    @cached_property
    def allowance(self) -> Allowance:
        """For the zips that hold entries. Each entry's own zips have one to themselves."""
        from battlepy.entries.archives import Allowance

        return Allowance(MAX_EXPORT_FILES, MAX_EXPORT_BYTES)

    def new_path(self, name: str) -> str:
        """It has a parent folder to itself, and does not exist yet."""
        self.folder = self.folder or FrozenFolder()
        return os.path.join(self.folder.path, str(next(self._numbers)), name.strip(". ") or "entry")

    def holds(self, path: str) -> bool:
        return self.folder is not None and path.startswith(self.folder.path + os.sep)


@dataclass
class Assembled:
    folder: str
    contents: Contents
    unread: dict[str, str] = field(default_factory=dict)
    """Why, for each file that may hold an agent but cannot be opened."""

    def main_file(self, main: str | None) -> str:
        agents = (place for place, found in self.contents.code.items() if found.defines_agent)
        names = sorted(filter(is_surely_exported, {n for p in agents for n in p.split("/")}))
        if len(submissions_among(names)) > 1:
            raise LoadError(
                f"{self.contents.label.rstrip('/') or 'the entry'} holds a course's export, not "
                "one agent. Give the export itself to `tournament`, `grade` or `score`."
            )
        return self.contents.main_file(main, self.unread)


def assemble(path: str, workspace: Workspace, label: str = "") -> Assembled:
    """A folder or a zip. A folder that needs no change is used where it lies."""
    if is_zip(path):
        upload = Upload(path, os.path.basename(path))
        return assemble_uploads([upload], workspace, stem_of(path), label)
    contents = Contents(path, own_files(path, label), label)
    mentions = _Mentions(contents.code.values(), contents.paths.values())
    if any(_packed(contents, mentions)) or any(_renamed(contents, mentions)):
        return assemble_uploads([Upload(path, "")], workspace, os.path.basename(path), label)
    return Assembled(path, contents, _unreadable(contents, mentions, label))


def assemble_uploads(
    uploads: Sequence[Upload], workspace: Workspace, name: str, label: str = ""
) -> Assembled:
    from battlepy.entries.archives import Allowance, unpack

    folder, allowance = workspace.new_path(name), Allowance(MAX_FILES, MAX_BYTES)
    files = _latest(uploads, label)
    if len(files) == 1 and is_zip(only := next(iter(files.values()))):
        is_named = label and only == uploads[0].path
        unpack(only, folder, allowance, label.rstrip("/") if is_named else label + min(files))
    else:
        require_small(files.values(), label)
        os.makedirs(folder)
        for place, file in files.items():
            copy_file(file, os.path.join(folder, place), label + place)
    unread: dict[str, str] = {}
    for depth in count(1):
        contents = Contents(folder, own_files(folder, label), label)
        mentions = _Mentions(contents.code.values(), contents.paths.values())
        if not (zips := [place for place in _packed(contents, mentions) if place not in unread]):
            break
        for place in zips:
            try:
                if depth > MAX_NESTING:
                    raise LoadError(f"{label}{place} lies in too many zips. Hand in just one.")
                _unpack_in_place(contents.paths[place], allowance, label + place)
            except LoadError as error:
                unread[place] = str(error)
    if renamed := dict(_renamed(contents, mentions)):
        for old, new in renamed.items():
            os.rename(old, new)
        contents = Contents(folder, own_files(folder, label), label)
    return Assembled(folder, contents, unread | _unreadable(contents, mentions, label))


def _unpack_in_place(path: str, allowance: Allowance, name: str) -> None:
    """`utils.zip` becomes `utils/`, and not `utils/utils/` if it is a zip of that folder."""
    from battlepy.entries.archives import unpack

    folder = os.path.splitext(path)[0]
    if os.path.lexists(folder):
        folder += " (zip)"
    unpack(path, folder, allowance, name)
    os.remove(path)
    if os.listdir(folder) == [stem_of(path)]:
        os.rename(folder, path)
        os.rename(os.path.join(path, stem_of(path)), folder)
        os.rmdir(path)


def copy_file(file: str, to: str, name: str) -> None:
    import shutil

    if not os.access(file, os.R_OK):
        raise LoadError(f"{name} cannot be read. Mend its permissions.")
    try:
        os.makedirs(os.path.dirname(to), exist_ok=True)
        shutil.copyfile(file, to)
    except FileExistsError, IsADirectoryError, NotADirectoryError:
        raise LoadError(f"{name} is both a file and a folder. Hand in only one.") from None


class _Mentions:
    """The names by which an entry's code asks for files."""

    def __init__(self, scans: Iterable[Scan], paths: Iterable[str]) -> None:
        self._scans, self._paths = list(scans), list(paths)

    @cached_property
    def names(self) -> set[str]:
        strings = program_strings(self._paths).union(*(found.strings for found in self._scans))
        texts = (text.replace("\\", "/") for text in strings)
        modules = (name for found in self._scans for name, _ in found.imports)
        return {text.rpartition("/")[2] for text in texts} | {
            f"{part}.py" for module in modules for part in module.split(".")
        }

    @cached_property
    def patterns(self) -> set[str]:
        return {pattern.rpartition("/")[2] for found in self._scans for pattern in found.patterns}

    def wanted_name(self, name: str) -> str | None:
        """The file's name, with as many of its copy marks as the code expects."""
        forms = earlier_names(name)
        if exact := next((form for form in forms if form in self.names), None):
            return exact
        for pattern in () if is_code(name) else sorted(self.patterns, key=is_specific)[::-1]:
            if fitting := [form for form in forms if matches(pattern, form)]:
                return fitting[-1] if is_specific(pattern) else name
        return None


def _latest(uploads: Sequence[Upload], label: str) -> dict[str, str]:
    """Files by their places. Canvas adds `-1` to a name that the student has used before."""
    scans = (scan(upload.path) for upload in uploads if is_code(upload.name))
    mentions = _Mentions(scans, (upload.path for upload in uploads))
    named = {}
    for path, name, order in sorted(uploads, key=lambda upload: upload.order):
        if order:
            name = mentions.wanted_name(name) or without_copy_mark(name)
        named[name or path] = Upload(path, name)
    files: dict[str, str] = {}
    for path, name, _ in named.values():
        if os.path.isdir(path):
            below = own_files(path, label)
            files |= {os.path.join(name, os.path.relpath(file, path)): file for file in below}
        elif os.path.isfile(path):
            files[name or os.path.basename(path)] = path
    return files


def _packed(contents: Contents, mentions: _Mentions) -> Iterator[str]:
    """Zips, but not those that the code opens itself or that are unpacked already."""
    for place, path in contents.paths.items():
        if (
            is_zip(path)
            and mentions.wanted_name(os.path.basename(path)) is None
            and not (os.path.isdir(path[:-4]) and is_unpacked_in(path[:-4], path))
        ):
            yield place


def _renamed(contents: Contents, mentions: _Mentions) -> Iterator[tuple[str, str]]:
    """From `helper (1).py` to `helper.py`, if the code asks for that and has only one.

    Likewise from `Data.txt` to `data.txt`, which are one name on Windows and macOS.
    """
    copies: dict[str, list[str]] = {}
    spellings = {folded(name): name for name in sorted(mentions.names) if "." in name}
    for path in contents.paths.values():
        folder, name = os.path.split(path)
        plain = without_copy_mark(name)
        if not (is_source(name) or plain in mentions.names):
            plain = spellings.get(folded(plain), plain)
        if plain != name and plain in mentions.names and name not in mentions.names:
            copies.setdefault(os.path.join(folder, plain), []).append(path)
    for plain, paths in copies.items():
        if len(paths) == 1 and not os.path.lexists(plain):
            yield paths[0], plain


def _unreadable(contents: Contents, mentions: _Mentions, label: str) -> dict[str, str]:
    return {
        place: f"{label}{place} is not source code, a notebook or a zip. Hand in one of those."
        for place in contents.paths
        if place.lower().endswith(UNREADABLE_ENDINGS)
        and mentions.wanted_name(os.path.basename(place)) is None
    }
