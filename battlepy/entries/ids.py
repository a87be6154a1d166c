"""An id is the last part of an agent's path, and more of it only where two would be alike."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from battlepy.entries.source import FileSource, Source


def with_distinct_ids[Kind: Source](sources: Iterable[Kind]) -> list[Kind]:
    """One agent that is named twice keeps one id."""
    given = list(sources)
    namesakes: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for source in given:
        if isinstance(source, FileSource):
            namesakes[source.id][source.path] = _folders_above(source)
    return [_lengthened(source, namesakes[source.id]) for source in given]


def _folders_above(source: FileSource) -> tuple[str, ...]:
    name = source.spec.removesuffix(f" {source.argstring}" if source.argstring else "")
    return PurePath(os.path.abspath(os.path.expanduser(name))).parent.parts


def _lengthened[Kind: Source](source: Kind, folders: dict[str, tuple[str, ...]]) -> Kind:
    if len(folders) < 2 or not isinstance(source, FileSource):
        return source
    depths = range(1, max(map(len, folders.values())) + 1)
    for depth in depths:
        if len({parts[-depth:] for parts in folders.values()}) == len(folders):
            return replace(source, id="/".join([*folders[source.path][-depth:], source.id]))
    return replace(source, id=source.spec)
