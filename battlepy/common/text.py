"""Making untrusted text safe to show, and counting in words."""

import re
from unicodedata import category

JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""Persian, the Indic scripts and emoji are spelt with these."""
# The flag of Scotland, say, is a black flag and then invisible letters.
_FLAG_OR_CHARACTER = "\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f|(?s:.)"


def plain(text: str) -> str:
    """One line, with whatever could steer a terminal or reorder text written as an escape."""
    if text.isprintable():
        return text
    parts = re.findall(_FLAG_OR_CHARACTER, text.expandtabs(4))
    return "".join([part if _is_text(part) else ascii(part)[1:-1] for part in parts])


def _is_text(part: str) -> bool:
    return len(part) > 1 or part.isprintable() or part in JOINERS or category(part) == "Zs"


def plain_lines(text: str) -> list[str]:
    """The same for text whose line breaks are kept."""
    return [plain(line) for line in text.rstrip("\n").split("\n")] if text else []


def clip(text: str, limit: int) -> str:
    """Bounds an agent's text, and makes sure that it can be saved as UTF-8."""
    text = text if len(text) <= limit else text[: limit - 3] + "..."
    return text.encode(errors="replace").decode()


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
