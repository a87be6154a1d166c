"""Entries in other languages than Python: where they can start, and what is compiled with that."""

import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from posixpath import basename, splitext

from battlepy.common.errors import LoadError
from battlepy.entries.file_names import could_name_file
from battlepy.entries.finder import Finder
from battlepy.entries.source import ProgramSource
from battlepy.languages.outline import Outline, outline_of
from battlepy.languages.table import CPP, EXECUTABLE, JAVA, JAVASCRIPT, C, language_of

MAX_SOURCES = 1000
NO_PROGRAM = "has a program's start, and answers `ready` and `fire`. See docs/languages.md."
_GENERATED = re.compile(r"(?:^|/)(?:CMakeFiles|target/(?:debug|release))/")
_BUILD_SCRIPT = re.compile(r"build\.rs|.*\.(?:config|test|spec)\.[cm]?js")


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

    def strings(self) -> set[str]:
        texts = (text for outline in self._outlines.values() for text in outline.strings)
        return set(filter(could_name_file, texts))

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


def lone_program(spec: str, argstring: str | None, path: str) -> ProgramSource:
    """The agent that is this one file."""
    language, path = language_of(path), os.path.realpath(path)
    assert language is not None
    folder, name = os.path.split(path)
    if not outline_of(path, language).has_main:
        raise LoadError(
            f"{spec} has no `main`, where a program starts. Name the file that has, or a folder."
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
