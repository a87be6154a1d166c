"""Talking to a person line by line, so that a piped script works as a terminal does."""

import io
import sys
from collections.abc import Callable

from rich.console import Console, RenderableType
from rich.text import Text

from battlepy.common.text import plain
from battlepy.play.cells import MoveError, tidy

LEAVE = ("quit", "exit", "q")
RESIGN = ("resign", "give up")
FIRING_HELP = 'Type a cell to fire at, such as B4, or else "resign" or "quit".'
HELP = ("help", "?")
YES, NO = ("y", "yes"), ("n", "no")


class Dialogue:
    """Every question raises `EOFError` if the input ends or the person leaves."""

    def __init__(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._console = Console(highlight=False)
        self._unread: list[str] = []

    def say(self, text: str = "", style: str = "") -> None:
        """One line. Untrusted text is fine."""
        self._console.print(Text(plain(text), style), soft_wrap=not self._console.is_terminal)

    def draw(self, picture: RenderableType) -> None:
        self._console.print()
        self._console.print(picture)

    def ask[Answer](self, prompt: str, understand: Callable[[str], Answer], help: str) -> Answer:
        """Asks until `understand` takes the tidied line without a `MoveError`."""
        while True:
            line = self._unread.pop() if self._unread else self._read(prompt)
            if line in LEAVE:
                raise EOFError
            if line in HELP:
                self.say(help)
            elif line:
                try:
                    return understand(line)
                except MoveError as error:
                    self.say(str(error), "yellow")

    def unread(self, line: str) -> None:
        """Makes this the answer to the next question."""
        self._unread.append(line)

    def play_again(self) -> bool:
        advice = "Type Y for another game, or N to leave."

        def understand(line: str) -> bool:
            if line not in YES + NO:
                raise MoveError(advice)
            return line in YES

        return self.ask("Play again (Y/N)?", understand, advice)

    def _read(self, prompt: str) -> str:
        try:
            self._console.print(Text(f"{prompt} ", "bold"), end="", soft_wrap=True)
            line = sys.stdin.readline() if sys.stdin else ""
        except KeyboardInterrupt:
            self.say()
            raise
        # A terminal shows what was typed. For a pipe we do, so that the transcript can be read.
        if not (line and sys.stdin.isatty()):
            self.say(line.strip().removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}"))
        if not line:
            raise EOFError
        return tidy(line)
