"""Commands that we print, quoted so that the user can paste them into their shell."""

import os
import re
import shlex
import sys

_BARE = re.compile(r"[\w./\\:=+-]+")
_SPECIAL_IN_QUOTES = re.compile('[%$`"\u201c-\u201e]')
"""To cmd or to PowerShell, which takes curly quotes for straight ones."""


def command_line(*words: object) -> str:
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """One form suits both cmd and PowerShell, unless the word has a special character."""
    if _BARE.fullmatch(word):
        return word
    # Only cmd sets this variable.
    if _SPECIAL_IN_QUOTES.search(word) and "PROMPT" not in os.environ:
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    # A program reads backslashes as escapes only before a quote.
    word = re.sub(r'\\+(?=["%]|\Z)', r"\g<0>\g<0>", word)
    return '"' + word.replace('"', '""').replace("%", '"^%"') + '"'
