"""Filling in a language's commands for one entry."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from battlepy.entries.programs import ProgramSource
from battlepy.languages.outline import java_names, rust_edition
from battlepy.languages.table import CPP, HEADERS, JAVA, RUST, C
from battlepy.languages.toolchains import Toolchain

_MOST_HEADER_FOLDERS = 100
_WINDOWS_PLACES = ("PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMDATA")
"""By these, Rust finds Microsoft's linker."""
_HEAP_SHARE = 0.75
"""Of the memory limit. The runtime itself needs the rest."""


def build_words(source: ProgramSource, toolchain: Toolchain, built: str) -> list[str]:
    """To be run in the entry's folder. Paths start with `./`, so none passes for an option."""
    headers = (place for place in source.places if place.endswith(HEADERS))
    folders = sorted({str(up) for place in headers for up in PurePosixPath(place).parents})
    lists = {
        "{sources}": [f"./{compiled_as(source, place)}" for place in source.compiled],
        "{header_folders}": [f"-idirafter./{name}" for name in folders[:_MOST_HEADER_FOLDERS]],
    }
    values = _values(source, toolchain, built) | {"main": f"./{source.file}"}
    return list(_filled(source.language.build, values, lists))


def compiled_as(source: ProgramSource, place: str) -> str:
    """The place to which a source file is moved for the build, if its name will not do."""
    path = PurePosixPath(place)
    if source.language == JAVA and (name := java_names(os.path.join(source.home, place))[1]):
        # An organiser may have renamed Bot.java to ann.java, which javac would refuse.
        wanted = str(path.with_name(f"{name[:200]}.java"))
        return place if wanted in source.places else wanted
    if source.language in (C, CPP):
        # GCC passes the bare name on, and there an @ means a file of options. To GCC, .C is C++.
        name = path.stem.replace("@", "(at)") + path.suffix.lower()
        return str(path.with_name(name))
    return place


def start_words(
    source: ProgramSource, toolchain: Toolchain, built: str, temporary: str, memory_mib: int
) -> list[str]:
    values = _values(source, toolchain, built) | {"main": source.path, "temporary": temporary}
    values["heap_mib"] = str(int(memory_mib * _HEAP_SHARE))
    return list(_filled(source.language.start, values, {}))


def environment(temporary: str, search_path: Iterable[str]) -> dict[str, str]:
    folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP", "HOME", "USERPROFILE"), temporary)
    # Node.js would stop at being refused the system's settings for OpenSSL.
    fixed = {"LC_ALL": "C.UTF-8", "OPENSSL_CONF": os.devnull}
    fixed |= {name: os.environ[name] for name in _WINDOWS_PLACES if name in os.environ}
    return folders | fixed | {"PATH": os.pathsep.join(search_path)}


def _values(source: ProgramSource, toolchain: Toolchain, built: str) -> dict[str, str]:
    values = {"tool": toolchain.tool, "home": toolchain.home, "built": built}
    if source.language == JAVA:
        name = values["main_class"] = java_names(source.path).main_class
        folders = PurePosixPath(source.file).parents
        values["package_root"] = f"./{folders[min(name.count('.'), len(folders) - 1)]}"
    if source.language == RUST:
        manifests = (str(up / "Cargo.toml") for up in PurePosixPath(source.file).parents)
        paths = dict(zip(source.places, source.files, strict=True))
        values["edition"] = rust_edition(next(filter(None, map(paths.get, manifests)), None))
    return values


def _filled(
    words: Iterable[str], values: Mapping[str, str], lists: Mapping[str, list[str]]
) -> Iterator[str]:
    for word in words:
        yield from lists[word] if word in lists else [word.format_map(values)]
