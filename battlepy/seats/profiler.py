"""Timing an agent's own functions, where the agent runs.

Not `cProfile`, which can follow only one of two trusted agents, and slows every call to a library.
"""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from sys import monitoring
from time import perf_counter
from types import CodeType

from battlepy.common.errors import UsageError
from battlepy.entries.bundled import SAMPLES_FOLDER, is_bundled
from battlepy.entries.source import PythonSource
from battlepy.loading.hooks import HOOKS
from battlepy.seats.profile import Cost, Function, Profile

_TOOLS = (3, 4, monitoring.PROFILER_ID)
_EVENTS = monitoring.events
_HOOK_OF = {hook: hook for hook in HOOKS} | {"chooseAction": "fireShot"}
"""The `fireShot` of a `PolicyPlayer` is the engine's code, which is not timed."""


@dataclass(slots=True)
class _Call:
    code: CodeType
    inner: float = 0.0
    """The time of the agent's other functions that it has called."""
    own: float = 0.0


class Profiler:
    def __init__(self, source: PythonSource, is_running: Callable[[], bool]) -> None:
        self._home, self._files, self._is_running = source.home, set(source.files), is_running
        self._stack: list[_Call] = []
        self._depths = Counter[int]()
        self._costs: dict[int, tuple[CodeType, Cost]] = {}
        """By the code's `id`, since its hash is slow."""
        self._hooks: dict[str, float] = {}
        self._since = 0.0
        free = [tool for tool in _TOOLS if monitoring.get_tool(tool) is None]
        if not free:
            raise UsageError("another profiler is at work in this process. Leave out --trust.")
        self._tool = free[0]
        monitoring.use_tool_id(self._tool, "battlepy")
        # Python refuses to switch off the two events that an exception brings.
        callbacks: dict[int, Callable[..., object]] = {
            _EVENTS.PY_START: self._enter,
            _EVENTS.PY_RESUME: self._enter,
            _EVENTS.PY_THROW: lambda code, *_: self._enter(code) and None,
            _EVENTS.PY_RETURN: self._leave,
            _EVENTS.PY_YIELD: self._leave,
            _EVENTS.PY_UNWIND: lambda code, *_: self._leave(code) and None,
        }
        for event, callback in callbacks.items():
            monitoring.register_callback(self._tool, event, callback)
        monitoring.set_events(self._tool, sum(callbacks))
        monitoring.restart_events()

    def take(self) -> bytes:
        """What has been measured since the last call."""
        profile = Profile(hooks=self._hooks)
        for code, cost in self._costs.values():
            home = SAMPLES_FOLDER if is_bundled(code.co_filename) else self._home
            file = os.path.relpath(code.co_filename, home).replace(os.sep, "/")
            function = Function(code.co_qualname, file, code.co_firstlineno)
            profile.add(Profile(functions={function: cost}))
        self._costs, self._hooks = {}, {}
        self._stack.clear()
        self._depths.clear()
        return profile.pack()

    def close(self) -> None:
        monitoring.free_tool_id(self._tool)

    def _is_own(self, code: CodeType) -> bool:
        """A lambda or a generator expression counts for the function that runs it."""
        return code.co_filename in self._files and not code.co_name.startswith("<")

    def _enter(self, code: CodeType, *_: object) -> object:
        now = perf_counter()
        if not self._is_own(code):
            return monitoring.DISABLE
        if self._is_running():
            if self._stack:
                self._stack[-1].own += now - self._since
            self._stack.append(_Call(code))
            self._depths[id(code)] += 1
            # Read again, so that the time of this bookkeeping is nobody's.
            self._since = perf_counter()
        return None

    def _leave(self, code: CodeType, *_: object) -> object:
        now, stack = perf_counter(), self._stack
        if not self._is_own(code):
            return monitoring.DISABLE
        if stack and stack[-1].code is code:
            call = stack.pop()
            own = call.own + now - self._since
            self._count(code, own, own + call.inner)
            self._since = perf_counter()
        return None

    def _count(self, code: CodeType, own: float, total: float) -> None:
        _, cost = self._costs.get(id(code)) or self._costs.setdefault(id(code), (code, Cost()))
        cost.calls += 1
        cost.own += own
        self._depths[id(code)] -= 1
        if not self._depths[id(code)]:
            cost.total += total
        if self._stack:
            self._stack[-1].inner += total
        hook = _HOOK_OF.get(code.co_name)
        if hook and not any(call.code.co_name in _HOOK_OF for call in self._stack):
            self._hooks[hook] = self._hooks.get(hook, 0) + total
