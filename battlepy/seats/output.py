"""What agents print: kept under a cap, line by line."""

from collections.abc import Callable
from functools import cache

from battlepy.common.text import plain

type Writer = Callable[[str], None]


class CapturedOutput:
    """Writing never blocks, so a slow terminal costs no agent any clock."""

    def __init__(self, limit: int, on_lines: Callable[[], object] | None = None) -> None:
        """`on_lines` is called, in whichever thread writes, when there may be lines to take."""
        self._on_lines = on_lines
        self._lines: list[tuple[int, str]] = []
        self._taken = 0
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
        self._lines.extend([(side, line.removesuffix("\r")) for line in whole])
        if len(text) > room:
            self.finish_line(side)
            self._lines.append((side, f"(output cut after {self._limit:,} characters)"))
        if self._on_lines:
            self._on_lines()

    def finish_line(self, side: int) -> None:
        if line := self._unfinished[side]:
            self._unfinished[side] = ""
            self._lines.append((side, line))

    def text(self, side: int) -> str:
        return "".join([f"{line}\n" for writer, line in self._lines if writer == side])

    def pass_on(self, to: CapturedOutput, start: int) -> int:
        """Writes its lines from number `start` on, and returns where to start next time."""
        fresh = self._lines[start:]
        for side, line in fresh:
            to.write(side, f"{line}\n")
        return start + len(fresh)

    def take(self, label: Callable[[int], str]) -> list[str]:
        """The whole lines that are new since the last call, each after the label of its side."""
        if self._taken == len(self._lines):
            return []
        fresh, labels = self._lines[self._taken :], cache(label)
        self._taken += len(fresh)
        return [plain(f"[{labels(side)}] {line}") for side, line in fresh]
