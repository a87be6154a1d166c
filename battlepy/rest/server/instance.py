"""One loaded agent, in a sandbox of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from typing import Any

from battlepy.common.errors import MachineError
from battlepy.entries.source import FileSource
from battlepy.game.record import Reason
from battlepy.game.seat import FaultError
from battlepy.match.opening import AgentSeat, open_agent
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.web.request_thread import RequestThread

type Log = Callable[[str], None]
"""Takes one line of untrusted text, from any thread."""


class Instance:
    """Its seat lives in a thread of its own, so that a slow agent holds up no other game."""

    seat: AgentSeat
    """There once `loaded` is done."""

    def __init__(self, source: FileSource, options: AgentOptions, seed: int, log: Log) -> None:
        self._label, self._log = source.spec, log
        self._output = CapturedOutput(options.output_limit, self._log_output)
        self._stack = ExitStack()
        self._steps = RequestThread[Callable[[], Any], Any](self._serve)
        self.loaded: Future[None] = self._steps.submit(partial(self._load, source, options, seed))
        self._steps.thread.start()

    async def call[*Arguments, Answer](
        self, step: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """Runs one of the seat's methods."""
        future: Future[Answer] = self._steps.submit(lambda: step(*arguments))
        try:
            return await asyncio.wrap_future(future)
        except MachineError:
            # The protocol cannot call a game off. The seat loads the agent again for the next.
            raise FaultError.of(Reason.CRASH, "the machine stopped its process") from None

    def close(self) -> Future[None]:
        closed = self._steps.submit(self._stack.close)
        self._steps.close()
        return closed

    def _serve(self) -> None:
        while True:
            step = self._steps.take()
            try:
                self._steps.answer(step())
            except Exception as error:
                self._steps.fail(error)

    def _load(self, source: FileSource, options: AgentOptions, seed: int) -> None:
        self._stack.callback(self._log_output)
        self.seat = self._stack.enter_context(open_agent(source, options, seed, self._output))

    def _log_output(self) -> None:
        for line in self._output.take(lambda _: self._label):
            self._log(line)
