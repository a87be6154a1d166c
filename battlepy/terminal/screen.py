"""A picture that is redrawn in place, below whatever the terminal already shows."""

from typing import Any, TextIO

from rich.console import Console, RenderableType
from rich.text import Text

# These hide the cursor, and ask the terminal to show what lies between them all at once.
_BEGIN_FRAME, _END_FRAME = "\x1b[?2026h\x1b[?25l", "\x1b[?25h\x1b[?2026l"
_ERASE_RIGHT, _ERASE_BELOW = "\x1b[K", "\x1b[J"
_TOO_TALL = Text("Enlarge the terminal to see the rest.", "dim")


def can_animate(console: Console) -> bool:
    return console.file.isatty() and not console.is_dumb_terminal


class Screen:
    """Writes each frame over the last. Rich's `Live` erases first, which flickers.

    The cursor is hidden only within one write, so no way of ending can leave it hidden.
    """

    def __init__(self, console: Console) -> None:
        self.console = console
        self._drawn = 0

    @property
    def width(self) -> int:
        # A line that reached the last column would lose its end to the erasing.
        return max(self.console.width - 1, 1)

    @property
    def height(self) -> int:
        return max(self.console.height - 1, 1)

    def draw(self, frame: RenderableType) -> None:
        lines = self._lines(frame)
        if len(lines) > self.height:
            lines[self.height - 1 :] = self._lines(_TOO_TALL)[:1]
        body = "".join([f"{line}{_ERASE_RIGHT}\n" for line in lines])
        self._write(f"{_BEGIN_FRAME}{self._to_top()}{body}{_ERASE_BELOW}{_END_FRAME}")
        self._drawn = len(lines)

    def erase(self) -> None:
        if self._drawn:
            self._write(self._to_top() + _ERASE_BELOW)
        self.leave()

    def leave(self) -> None:
        """The frame stays where it is, and the next is drawn below it."""
        self._drawn = 0

    def _lines(self, frame: RenderableType) -> list[str]:
        with self.console.capture() as captured:
            self.console.print(frame, width=self.width)
        return captured.get().splitlines()

    def _to_top(self) -> str:
        return f"\r\x1b[{self._drawn}A" if self._drawn else "\r"

    def _write(self, text: str) -> None:
        self.console.file.write(text)
        self.console.file.flush()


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
