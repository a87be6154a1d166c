"""The progress bar, and lines that must not break it. Both go to standard error."""

import sys
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any

from battlepy.common.text import plain

if TYPE_CHECKING:
    from tqdm import tqdm

REDRAW_SECONDS = 0.1


class Progress:
    """Shown only on a terminal, and only after `delay`, so that a short run does without."""

    def __init__(self, *, wanted: bool = True, delay: float = REDRAW_SECONDS) -> None:
        self._bar: tqdm[Any] | None = None
        self._started = perf_counter()
        shown = wanted and sys.stderr.isatty()
        self._due = self._started + delay if shown else float("inf")

    def show(self, state: Callable[[], tuple[float, str]]) -> None:
        """`state` gives the share done and a caption. It is called only to redraw."""
        if (now := perf_counter()) < self._due:
            return
        self._due = now + REDRAW_SECONDS
        from tqdm import tqdm

        share, caption = state()
        elapsed = now - self._started
        left = tqdm.format_interval(elapsed / share - elapsed) if share else "?"
        text = f"{left} left, {plain(caption)}"
        if self._bar is None:
            layout = "{percentage:3.0f}%|{bar:20}| {desc}"
            self._bar = tqdm(desc=text, total=1, bar_format=layout, leave=False, dynamic_ncols=True)
        self._bar.n = min(share, 1)
        self._bar.set_description_str(text)

    def write(self, lines: Sequence[str]) -> None:
        if lines:
            write = print if self._bar is None else self._bar.write
            write("\n".join(lines), file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
