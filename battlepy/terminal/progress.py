"""The progress bar, and lines that must not break it. Both go to standard error."""

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from time import perf_counter
from typing import TYPE_CHECKING, Any

from battlepy.common.text import plain

if TYPE_CHECKING:
    from tqdm import tqdm

REDRAW_SECONDS = 0.1


def follow(
    steps: Generator[object],
    state: Callable[[], tuple[float, str]],
    output: Callable[[], Sequence[str]] = list,
    *,
    bar: bool = True,
    delay: float = REDRAW_SECONDS,
) -> None:
    """Runs the steps. `state` gives the share done and a caption, and `output` the new lines."""
    with closing(_Progress(wanted=bar, delay=delay)) as progress:
        try:
            with closing(steps):
                for _ in steps:
                    progress.write(output())
                    progress.show(state)
        finally:
            progress.write(output())


class _Progress:
    """Shown only on a terminal, and only after `delay`, so that a short run does without."""

    def __init__(self, *, wanted: bool, delay: float) -> None:
        self._bar: tqdm[Any] | None = None
        self._started = perf_counter()
        shown = wanted and sys.stderr.isatty()
        self._due = self._started + delay if shown else float("inf")

    def show(self, state: Callable[[], tuple[float, str]]) -> None:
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
