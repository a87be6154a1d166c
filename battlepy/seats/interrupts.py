"""Interrupting an agent that is over its time, and never the engine's own code."""

import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType

from battlepy.player import GameClockViolationException
from battlepy.sandbox.signals import STOP_SIGNAL, stop_main_thread
from battlepy.seats.local import LocalSeat


def _is_inside_agent(frame: FrameType | None) -> bool:
    """Whether a local seat has called code that is neither ours nor the standard library's."""
    foreign = False
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module == LocalSeat.__module__ and foreign:
            return True
        top = module.partition(".")[0]
        foreign = foreign or (top != "battlepy" and top not in sys.stdlib_module_names)
        frame = frame.f_back
    return False


def stop_on_signal(is_overdue: Callable[[], bool]) -> None:
    def stop(number: int, frame: FrameType | None) -> None:
        if is_overdue() and _is_inside_agent(frame):
            raise GameClockViolationException

    signal.signal(STOP_SIGNAL, stop)


class Stopper:
    """Lets the watchdog stop an agent that runs in the thread which made this."""

    _wanted: Callable[[], bool] = staticmethod(lambda: False)

    def __init__(self, is_thinking: Callable[[], bool]) -> None:
        self._is_thinking = is_thinking
        self._thread = threading.get_ident()
        self._by_signal = threading.current_thread() is threading.main_thread()
        if self._by_signal:
            stop_on_signal(self._take_request)

    @staticmethod
    def _take_request() -> bool:
        wanted, Stopper._wanted = Stopper._wanted, lambda: False
        return wanted()

    def stop(self) -> None:
        if self._by_signal:
            # A signal also ends a sleep, which the other way cannot.
            Stopper._wanted = self._is_thinking
            stop_main_thread()
            return
        import ctypes

        if _is_inside_agent(sys._current_frames().get(self._thread)) and self._is_thinking():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread), ctypes.py_object(GameClockViolationException)
            )
