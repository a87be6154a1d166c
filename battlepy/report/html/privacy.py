"""Taking the folders and URLs that a run was given out of text that is to be published."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from battlepy.entries.source import is_url
from battlepy.match.lineup import Entrant

GONE = "\N{HORIZONTAL ELLIPSIS}"

_SEPARATOR = r"[/\\]+"
_ROOT = r"(?:[A-Za-z]:|~\w*)?[/\\]"
_START, _END = r"(?<![\w.~/\\-])", r"(?![\w-]|\.\w)"
_URL = re.compile(r"""[a-z][\w+.-]*://\S*[^\s.,:;'")\]>]""", re.IGNORECASE)
_ROOTED_ARGUMENT = re.compile(rf"""(?<![^\s='"]){_ROOT}(?:(?! -| [\w-]+=| {_ROOT})[^'"])+""")
_BEFORE_ARGSTRING = re.compile(rf"(?<=\.py) | (?=[\w-]+=|{_ROOT}|\w+://)")


class Spec(NamedTuple):
    name: str
    argstring: str
    folder: str
    """Where its files lay, if that was saved."""

    @classmethod
    def of(cls, entrant: Entrant) -> Spec:
        if entrant.file is None:
            return cls.unparted(entrant.spec)
        argstring = entrant.argstring or ""
        return cls(entrant.spec.removesuffix(f" {argstring}"), argstring, entrant.folder)

    @classmethod
    def unparted(cls, spec: str) -> Spec:
        """For format 1 and the disqualified. In doubt, all up to the last slash is a folder."""
        name, *argstring = _BEFORE_ARGSTRING.split(spec, maxsplit=1)
        return cls(name, "".join(argstring), "")


class Redactor:
    """It leaves all other text alone, since nothing tells `Red/Green/Blue` from a path."""

    def __init__(self, specs: Iterable[Spec], folders: Iterable[str] = ()) -> None:
        self._paths: dict[str, str] = {}
        """What stands in for each. One that ends in a slash goes for all that lies below it."""
        self._urls: set[str] = set()
        self._unplaced: set[str] = set()
        for folder in folders:
            self._add_above(f"{folder}/")
        for spec in specs:
            self._add(spec)
        self._known_paths = re.compile(rf"(?:{_START}|(?<=://))(?:{_any_of(self._paths)})")
        # A message may give the whole path of what the spec gave from the current folder.
        self._lead_ins = re.compile(
            rf"{_START}(?<!:){_ROOT}(?=\S)(?:(?![:,] )[^\n\"])*?[/\\](?={_any_of(self._unplaced)})"
        )
        hosts = {re.sub(r":\d+$", "", _host(url)) for url in self._urls} - {GONE}
        self._known_urls = re.compile(
            rf"""(?<![\w.-])(?:[^\s/]*@)?((?:{_any_of(hosts)})(?::\d+)?)"""
            r"""(?:[/?#]\S*[^\s.,:;'")\]>])?""",
            re.IGNORECASE,
        )

    def spec(self, spec: Spec) -> str:
        """An agent's module, host, or file or folder by its last name, with its argstring."""
        name = _public_url(spec.name) if is_url(spec.name) else _parts(spec.name)[-1]
        return f"{name or GONE} {self.text(spec.argstring)}".strip()

    def text(self, text: str) -> str:
        for url in sorted(filter(text.__contains__, self._urls), key=len, reverse=True):
            text = re.sub(rf"{re.escape(url)}(?:/\S*\w)?", _public_url(url), text)
        text = self._known_urls.sub(r"\1", text)
        if not re.search(_SEPARATOR, text):
            return text
        text = self._lead_ins.sub("", text)
        return self._known_paths.sub(lambda path: self._paths[_slashed(path[0])], text)

    def _add(self, spec: Spec) -> None:
        for url in [spec.name] if is_url(spec.name) else _URL.findall(spec.argstring):
            self._urls.add(url)
            if path := re.sub(r"^.*?://[^/]*|/*(?:[?#].*)?$", "", url):
                self._paths |= {_slashed(path): GONE, _slashed(f"{path}/"): f"{GONE}/"}
        for path in _ROOTED_ARGUMENT.findall(spec.argstring):
            self._add_above(path if "." in _parts(path)[-1] else f"{path}/")
        if spec.folder:
            self._add_folder(spec.folder)
        if not is_url(spec.name):
            self._add_entry(spec)

    def _add_entry(self, spec: Spec) -> None:
        *folders, last = _parts(spec.name)
        if any(folders):
            self._add_folder("/".join(folders))
        # Our own messages give a path from the current folder, which may be any of those above.
        for path in [*folders, last], _parts(spec.folder):
            if path[-1] == last:
                self._paths |= {"/".join(path[start:]): last for start in range(len(path) - 1)}
        if not spec.folder and not re.match(r"(?:[A-Za-z]:)?[/\\]", spec.name):
            named = [part for part in (*folders, last) if part.strip(".~")]
            self._unplaced |= {"/".join(named), "/".join(named[:-1]) + "/"} - {"", "/"}

    def _add_folder(self, folder: str) -> None:
        self._add_above(f"{folder}/")
        if any(part.strip(".") for part in _parts(folder)):
            self._paths["/".join([*_parts(folder), ""])] = ""

    def _add_above(self, path: str) -> None:
        """The folders that hold it, but for one such as /home or /tmp, which every machine has."""
        if re.match(_ROOT, path):
            parts = _slashed(path).split("/")
            for depth in range(3, len(parts)):
                self._paths.setdefault("/".join(parts[:depth]), GONE)
                self._paths.setdefault("/".join(parts[:depth]) + "/", f"{GONE}/")


def _slashed(path: str) -> str:
    return re.sub(_SEPARATOR, "/", path)


def _parts(path: str) -> list[str]:
    return _slashed(path).rstrip("/").split("/")


def _any_of(paths: Iterable[str]) -> str:
    """The longest first, each as a whole, with slashes either way or doubled as `repr` has them."""
    patterns = (
        _SEPARATOR.join(map(re.escape, path.split("/"))) + ("" if path.endswith("/") else _END)
        for path in sorted(paths, key=len, reverse=True)
    )
    return "|".join(patterns) or "(?!)"


def _public_url(url: str) -> str:
    return f"{url.partition('://')[0]}://{_host(url)}"


def _host(url: str) -> str:
    authority, *rest = re.split(r"[/?#\\]", url.partition("://")[2], maxsplit=1)
    host = authority.rpartition("@")[2]
    is_host = re.fullmatch(r"(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?", host)
    # A later @ may end a password that holds a slash, and then this is no host.
    return host if is_host and "@" not in "".join(rest) else GONE
