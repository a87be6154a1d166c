"""A picture that is redrawn in place, below whatever the terminal already shows."""

from typing import Any, TextIO

from rich.console import Console, RenderableType
from rich.text import Text

_HIDE_CURSOR, _SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
_ERASE_RIGHT, _ERASE_BELOW = "\x1b[K", "\x1b[J"


def can_animate(console: Console) -> bool:
    return console.file.isatty() and not console.is_dumb_terminal


class Screen:
    """Writes each frame over the last. Rich's `Live` erases first, which flickers.

    The cursor is hidden only within one write, so no way of ending can leave it hidden.
    """

    def __init__(self, console: Console) -> None:
        self._console = console
        self._height = 0

    def draw(self, frame: RenderableType) -> None:
        # A line that reached the last column would lose its end to the erasing.
        lines = self._lines(frame, self._console.width - 1)
        if len(lines) > (room := max(self._console.height - 1, 1)):
            lines[room - 1 :] = self._lines(Text("(cut short)", "dim"), self._console.width)[:1]
        body = "".join([f"{line}{_ERASE_RIGHT}\n" for line in lines])
        self._write(f"{_HIDE_CURSOR}{self._to_top()}{body}{_ERASE_BELOW}{_SHOW_CURSOR}")
        self._height = len(lines)

    def erase(self) -> None:
        if self._height:
            self._write(self._to_top() + _ERASE_BELOW)
        self.leave()

    def leave(self) -> None:
        """The frame stays where it is, and the next is drawn below it."""
        self._height = 0

    def _lines(self, frame: RenderableType, width: int) -> list[str]:
        with self._console.capture() as captured:
            self._console.print(frame, width=width)
        return captured.get().splitlines()

    def _to_top(self) -> str:
        return f"\r\x1b[{self._height}A" if self._height else "\r"

    def _write(self, text: str) -> None:
        self._console.file.write(text)
        self._console.file.flush()


class AboveScreen:
    """A stream on the same terminal. Its text takes the frame's place, and stays there."""

    def __init__(self, stream: TextIO, screen: Screen) -> None:
        self._stream, self._screen = stream, screen

    def write(self, text: str) -> int:
        self._screen.erase()
        return self._stream.write(text)

    def flush(self) -> None:
        self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
