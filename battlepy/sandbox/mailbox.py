"""How the engine and an agent's process talk: a mailbox, a brief wait, then a blocking wait.

The mailbox is one aligned word of shared memory. The engine puts a question there, which is a
positive number, and the process replaces it with a negative answer. Whatever is no such number
is a message, and goes through the pipes.

An engine that does not soon see the answer rings: it writes to one pipe and blocks on the other.
The process writes only in return, and then always. So no wake-up depends on the order in which
two words of memory are seen, and none can be lost. The other words are hints that save time.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from mmap import mmap
from os import read, write
from time import perf_counter
from typing import NamedTuple

from battlepy.sandbox.brief_wait import BriefWait

READ_SIZE = 128
"""Holds most messages, and is small enough for Python's quick allocator."""
BELL = b"!"
ENGINE_LOOKS = 2000
"""About 50 µs."""
PROCESS_WAIT_SECONDS = 150e-6

_MAIL = 0
_BLOCKING = 1
"""Set by a side that has stopped looking at the mailbox."""
_RESTING = 2
"""Set by the engine while brief waits do not pay."""
_WORDS = slice(0, 12)
_SPARE = slice(256, None)

_give_way = getattr(os, "sched_yield", partial(time.sleep, 0))


class Channel(NamedTuple):
    """One side's ends of the two pipes, and the page that both share."""

    requests: int
    replies: int
    page: mmap

    @property
    def figures(self) -> memoryview[float]:
        """The part of the page that the mailbox does not use."""
        return memoryview(self.page)[_SPARE].cast("d")


class Asker:
    """The engine's end. It believes nothing: the worst that a false word does is waste 50 µs."""

    def __init__(self, channel: Channel, brief_wait: BriefWait) -> None:
        self._requests, self._replies, page = channel
        self._words = memoryview(page)[_WORDS].cast("i")
        self._words[_BLOCKING] = self._words[_RESTING] = True
        self._brief_wait = brief_wait
        self._looks = range(ENGINE_LOOKS)

    def ask(self, question: int) -> int | bytes:
        """The answer, or else the start of a message, which is empty if the process has ended."""
        words, brief_wait = self._words, self._brief_wait
        words[_MAIL] = question
        if brief_wait.rest:
            brief_wait.rest -= 1
            if not brief_wait.rest:
                words[_RESTING] = not brief_wait.try_again()
            # `send` does the same. A call costs a fiftieth of such a turn.
            try:
                write(self._requests, BELL)
                reply = read(self._replies, READ_SIZE)
            except OSError:
                return b""
        else:
            if not words[_BLOCKING]:
                for _ in self._looks:
                    if (answer := words[_MAIL]) != question:
                        if answer < 0:
                            brief_wait.answered += 1
                            return answer
                        break
            began = perf_counter()
            reply = self.send(BELL)
            words[_RESTING] = not brief_wait.still_pays(perf_counter() - began)
        return words[_MAIL] if reply == BELL else reply

    def send(self, message: bytes) -> bytes:
        """Returns the start of the message that comes back, as `ask` does."""
        self._words[_BLOCKING] = True
        try:
            while message:
                message = message[write(self._requests, message) :]
            return read(self._replies, READ_SIZE)
        except OSError:
            return b""

    def read_more(self, size: int) -> bytes:
        return read(self._replies, size)


class Answerer:
    """The end in the agent's process."""

    def __init__(self, channel: Channel) -> None:
        self._requests, self._replies, page = channel
        self._words = memoryview(page)[_WORDS].cast("i")
        self.patience = 0.0
        """The seconds that it may still spend on brief waits. The caller tops it up."""

    def serve(
        self, answer: Callable[[int], int | bytes], reply_to: Callable[[bytes], bytes]
    ) -> None:
        """Returns when the engine has gone. `reply_to` is given the start of a message."""
        words, requests, replies = self._words, self._requests, self._replies
        reply = BELL
        while request := read(requests, READ_SIZE):
            if request != BELL:
                reply = reply_to(request)
            elif (question := words[_MAIL]) > 0:
                if isinstance(given := answer(question), int):
                    words[_MAIL] = given
                else:
                    words[_MAIL], reply = 0, given
            resting = words[_RESTING] or self.patience < PROCESS_WAIT_SECONDS
            if not resting:
                words[_BLOCKING] = False
            while reply:
                reply = reply[write(replies, reply) :]
            reply = BELL if resting else self._answer_while_asked(answer)

    def _answer_while_asked(self, answer: Callable[[int], int | bytes]) -> bytes:
        """Returns what to write when the engine next rings."""
        words, reply = self._words, BELL
        while self.patience >= PROCESS_WAIT_SECONDS:
            now = began = perf_counter()
            while (question := words[_MAIL]) <= 0:
                if words[_BLOCKING] or now - began > PROCESS_WAIT_SECONDS:
                    break
                # The other agent may be on this core too.
                _give_way()
                now = perf_counter()
            self.patience -= now - began
            if question <= 0:
                break
            if not isinstance(given := answer(question), int):
                words[_MAIL], reply = 0, given
                break
            words[_MAIL] = given
        words[_BLOCKING] = True
        return reply
