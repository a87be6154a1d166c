"""An agent with its files, ready to travel to a machine that shares no disk with this one."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from battlepy.common.errors import BattlePyError
from battlepy.common.paths import is_within
from battlepy.entries.bundled import SAMPLES_FOLDER, is_bundled
from battlepy.entries.files import fingerprint
from battlepy.entries.finder import Finder
from battlepy.entries.source import PythonSource, Source

type Place = tuple[str, ...]
"""A path in parts, which means the same on every system."""

_OWN, _SAMPLES = "own", "samples"


@dataclass(frozen=True)
class Snapshot:
    source: Source
    places: dict[str, Place]
    """For each path that `source` holds."""
    contents: dict[Place, bytes]
    fingerprint: str

    def unpack(self, folder: str) -> Source:
        """Writes the files into an empty folder. The samples are this machine's own."""
        source = self.source
        if not isinstance(source, PythonSource):
            return source
        tops = {_OWN: os.path.realpath(folder), _SAMPLES: SAMPLES_FOLDER}
        moved = {path: os.path.join(tops[top], *rest) for path, (top, *rest) in self.places.items()}
        for (_, *rest), content in self.contents.items():
            file = Path(tops[_OWN], *rest)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        old = source.finder
        roots = tuple(moved[root] for root in old.roots)
        finder = Finder(roots, old.root_folder and moved[old.root_folder], (), old.among_strangers)
        files = tuple(moved[file] for file in source.files)
        arrived = replace(source, path=moved[source.path], finder=finder, files=files)
        if fingerprint(arrived) != self.fingerprint:
            raise BattlePyError(
                f"{source.spec} is not the same on a worker as here. "
                "Install the same version of BattlePy on every machine."
            )
        return arrived


def pack(source: Source) -> Snapshot:
    if not isinstance(source, PythonSource):
        return Snapshot(source, {}, {}, "")
    folders = [*source.finder.roots, *filter(None, [source.finder.root_folder])]
    own = [file for file in source.files if not is_bundled(file)]
    top = os.path.commonpath([*folders, *own])
    places = {path: (_OWN, *Path(path).relative_to(top).parts) for path in (*folders, *own)}
    places |= {
        path: (_SAMPLES, *Path(path).relative_to(SAMPLES_FOLDER).parts)
        for path in (*folders, *source.files)
        if is_bundled(path) or (source.bundled and is_within(path, SAMPLES_FOLDER))
    }
    try:
        contents = {places[file]: Path(file).read_bytes() for file in own}
    except OSError as error:
        raise BattlePyError(f"{error.filename} cannot be read: {error.strerror}.") from None
    return Snapshot(source, places, contents, fingerprint(source))
