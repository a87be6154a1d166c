"""Taking folders, and the private parts of URLs, out of text that is to be published."""

import re
from collections.abc import Iterable
from functools import lru_cache

from battlepy.common.text import plain
from battlepy.entries.source import is_url

GONE = "\N{HORIZONTAL ELLIPSIS}"
MAX_TEXT = 1000

_LETTER = r"""[^\s/\\'"`<>|,;=()\[\]{}]"""
_NAME = rf"(?:(?!:[/\\]){_LETTER})"
_START = r"(?:(?:\b[A-Za-z]:|~\w*|\.\.?)[/\\]|/|\\\\(?=\w[\w.-]+\\))[/\\]*+"
# A folder's name may hold spaces and brackets, but "a.py or b/c" is not one name.
_FOLDER = rf"{_NAME}++(?:(?<!\.py)(?<!:)[ '](?:{_NAME}|[()\[\]])++){{0,4}}[/\\]++"
_PLACES = re.compile(
    rf"""
      (?<![\w+.-])(?!file:)(?P<scheme>[a-z][\w+.-]*+://)(?P<url>\S*[^\s.,:;'")\]>])
    | </\w+\s*>
    | (?<=['"`])(?P<quoted>{_START}[^'"`\n]+)(?=['"`](?!\w))
    | (?<![\w.)\]/\\])(?P<rooted>{_START}(?!:)(?={_NAME})(?:{_FOLDER})*+{_NAME}*+)
    | (?<!{_LETTER})(?P<relative>(?:{_NAME}++[/\\]++)++{_NAME}*+)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FILE = re.compile(r"[\w-]+\.[a-z]\w*", re.IGNORECASE)
_SEPARATORS = re.compile(r"[/\\]+")
_SPEC = re.compile(
    r"""
    (?: (?P<module>[\w.]+) \  (?=\S+\.(?!py$)\w+$)
      | (?P<path>.+?) (?: (?<=\.py)\  | \ (?=[\w-]+=|[~.]*/|\w+://|[A-Za-z]:[/\\]|[^/\\]*$) | \Z)
    ) (?P<argstring>.*)
    """,
    re.VERBOSE | re.DOTALL,
)
"""A space may be part of a path, so it starts the argstring only where what follows says so."""


class Redactor:
    """Works from the text alone, so a results file gives the same page on any machine."""

    def __init__(self, specs: Iterable[str]) -> None:
        paths = [_split(spec)[0] for spec in specs if not is_url(spec)]
        self._entries = set(map(_last_part, paths))
        # The entries' folders are known exactly, whatever odd characters they hold.
        folders = {path.rstrip("/\\").removesuffix(_last_part(path)) for path in paths}
        tails = {folder[at.end() :] for folder in folders for at in _SEPARATORS.finditer(folder)}
        known = sorted(filter(_last_part, folders | tails), key=len, reverse=True)
        either = "|".join(map(re.escape, known)) or "(?!)"
        self._folders = re.compile(rf"(?<![\w.)\]/\\:-])(?:{either})")
        self.text = lru_cache(maxsize=4096)(self._text)

    def spec(self, spec: str) -> str:
        """An agent's module, host, or file or folder by its last name, with its argstring."""
        if is_url(spec):
            return self.text(spec)
        path, argstring = _split(spec)
        return f"{plain(_last_part(path) or GONE)} {self.text(argstring)}".strip()

    def _text(self, text: str) -> str:
        """One line. A path keeps only its file's name, and a URL only its host and port."""
        if len(text) > MAX_TEXT:
            # At a space, since half of a URL may no longer show which part is the password.
            text = text[:MAX_TEXT].rpartition(" ")[0] + GONE
        return plain(_PLACES.sub(self._replacement, self._folders.sub("/", text)))

    def _replacement(self, found: re.Match[str]) -> str:
        if found["url"]:
            return found["scheme"] + _host(found["url"])
        if not (path := found["quoted"] or found["rooted"] or found["relative"]):
            return found[0]
        last = _last_part(path)
        is_shown = _FILE.fullmatch(last.rstrip(".:")) or last.rstrip(".:") in self._entries
        if found["relative"] and not is_shown and path.count("/") < 2:
            return path
        # A last part that is no file is a folder, such as a user's home.
        return last if is_shown else GONE


def _split(spec: str) -> tuple[str, str]:
    """The name and the argstring, although the file that could settle it may be long gone."""
    found = _SPEC.match(spec)
    return (found["module"] or found["path"], found["argstring"]) if found else (spec, "")


def _last_part(path: str) -> str:
    return _SEPARATORS.split(path.rstrip("/\\"))[-1]


def _host(address: str) -> str:
    authority, *rest = re.split(r"[/?#\\]", address, maxsplit=1)
    # A later @ may end a password that holds a slash, and then this is no host.
    is_doubtful = "@" in "".join(rest) or (not rest and address.endswith(GONE))
    host = authority.rpartition("@")[2]
    is_host = re.fullmatch(r"(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?", host)
    return host if is_host and not is_doubtful else GONE
