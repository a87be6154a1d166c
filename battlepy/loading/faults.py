"""Describing an agent's failure in options of its own code, with no frame of ours."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from battlepy.common.errors import Frame
from battlepy.common.paths import PACKAGE_FOLDER, is_within
from battlepy.common.text import clip
from battlepy.entries.bundled import SAMPLES_FOLDER
from battlepy.game.record import Fault, Reason
from battlepy.loading.hooks import HOOKS

MAX_MESSAGE = 600
MAX_TRACEBACK = 4000
MAX_FRAMES = 12


@lru_cache(maxsize=256)
def is_engine_file(path: str) -> bool:
    if path.startswith("<frozen importlib"):
        return True
    real = os.path.realpath(path)
    return is_within(real, PACKAGE_FOLDER) and not is_within(real, SAMPLES_FOLDER)


class FaultFormatter:
    """Shows the agent's files from `home`, and others by name, so no text holds a local path."""

    def __init__(self, home: str) -> None:
        self._home = home

    def fault_of(self, reason: Reason, error: BaseException) -> Fault:
        from traceback import walk_tb

        frames: list[Frame] = []
        # The exception's class may be the agent's own, so reading any part of it can fail.
        try:
            stack = walk_tb(error.__traceback__)
            frames += [(f.f_code.co_filename, line, f.f_code.co_name) for f, line in stack]
            if isinstance(error, SyntaxError) and error.filename and error.lineno:
                place = error.filename, error.lineno, "<module>"
                return self.fault_at(reason, type(error).__name__, str(error.msg), [*frames, place])
            return self.fault_at(reason, type(error).__name__, str(error), frames)
        except BaseException:
            return self.fault_at(reason, "Exception", "it cannot be put into words", frames)

    def fault_at(self, reason: Reason, kind: str, text: str, frames: Iterable[Frame]) -> Fault:
        """Frames are outermost first."""
        kept = [frame for frame in frames if not is_engine_file(frame[0])]
        last = next((f for f in reversed(kept) if self._is_own(f[0])), kept[-1] if kept else None)
        place = f"{kind} in {self._shown(last[0])}, line {last[1]}" if last else kind
        text = clip(self._without_paths(text[: MAX_MESSAGE * 4]), MAX_MESSAGE)
        cause = f": {text}" if text else ""
        traceback = self._format(kept) + kind + cause if kept else ""
        hook = next((function for _, _, function in kept if function in HOOKS), "")
        return Fault(reason, place + cause, clip(traceback, MAX_TRACEBACK), place, hook)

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
