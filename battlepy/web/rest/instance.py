"""One loaded agent, in a sandbox of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

from battlepy.agents.source import PythonSource
from battlepy.seats.opening import AgentSeat, open_seat
from battlepy.seats.output import Printout
from battlepy.seats.terms import Terms

type Log = Callable[[str], None]
"""Takes one line of untrusted text, from any thread."""


class Instance:
    """Its seat lives in a thread of its own, so that a slow agent holds up no other game."""

    seat: AgentSeat
    """There once `loaded` is done."""

    def __init__(self, source: PythonSource, terms: Terms, seed: int, log: Log) -> None:
        self._label, self._log = source.spec, log
        self._printout = Printout(terms.output_limit)
        self._thread = ThreadPoolExecutor(1)
        self._stack = ExitStack()
        self.loaded = self._thread.submit(self._load, source, terms, seed)

    async def call[*Arguments, Answer](
        self, step: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """Runs one of the seat's methods."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, step, *arguments)

    def close(self) -> Future[None]:
        closed = self._thread.submit(self._unload)
        self._thread.shutdown(wait=False)
        return closed

    def _load(self, source: PythonSource, terms: Terms, seed: int) -> None:
        self.seat = self._stack.enter_context(open_seat(source, terms, seed, self._write))

    def _unload(self) -> None:
        self._stack.close()
        self._printout.finish_line(0)
        self._write("")

    def _write(self, text: str) -> None:
        self._printout.write(0, text)
        for _, line in self._printout.take():
            self._log(f"[{self._label}] {line}")
