"""The names of files that source code may open, as text or as patterns."""

import ast
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

MAX_NAME_LENGTH = 255
_FIELD = re.compile(r"\{[^{}]*\}|%(?:\(\w*\))?[-+0-9.]*[sdif]")
_ENDING = re.compile(r"\.[A-Za-z]\w*\Z")
_MAX_WILDCARDS = 8


def could_name_file(text: str) -> bool:
    return 0 < len(text) <= MAX_NAME_LENGTH and text.isprintable()


def template_of(node: ast.JoinedStr | ast.BinOp) -> str:
    """An f-string, or a sum of strings, with `*` for each part that is not known."""
    parts: list[ast.expr] = []
    rest: ast.expr = node
    while isinstance(rest, ast.BinOp) and isinstance(rest.op, ast.Add) and len(parts) < 16:
        parts.insert(0, rest.right)
        rest = rest.left
    pieces = (
        piece
        for part in (rest, *parts)
        for piece in (part.values if isinstance(part, ast.JoinedStr) else [part])
    )
    return "".join(
        piece.value if isinstance(piece, ast.Constant) and isinstance(piece.value, str) else "*"
        for piece in pieces
    )


def pattern_of(template: str) -> str | None:
    """`prior_*x*.json` for `{}/prior_%dx%d.json`. Only its last part has wildcards."""
    if not could_name_file(template) or ("." not in template and "/" not in template):
        return None
    *folders, name = re.split(r"[/\\]", re.sub(r"\*+", "*", _FIELD.sub("*", template)))
    # What leads up to an unknown folder is taken for the agent's own, as in f"{HERE}/a.json".
    start = max((at + 1 for at, part in enumerate(folders) if "*" in part or not part), default=0)
    if not 0 < name.count("*") <= _MAX_WILDCARDS or not (folders[start:] or _ENDING.search(name)):
        return None
    return "/".join([*folders[start:], name])


def is_prefix_glob(text: str) -> bool:
    """`prior*` has no ending, but written out like that it can hardly be anything but a pattern."""
    return bool(re.fullmatch(r"[A-Za-z][\w-]{2,60}\*", text))


def is_specific(pattern: str) -> bool:
    """Whether it says more than a kind of file, as `*.csv` does."""
    return any(map(str.isalpha, _ENDING.sub("", pattern)))


def matches(pattern: str, name: str) -> bool:
    return fnmatchcase(name, pattern.replace("[", "[[]"))


def paths_matching(pattern: str, folder: str) -> Iterator[str]:
    below, _, last = pattern.rpartition("/")
    parent = os.path.normpath(os.path.join(folder, below))
    if os.path.isdir(parent) and os.access(parent, os.R_OK):
        yield from (os.path.join(parent, n) for n in os.listdir(parent) if matches(last, n))
