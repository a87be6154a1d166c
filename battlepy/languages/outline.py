"""The little that the engine reads from source code: where it starts, and what it pulls in."""

import os
import re
from typing import NamedTuple

from battlepy.languages.table import EXECUTABLE, JAVA, Language

MAX_SOURCE_BYTES = 8 * 2**20
"""No more of a file is looked at."""
# Each choice ends at the end of the text at the latest, so that no text makes this slow.
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)'""", re.DOTALL
)
_PULLED_IN = re.compile(
    r"""(?:\#[ \t]*+include|\brequire|\bimport|\bfrom)[ \t(]*+"""
    r"""["'](?=\.|[^"'\n]{0,255}?\.c)([^"'\n]{1,255})["']"""
)
_JAVA_PARTS = re.compile(
    rf"[{{}}]|\b(?:class|enum|record|interface)\s++([\w$]++)|{JAVA.main_pattern}"
)


class Outline(NamedTuple):
    has_main: bool
    pulls_in: frozenset[str]
    """The last part of each name that it includes or imports."""
    speaks: bool
    """Whether it has the protocol's words in it."""
    strings: frozenset[str] = frozenset()


def outline_of(path: str, language: Language) -> Outline:
    text = _text_of(path)
    if language == EXECUTABLE:
        return Outline(True, frozenset(), all(word in text for word in ("ready", "fleet", "fire")))
    return Outline(
        bool(re.search(language.main_pattern, _code_in(text))),
        frozenset(name.rpartition("/")[2] for name in _PULLED_IN.findall(_uncommented(text))),
        all(re.search(rf"""(?i)["'`]{word}\b""", text) for word in ("ready", "fire")),
        frozenset(part[1:-1] for part in _COMMENT_OR_STRING.findall(text) if part[0] == '"'),
    )


def java_main_class(path: str) -> str:
    """With its package: the outermost class around `main`, or else the file's name."""
    code = _code_in(_text_of(path))
    name = outermost = os.path.splitext(os.path.basename(path))[0]
    depth = 0
    for part in _JAVA_PARTS.finditer(code):
        if part[0] in "{}":
            depth += 1 if part[0] == "{" else -1
        elif part[1]:
            outermost = outermost if depth else part[1]
        elif depth:
            name = outermost
            break
    package = re.search(r"\bpackage\s++([\w$.]++)", code)
    return f"{package[1]}.{name}" if package else name


def _text_of(path: str) -> str:
    if not os.access(path, os.R_OK):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_SOURCE_BYTES)


def _code_in(text: str) -> str:
    return _COMMENT_OR_STRING.sub(" ", text)


def _uncommented(text: str) -> str:
    return _COMMENT_OR_STRING.sub(lambda part: " " if part[0][0] == "/" else part[0], text)
