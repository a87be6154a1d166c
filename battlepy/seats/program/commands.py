"""Filling in a language's commands for one entry."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from battlepy.entries.source import ProgramSource
from battlepy.languages.outline import java_main_class
from battlepy.languages.table import JAVA
from battlepy.languages.toolchains import Toolchain

_HEADERS = (".h", ".hpp", ".hh", ".hxx")
_MOST_HEADER_FOLDERS = 100
_HEAP_SHARE = 0.75
"""Of the memory limit. The runtime itself needs the rest."""


def build_words(source: ProgramSource, toolchain: Toolchain, built: str) -> list[str]:
    """To be run in the entry's folder. Paths start with `./`, so none passes for an option."""
    headers = (place for place in source.places if place.endswith(_HEADERS))
    folders = sorted({str(up) for place in headers for up in PurePosixPath(place).parents})
    lists = {
        "{sources}": [f"./{place}" for place in source.compiled],
        "{header_folders}": [f"-idirafter./{name}" for name in folders[:_MOST_HEADER_FOLDERS]],
    }
    values = _values(source, toolchain, built) | {"main": f"./{source.file}"}
    return list(_filled(source.language.build, values, lists))


def start_words(
    source: ProgramSource, toolchain: Toolchain, built: str, temporary: str, memory_mib: int
) -> list[str]:
    values = _values(source, toolchain, built) | {"main": source.path, "temporary": temporary}
    values["heap_mib"] = str(int(memory_mib * _HEAP_SHARE))
    return list(_filled(source.language.start, values, {}))


def environment(temporary: str, search_path: Iterable[str] = ()) -> dict[str, str]:
    folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP", "HOME", "USERPROFILE"), temporary)
    # Node.js would stop at being refused the system's settings for OpenSSL.
    fixed = {"LC_ALL": "C.UTF-8", "OPENSSL_CONF": os.devnull}
    return folders | fixed | {"PATH": os.pathsep.join(search_path)}


def _values(source: ProgramSource, toolchain: Toolchain, built: str) -> dict[str, str]:
    values = {"tool": toolchain.tool, "home": toolchain.home, "built": built}
    if source.language == JAVA:
        name = values["main_class"] = java_main_class(source.path)
        folders = PurePosixPath(source.file).parents
        values["package_root"] = f"./{folders[min(name.count('.'), len(folders) - 1)]}"
    return values


def _filled(
    words: Iterable[str], values: Mapping[str, str], lists: Mapping[str, list[str]]
) -> Iterator[str]:
    for word in words:
        yield from lists[word] if word in lists else [word.format_map(values)]
