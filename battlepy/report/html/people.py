"""Taking the names and numbers of a course's export out of text that is to be published."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import category, normalize

from battlepy.entries.source import Person
from battlepy.report.html.privacy import GONE

MIN_NUMBER = 3
"""Digits. A shorter number is a line or a cell."""
MAX_PIECES = 6
_WORD = re.compile(r"(\w+)(?=(\.[^\W\d])?)")
_LONG_NUMBER = re.compile(r"\d{5}")


class PeopleRedactor:
    """Names are found in any case and order, without accents, and inside `JoSmith_v2.py`."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._whole: set[str] = set()
        for person in people:
            # Canvas runs the last name and the first together, so nobody knows where to swap them.
            name = _folded(person.name)
            self._whole |= {name[cut:] + name[:cut] for cut in range(len(name))}
            if len(person.number) >= MIN_NUMBER:
                self._whole.add(_folded(person.number))

    def text(self, text: str, author: Person | None) -> str:
        """Anybody's whole name or number goes, and so does any part of the author's name."""
        if not (self._whole or author):
            return text
        text = normalize("NFC", text)
        hidden = set(self._whole_names(text))

        def shown(word: re.Match[str]) -> str:
            is_private = not hidden.isdisjoint(range(*word.span(1))) or (
                author and _gives_away(author, word[1], is_file=bool(word[2]))
            )
            return GONE if is_private else word[1]

        return _WORD.sub(shown, text)

    def _whole_names(self, text: str) -> Iterator[int]:
        """Where each of their pieces starts."""
        pieces = _pieces(text)
        starts, folded = list(pieces), list(pieces.values())
        for first in range(len(starts)):
            for end in range(first + 1, first + MAX_PIECES + 1):
                if "".join(folded[first:end]) in self._whole:
                    yield from starts[first:end]


def _gives_away(author: Person, word: str, *, is_file: bool) -> bool:
    # A long number in a file's name is the one on a student's card, which no export tells us.
    if is_file and _LONG_NUMBER.search(word):
        return True
    name, parts = _folded(author.name), set(_pieces(author.name).values())
    if len(parts) == 1 and (is_file or not (word.isalpha() and word.islower())):
        # Any start may be the last name and any end the first, but "line" is not from Caroline.
        parts |= {end for size in range(3, len(name)) for end in (name[:size], name[-size:])}
    return any(
        piece == part or (part in piece and len(part.encode()) > 4)
        for piece in _pieces(word).values()
        for part in parts
        if len(part.encode()) > 1
    )


def _pieces(text: str) -> dict[int, str]:
    """By where they start. `JoSmith_v2` is jo, smith, v and 2."""
    kinds = "".join(
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else " " for c in text
    )
    found = re.finditer(r"A+(?!a)|A?a+|0+", kinds)
    return {piece.start(): _folded(text[slice(*piece.span())]) for piece in found}


def _folded(text: str) -> str:
    return "".join(c for c in normalize("NFKD", text.casefold()) if category(c)[0] in "LN")
