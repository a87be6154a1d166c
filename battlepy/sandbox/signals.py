"""The signals that the engine sends to an agent, and holding back the user's Ctrl-C."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

# Ignored by default, so a stray one is harmless. Windows has no signal that will do.
STOP_SIGNAL: int | None = getattr(signal, "SIGURG", None)


@contextmanager
def ctrl_c_deferred() -> Iterator[None]:
    """For a step that must not be cut in two. Only the main thread may use it."""
    pressed: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if pressed:
        signal.raise_signal(signal.SIGINT)
