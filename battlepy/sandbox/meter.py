"""How long a task has computed, and how long it has waited for a core."""

import os
from contextlib import suppress

THIS_THREAD = "thread-self"


class Meter:
    """Reads Linux's scheduler statistics. Elsewhere both figures stay at zero."""

    def __init__(self, task: int | str) -> None:
        self._file: int | None = None
        with suppress(OSError):
            self._file = os.open(f"/proc/{task}/schedstat", os.O_RDONLY)
        self._last = 0.0, 0.0

    def read(self) -> tuple[float, float]:
        """Seconds computing, and seconds waiting. A task that has ended keeps its last figures."""
        if self._file is not None:
            try:
                computed, waited, _ = os.pread(self._file, 128, 0).split()
            except OSError:
                return self._last
            self._last = int(computed) / 1e9, int(waited) / 1e9
        return self._last

    def close(self) -> None:
        if self._file is not None:
            file, self._file = self._file, None
            os.close(file)
