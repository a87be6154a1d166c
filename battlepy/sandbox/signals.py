"""The signals that the engine sends to an agent, and holding back the user's Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    # Windows itself never sends this one.
    STOP_SIGNAL = signal.SIGTERM

    def stop_main_thread() -> None:
        """Runs the handler of `STOP_SIGNAL` there, even during a sleep."""
        import ctypes
        from _thread import interrupt_main

        interrupt_main(STOP_SIGNAL)
        # A sleep looks for signals only when this event is set, as it is by Ctrl-C.
        event = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("_PyOS_SigintEvent", ctypes.pythonapi))()
        ctypes.windll.kernel32.SetEvent(ctypes.c_void_p(event))

else:
    # Ignored by default, so a stray one is harmless.
    STOP_SIGNAL = signal.SIGURG
    STACK_SIGNAL = signal.SIGUSR2

    def stop_main_thread() -> None:
        """Runs the handler of `STOP_SIGNAL` there, even during a sleep or a read."""
        signal.pthread_kill(threading.main_thread().ident or 0, STOP_SIGNAL)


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
