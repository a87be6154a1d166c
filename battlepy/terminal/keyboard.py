"""Single keys from the terminal, with a time limit, which `click.getchar` does not have."""

import os
import re
import sys
import time
from collections import deque
from typing import Any

_KEY = re.compile(r"\x1b(?:\[[0-9;]*[A-Za-z~]|O[A-Z])|[\x00\xe0].|.", re.DOTALL)
_SPELLINGS = {
    "up": ("\x1b[A", "\x1bOA", "\xe0H"),
    "down": ("\x1b[B", "\x1bOB", "\xe0P"),
    "right": ("\x1b[C", "\x1bOC", "\xe0M"),
    "left": ("\x1b[D", "\x1bOD", "\xe0K"),
    "home": ("\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~", "\xe0G"),
    "end": ("\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~", "\xe0O"),
    "q": ("\x04",),
    "+": ("=",),
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}


def parse_keys(typed: str) -> list[str]:
    """Arrows, Home and End by name, and letters in lower case."""
    return [_NAMES.get(key, key.lower()) for key in _KEY.findall(typed)]


class Keyboard:
    """Takes the terminal at each `wait`, so it has it again after Ctrl-Z. `close` hands it back."""

    def __init__(self) -> None:
        self._keys: deque[str] = deque()
        self._modes: list[Any] | None = None

    def wait(self, seconds: float) -> str | None:
        """The next key, if one comes in time."""
        if not self._keys:
            self._keys.extend(parse_keys(self._read(seconds)))
        return self._keys.popleft() if self._keys else None

    if sys.platform == "win32":

        @property
        def is_attached(self) -> bool:
            return sys.stdin.isatty()

        def _read(self, seconds: float) -> str:
            import msvcrt

            time.sleep(seconds)
            return "".join([msvcrt.getwch() for _ in iter(msvcrt.kbhit, False)])

        def close(self) -> None:
            """Reading keys changes no mode of the console."""

    else:

        @property
        def is_attached(self) -> bool:
            """Not in a background job, which the shell would stop for reading."""
            try:
                return os.tcgetpgrp(0) == os.getpgrp()
            except OSError:
                return False

        def _read(self, seconds: float) -> str:
            import select
            import termios
            import tty

            if not self.is_attached:
                time.sleep(seconds)
                return ""
            self._modes = self._modes or termios.tcgetattr(0)
            tty.setcbreak(0, termios.TCSANOW)
            is_ready = select.select([0], [], [], seconds)[0]
            return os.read(0, 4096).decode("ascii", "ignore") if is_ready else ""

        def close(self) -> None:
            import termios

            if self._modes and self.is_attached:
                termios.tcsetattr(0, termios.TCSAFLUSH, self._modes)
            self._modes = None
