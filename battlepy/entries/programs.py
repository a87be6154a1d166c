"""Entries in other languages than Python: where they can start, and what is compiled with that."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import basename, splitext

from battlepy.common.errors import LoadError
from battlepy.entries.file_names import could_name_file
from battlepy.entries.files import is_results
from battlepy.entries.finder import Finder
from battlepy.entries.source import FileSource
from battlepy.languages.outline import Outline, outline_of
from battlepy.languages.table import CPP, EXECUTABLE, JAVA, JAVASCRIPT, C, Language, language_of

MAX_SOURCES = 1000
_GENERATED = re.compile(r"(?:^|/)(?:CMakeFiles|target/(?:debug|release))/")
_BUILD_SCRIPT = re.compile(r"build\.rs|.*\.(?:config|test|spec)\.[cm]?js")


@dataclass(frozen=True, kw_only=True)
class ProgramSource(FileSource):
    """An agent that speaks lines of text. It has a process of its own even if it is trusted."""

    language: Language = field(repr=False)
    compiled: tuple[str, ...]
    """The source files that make the program, by their paths from `home`."""

    @property
    def places(self) -> list[str]:
        return [os.path.relpath(file, self.home).replace(os.sep, "/") for file in self.files]


class Programs:
    """The source files and executables among an entry's `paths`, which are by their places."""

    def __init__(self, paths: Mapping[str, str], is_side_file: Callable[[str], bool]) -> None:
        languages = ((place, language_of(path)) for place, path in paths.items())
        self.languages = {place: language for place, language in languages if language}
        self._paths = paths
        self._sources = [
            place
            for place, language in self.languages.items()
            if language != EXECUTABLE and not _GENERATED.search(place)
        ]
        self._is_side_file = is_side_file

    def mains(self) -> list[str]:
        """The files at which the program could start. An executable is one only with no source."""
        outlines = self._outlines
        parts = {p for p in self._sources if p in self._pulled_in or not outlines[p].has_main}
        mains = [
            p for p in self._sources if not (p in parts or _BUILD_SCRIPT.fullmatch(basename(p)))
        ]
        # Any of them may speak through a part. But any file of JavaScript could be a start.
        voices = {self.languages[place] for place in parts if outlines[place].speaks}
        speaking = [p for p in mains if outlines[p].speaks or self.languages[p] in voices]
        built = [place for place, language in self.languages.items() if language == EXECUTABLE]
        return (
            speaking
            or [place for place in built if outlines[place].speaks]
            or [place for place in mains if self.languages[place] != JAVASCRIPT]
            or built
        )

    def speak(self, *, with_executables: bool) -> bool:
        """Whether any has the protocol's words, which a helper of a Python agent does not have."""
        places = self.languages if with_executables else self._sources
        return any(self._outlines[place].speaks for place in places)

    def compiled_with(self, main: str) -> tuple[str, ...]:
        """Files that are no program themselves. Tests and old versions go only with their like."""
        kin = {C: (C,), CPP: (CPP, C), JAVA: (JAVA,)}.get(self.languages[main], ())
        others = [
            place
            for place in self._sources
            if self.languages[place] in kin
            and not (place == main or self._outlines[place].has_main or place in self._pulled_in)
            and (not self._is_side_file(place) or self._is_side_file(main))
        ]
        if len(others) >= MAX_SOURCES:
            raise LoadError(f"it has over {MAX_SOURCES:,} source files. Leave libraries out.")
        return main, *others

    @cached_property
    def _outlines(self) -> dict[str, Outline]:
        return {p: outline_of(self._paths[p], language) for p, language in self.languages.items()}

    @cached_property
    def _pulled_in(self) -> set[str]:
        """Files that another includes or imports, and that are therefore a part of that one."""
        # A test that includes the agent does not make a part of it.
        current = [place for place in self._sources if not self._is_side_file(place)]
        names = {name for place in current for name in self._outlines[place].pulls_in}
        names |= {f"{name}.js" for name in names}
        return {place for place in self._sources if basename(place) in names}


def strings_in(paths: Iterable[str]) -> set[str]:
    """Those in programs' source files that could name a file."""
    outlines = (outline_of(path, language) for path in paths if (language := language_of(path)))
    return {text for outline in outlines for text in outline.strings if could_name_file(text)}


def lone_program(spec: str, argstring: str | None, path: str) -> ProgramSource:
    """The agent that is this one file."""
    language, path = language_of(path), os.path.realpath(path)
    assert language is not None
    folder, name = os.path.split(path)
    if not outline_of(path, language).has_main:
        raise LoadError(
            f"{spec} has no `main`, where a program starts. Name the file that has, or a folder."
        )
    if neighbour := min(_neighbours_named(path, argstring), default=None):
        # It might otherwise play untrained, with nothing to show for it.
        raise LoadError(
            f"{spec} names {neighbour}, but an entry that is one file gets no other. "
            "Put the two together in a folder, and name that."
        )
    return ProgramSource(
        spec,
        argstring,
        path,
        Finder((folder,), listed=frozenset({path})),
        files=(path,),
        default_name=splitext(name)[0],
        language=language,
        compiled=(name,),
    )


def loose_program(spec: str, path: str) -> ProgramSource:
    """One in a folder of entries, where any script could be the organiser's own tool."""
    if language_of(path) == JAVASCRIPT and not speaks(path):
        raise LoadError(f"{spec} never answers `ready`, `fleet` and `fire`. See docs/languages.md.")
    return lone_program(spec, None, path)


def speaks(path: str) -> bool:
    """Whether it is a program with the protocol's words in it."""
    language = language_of(path)
    return language is not None and outline_of(path, language).speaks


def _neighbours_named(path: str, argstring: str | None) -> Iterator[str]:
    folder = os.path.dirname(path)
    for text in strings_in([path]) | set(re.split(r"[\s=,]", argstring or "")):
        if "." in text and could_name_file(text) and not os.path.isabs(text):
            for name in (text, f"{text}.js"):
                file = os.path.normpath(os.path.join(folder, name))
                if file != path and os.path.isfile(file) and not is_results(file):
                    yield name
