"""The little that the engine reads from source code: where it starts, and what it pulls in."""

import os
import re
from typing import NamedTuple

from battlepy.languages.encodings import is_utf16
from battlepy.languages.table import EXECUTABLE, JAVA, JAVASCRIPT, Language

MAX_SOURCE_BYTES = 8 * 2**20
"""No more of a file is looked at."""
_WORDS = ("ready", "fleet", "fire")
# A comment or string that never ends matches too, so that no text makes these slow.
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING = r""""(?:[^"\\\n]|\\.)*+"?"""
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_JAVASCRIPT_STRING = r"'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?"
_PULLED_IN = (
    r"""(?:\#[ \t]*+include|\brequire|\bimport|\bfrom)[ \t(]*+"""
    r"""["'](?=\.|[^"'\n]{0,255}?\.c)([^"'\n]{1,255})["']"""
)
_JAVA_TYPE = r"\b(?:class|enum|record|interface)\s++([\w$]++)"


class Outline(NamedTuple):
    has_main: bool
    pulls_in: frozenset[str]
    """The last part of each name that it includes or imports."""
    speaks: bool
    """Whether it has the protocol's words in it."""
    strings: frozenset[str] = frozenset()


class JavaNames(NamedTuple):
    main_class: str
    """With its package: the outermost class around `main`, or else the file's name."""
    file_class: str | None
    """The class after which the compiler wants the file to be named, if there is one."""


def outline_of(path: str, language: Language) -> Outline:
    text = _text_of(path)
    if language == EXECUTABLE:
        return Outline(True, frozenset(), all(word in text for word in _WORDS))
    literals = _literals(language)
    uncommented = literals.sub(lambda part: " " if part[0][0] == "/" else part[0], text)
    return Outline(
        bool(re.search(language.main_pattern, literals.sub(" ", text))),
        frozenset(name.rpartition("/")[2] for name in re.findall(_PULLED_IN, uncommented)),
        all(re.search(rf"""(?i)["'`]{word}\b""", text) for word in _WORDS),
        frozenset(part[1:-1] for part in literals.findall(text) if part[0] != "/"),
    )


def tokens_of(path: str, language: Language) -> list[str]:
    """Its names, numbers, strings and signs, without comments and layout."""
    tokens = re.findall(rf"(?s){_literals(language).pattern}|\w++|\S", _text_of(path))
    return [token for token in tokens if not token.startswith(("//", "/*"))]


def java_names(path: str) -> JavaNames:
    code = _literals(JAVA).sub(" ", _text_of(path))
    main: str | None = None
    public: str | None = None
    outermost = stem = os.path.splitext(os.path.basename(path))[0]
    depth, is_public = 0, False
    for part in re.finditer(rf"[{{}}]|\bpublic\b|{_JAVA_TYPE}|{JAVA.main_pattern}", code):
        if part[0] in "{}":
            depth, is_public = depth + (1 if part[0] == "{" else -1), False
        elif part[0] == "public":
            is_public = True
        elif part[1] and not depth:
            outermost, public = part[1], part[1] if is_public else public
        elif not part[1]:
            main = main or (outermost if depth else stem)
    is_used = stem[:1].isupper() and re.search(rf"\b{re.escape(stem)}\b", code)
    if not public and is_used and stem not in re.findall(_JAVA_TYPE, code):
        # In Random.java, the compiler would look for Java's own Random in this file.
        public = main
    package = re.search(r"\bpackage\s++([\w$.]++)", code)
    return JavaNames(f"{package[1]}.{main or stem}" if package else main or stem, public)


def rust_edition(manifest: str | None) -> str:
    """All that is taken from a `Cargo.toml`."""
    text = _text_of(manifest) if manifest else ""
    found = re.search(r"""(?m)^[ \t]*+edition *= *["'](2015|2018|2021|2024)["']""", text)
    return found[1] if found else "2021"


def _literals(language: Language) -> re.Pattern[str]:
    """Finds comments and strings."""
    quoted = _JAVASCRIPT_STRING if language == JAVASCRIPT else _CHARACTER
    return re.compile(f"{_COMMENT}|{_STRING}|{quoted}", re.DOTALL)


def _text_of(path: str) -> str:
    if not os.access(path, os.R_OK):
        return ""
    with open(path, encoding="utf-16" if is_utf16(path) else "utf-8-sig", errors="replace") as file:
        return file.read(MAX_SOURCE_BYTES)
