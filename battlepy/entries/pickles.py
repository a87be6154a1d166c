"""Which modules a pickle needs, which may be helpers that no source imports. It loads nothing."""

import re
from contextlib import suppress

_ENDINGS = (".pkl", ".pickle", ".p", ".npy", ".npz", ".joblib", ".pt", ".pth")
_BYTES_SEARCHED = 4 * 2**20
_MOST_NAMES = 100
_NAME = rb"[\w.]{1,100}"
# A class, as protocols 0 to 3 write it (GLOBAL), and as later ones first do (STACK_GLOBAL).
_CLASS = re.compile(rb"c(%b)\n%b\n|\x8c.(%b)\x94\x8c.%b\x94\x93" % ((_NAME,) * 4), re.DOTALL)


def pickled_modules(path: str) -> list[str]:
    """It searches the bytes, because NumPy and others wrap a pickle in formats of their own."""
    if path.lower().endswith(_ENDINGS):
        with suppress(OSError), open(path, "rb") as file:
            found = _CLASS.findall(file.read(_BYTES_SEARCHED))
            return list(dict.fromkeys((old or new).decode() for old, new in found))[:_MOST_NAMES]
    return []
