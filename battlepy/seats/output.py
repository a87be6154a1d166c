"""What agents print: kept under a cap, line by line, until somebody takes it."""

from collections import deque
from collections.abc import Callable, Iterator

type Writer = Callable[[str], None]


class Printout:
    """Writing never blocks, so a slow terminal costs no agent any clock."""

    def __init__(self, limit: int) -> None:
        self.lines: deque[tuple[int, str]] = deque()
        """Each whole line with its side, in order of arrival."""
        self._limit = limit
        self._room = [limit, limit]
        self._unfinished = ["", ""]

    def write(self, side: int, text: str) -> None:
        room = self._room[side]
        if room < 0:
            return
        self._room[side] -= len(text)
        kept = text[:room].encode(errors="replace").decode()
        *whole, self._unfinished[side] = (self._unfinished[side] + kept).split("\n")
        self.lines.extend([(side, line.removesuffix("\r")) for line in whole])
        if len(text) > room:
            self.finish_line(side)
            self.lines.append((side, f"(output cut after {self._limit:,} characters)"))

    def finish_line(self, side: int) -> None:
        if line := self._unfinished[side]:
            self._unfinished[side] = ""
            self.lines.append((side, line))

    def take(self) -> Iterator[tuple[int, str]]:
        while self.lines:
            yield self.lines.popleft()
