"""Source files as editors on Windows save them."""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path


def is_utf16(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(2) in (BOM_UTF16_LE, BOM_UTF16_BE)


def recode_as_utf8(path: str) -> None:
    """For `javac`, which refuses a byte order mark, and other bytes even in a comment."""
    saved = Path(path).read_bytes()
    try:
        recoded = saved.decode("utf-8-sig").encode()
    except UnicodeDecodeError:
        recoded = saved.decode("cp1252", "replace").encode()
    if recoded != saved:
        # It may be a link to the frozen file.
        os.remove(path)
        Path(path).write_bytes(recoded)
