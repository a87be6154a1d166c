"""Freezing an agent at admission, so that every match and worker plays the same files."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from battlepy.common.errors import BattlePyError, LoadError
from battlepy.common.paths import is_within, shown
from battlepy.entries.bundled import SAMPLES_FOLDER, is_bundled
from battlepy.entries.files import empty_folders, fingerprint
from battlepy.entries.frozen_folder import FrozenFolder
from battlepy.entries.ids import with_distinct_ids
from battlepy.entries.locate import folders_of, kept_apart, locate
from battlepy.entries.notebooks import is_notebook, script_of
from battlepy.entries.source import FileSource, PythonSource, RemoteSource, Source, Stamp

type Places = dict[str, tuple[str, ...]]
"""For each path that a source holds: its place in a copy, in parts that suit every system."""

_OWN, _SAMPLES = "own", "samples"


def admit(
    specs: Iterable[str], *, trust: bool = False, main: str | None = None
) -> list[FileSource | RemoteSource]:
    """Finds and freezes agents that were named one by one."""
    sources = with_distinct_ids(locate(spec, main) for spec in specs)
    return [freeze(kept_apart(source, folders_of(sources)), trust=trust) for source in sources]


def freeze[Kind: Source](source: Kind, *, trust: bool = False) -> Kind:
    """The same agent in a private copy. Python that is trusted plays where it lies."""
    if not isinstance(source, FileSource) or source.fingerprint:
        return source
    frozen: FileSource = replace(source, original=source.home)
    if is_notebook(source.path):
        frozen = _as_script(frozen)
    elif not (isinstance(source, PythonSource) and (trust or source.bundled)):
        from shutil import copyfile

        frozen = replace(frozen, empty_folders=empty_folders(source))
        frozen = _copied(frozen, _places(source), copyfile)
    return cast(Kind, _sealed(frozen))


def require_unchanged(source: Source) -> None:
    """Code that plays where it lies must not pass for the version that was admitted."""
    for file, stamp in source.stamps if isinstance(source, FileSource) else ():
        if _stamp(file) != stamp:
            raise BattlePyError(
                f"{shown(file)} has changed since {source.spec} was admitted, and no game was "
                "played with the change. Run the command again to play it."
            )


@dataclass(frozen=True)
class Snapshot:
    """A frozen agent with its files, for a machine that shares no disk with this one."""

    source: Source
    places: Places
    contents: dict[str, bytes]

    @classmethod
    def of(cls, source: Source) -> Snapshot:
        if not isinstance(source, FileSource):
            return cls(source, {}, {})
        own = [file for file in source.files if not is_bundled(file)]
        return cls(source, _places(source), {file: Path(file).read_bytes() for file in own})

    def unpack(self) -> Source:
        """The samples are this machine's own."""
        if not isinstance(self.source, FileSource):
            return self.source

        def write(old: str, new: str) -> None:
            Path(new).write_bytes(self.contents[old])

        arrived = _sealed(_copied(self.source, self.places, write))
        if arrived.fingerprint != self.source.fingerprint:
            raise BattlePyError(
                f"{arrived.spec} is not the same on a worker as here. "
                "Install the same version of BattlePy on every machine."
            )
        return arrived


def new_paths(source: FileSource, folder: str, places: Places | None = None) -> dict[str, str]:
    """For each path that the source holds: where it goes in a copy in this folder."""
    tops = {_OWN: folder, _SAMPLES: SAMPLES_FOLDER}
    places = places or _places(source)
    return {path: os.path.join(tops[top], *rest) for path, (top, *rest) in places.items()}


def moved[Kind: FileSource](source: Kind, paths: dict[str, str]) -> Kind:
    finder, files = source.finder.moved(paths), tuple(paths[file] for file in source.files)
    return replace(source, path=paths[source.path], finder=finder, files=files)


def _places(source: FileSource) -> Places:
    paths = [source.home, *source.finder.roots, *source.files]
    is_sample = is_bundled(source.path)
    ours = {p for p in paths if is_bundled(p) or (is_sample and is_within(p, SAMPLES_FOLDER))}
    own = set(paths) - ours
    top = os.path.commonpath(own) if own else ""
    places: Places = {path: (_OWN, *Path(path).relative_to(top).parts) for path in own}
    return places | {p: (_SAMPLES, *Path(p).relative_to(SAMPLES_FOLDER).parts) for p in ours}


def _copied(
    source: FileSource, places: Places, copy_file: Callable[[str, str], object]
) -> FileSource:
    folder = FrozenFolder()
    paths = new_paths(source, folder.path, places)
    for file in source.files:
        if places[file][0] == _OWN:
            os.makedirs(os.path.dirname(paths[file]), exist_ok=True)
            try:
                copy_file(file, paths[file])
            except OSError as error:
                if os.access(file, os.R_OK):
                    raise
                raise LoadError(f"{shown(file)} cannot be read: {error.strerror}.") from None
    return replace(moved(source, paths), copy=folder)


def _as_script(source: FileSource) -> FileSource:
    """A copy in which `bot.ipynb` has become `bot.ipynb.py`."""
    from shutil import copyfile

    def copy_file(old: str, new: str) -> None:
        if old == source.path:
            Path(new).write_bytes(script_of(Path(old).read_bytes()))
        else:
            copyfile(old, new)

    places = _places(source)
    *folders, name = places[source.path]
    return _copied(source, places | {source.path: (*folders, f"{name}.py")}, copy_file)


def _sealed(source: FileSource) -> FileSource:
    live = [f for f in source.files if f.endswith(".py") and (is_bundled(f) or not source.copy)]
    stamps = tuple((file, _stamp(file)) for file in live)
    return replace(source, stamps=stamps, fingerprint=fingerprint(source))


def _stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
