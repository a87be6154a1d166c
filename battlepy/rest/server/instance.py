"""One loaded agent, in a sandbox of its own."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Any

from battlepy.entries.source import PythonSource
from battlepy.match.opening import AgentSeat, open_seat
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput

type Log = Callable[[str], None]
"""Takes one line of untrusted text, from any thread."""
type _Job = tuple[Future[Any], Callable[..., Any], tuple[Any, ...]]


class Instance:
    """Its seat lives in a thread of its own, so that a slow agent holds up no other game."""

    seat: AgentSeat
    """There once `loaded` is done."""

    def __init__(self, source: PythonSource, options: AgentOptions, seed: int, log: Log) -> None:
        self._label, self._log = source.spec, log
        self._output = CapturedOutput(options.output_limit)
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._stack = ExitStack()
        self.loaded = self._submit(self._load, source, options, seed)
        # Not an executor's thread, which Python would wait for at exit while an agent hangs.
        threading.Thread(target=self._work, daemon=True).start()

    async def call[*Arguments, Answer](
        self, step: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """Runs one of the seat's methods."""
        return await asyncio.wrap_future(self._submit(step, *arguments))

    def close(self) -> Future[None]:
        closed = self._submit(self._unload)
        self._jobs.put(None)
        return closed

    def _submit[Answer](self, step: Callable[..., Answer], *arguments: object) -> Future[Answer]:
        future: Future[Answer] = Future()
        self._jobs.put((future, step, arguments))
        return future

    def _work(self) -> None:
        for future, step, arguments in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(step(*arguments))
                except Exception as error:
                    future.set_exception(error)

    def _load(self, source: PythonSource, options: AgentOptions, seed: int) -> None:
        self.seat = self._stack.enter_context(open_seat(source, options, seed, self._write))

    def _unload(self) -> None:
        self._stack.close()
        self._output.finish_line(0)
        self._write("")

    def _write(self, text: str) -> None:
        self._output.write(0, text)
        for line in self._output.take(lambda _: self._label):
            self._log(line)
