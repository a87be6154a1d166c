"""Describing an agent's failure in options of its own code, with no frame of ours."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from battlepy.entries.bundled import PACKAGE_FOLDER, SAMPLES_FOLDER
from battlepy.entries.finder import is_within

MAX_MESSAGE = 600
MAX_TRACEBACK = 4000
MAX_FRAMES = 12

type Frame = tuple[str, int, str]
"""File, line and function."""


@lru_cache(maxsize=256)
def is_engine_file(path: str) -> bool:
    if path.startswith("<frozen importlib"):
        return True
    real = os.path.realpath(path)
    return is_within(real, PACKAGE_FOLDER) and not is_within(real, SAMPLES_FOLDER)


def clip(text: str, limit: int) -> str:
    """Bounds an agent's text, and makes sure that it can be saved as UTF-8."""
    text = text if len(text) <= limit else text[: limit - 3] + "..."
    return text.encode(errors="replace").decode()


class FaultFormatter:
    """Shows the agent's files from `home`, and others by name, so no text holds a local path."""

    def __init__(self, home: str) -> None:
        self._home = home

    def describe(self, error: BaseException) -> tuple[str, str]:
        """A one-line message that names the place, and a traceback."""
        from traceback import walk_tb

        frames: list[Frame] = []
        # The exception's class may be the agent's own, so reading any part of it can fail.
        try:
            stack = walk_tb(error.__traceback__)
            frames += [(f.f_code.co_filename, line, f.f_code.co_name) for f, line in stack]
            if isinstance(error, SyntaxError) and error.filename and error.lineno:
                place = error.filename, error.lineno, "<module>"
                return self.describe_at(type(error).__name__, str(error.msg), [*frames, place])
            return self.describe_at(type(error).__name__, str(error), frames)
        except BaseException:
            return self.describe_at("Exception", "it cannot be put into words", frames)

    def describe_at(self, kind: str, text: str, frames: Iterable[Frame]) -> tuple[str, str]:
        """The same from parts; frames are outermost first."""
        kept = [frame for frame in frames if not is_engine_file(frame[0])]
        last = next((f for f in reversed(kept) if self._is_own(f[0])), kept[-1] if kept else None)
        place = f" in {self._shown(last[0])}, line {last[1]}" if last else ""
        text = clip(self._without_paths(text[: MAX_MESSAGE * 4]), MAX_MESSAGE)
        cause = f": {text}" if text else ""
        traceback = self._format(kept) + kind + cause if kept else ""
        return kind + place + cause, clip(traceback, MAX_TRACEBACK)

    def _format(self, frames: Sequence[Frame]) -> str:
        import linecache

        lines = ["Traceback (most recent call last):"]
        if len(frames) > MAX_FRAMES:
            lines.append(f"  ... {len(frames) - MAX_FRAMES} earlier calls")
        for file, line, function in frames[-MAX_FRAMES:]:
            lines.append(f'  File "{self._shown(file)}", line {line}, in {function}')
            linecache.checkcache(file)
            if code := linecache.getline(file, line).strip():
                lines.append(f"    {clip(code, 160)}")
        return "\n".join(lines) + "\n"

    def _is_own(self, path: str) -> bool:
        return is_within(path, self._home) and "site-packages" not in path

    def _shown(self, path: str) -> str:
        return os.path.relpath(path, self._home) if self._is_own(path) else os.path.basename(path)

    def _without_paths(self, text: str) -> str:
        text = re.sub(rf" \({re.escape(PACKAGE_FOLDER)}[^)]*\)", "", text)
        return text.replace(self._home + os.sep, "")
