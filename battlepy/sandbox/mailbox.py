"""How the engine and an agent's process talk: a mailbox, a brief wait, then a blocking wait.

The mailbox is one aligned word of shared memory. The engine puts a question there, which is a
positive number, and the process replaces it with a negative answer. Whatever is no such number
is a message, and goes through the pipes.

An engine that does not soon see the answer rings: it writes to one pipe and blocks on the other.
The process writes only in return, and then always. So no wake-up depends on the order in which
two words of memory are seen, and none can be lost. The other words are hints that save time.
"""

import os
import select
import sys
import time
from collections.abc import Callable
from functools import partial
from mmap import mmap
from os import read, write
from time import perf_counter
from typing import NamedTuple

from battlepy.sandbox.brief_wait import LONG_TURN_SECONDS, RESTING, SHARING, BriefWait

if sys.platform == "win32":
    from battlepy.sandbox.windows_pipe import read as read_reply
else:
    read_reply = read

LOWEST_ANSWER = -sys.maxsize
READ_SIZE = 128
"""Holds most messages, and is small enough for Python's quick allocator."""
NUDGE, BELL = b".", b"!"
"""Both wake the process, and it writes back for a bell. No message starts with either."""
ENGINE_LOOKS = 4000
"""About 0.15 ms."""
PROCESS_LOOKS = 80
"""Those that a process with a core to itself makes before it starts to time its wait."""
PROCESS_WAIT_SECONDS = 150e-6
REST_PER_SECOND_GIVEN = 100
LONGEST_PAUSE = 100
"""In questions: how long the engine only rings, after nudges that were in vain."""

_MAIL = 0
_BLOCKING = 1
"""Set by a side that has stopped looking at the mailbox."""
_MANNER = 2
"""How the engine wants the process to wait: `BriefWait.manner`."""
_WORDS = slice(0, 24)
_SPARE = slice(256, None)

_give_way = getattr(os, "sched_yield", partial(time.sleep, 0))


class Channel(NamedTuple):
    """One side's ends of the two pipes, and the page that both share."""

    requests: int
    replies: int
    page: mmap

    @property
    def words(self) -> memoryview[int]:
        """Of the processor's own size, so that each is stored in one step."""
        view = memoryview(self.page)[_WORDS]
        return view.cast("q") if sys.maxsize > 2**32 else view.cast("i")

    @property
    def figures(self) -> memoryview[float]:
        """The part of the page that the mailbox does not use."""
        return memoryview(self.page)[_SPARE].cast("d")


def _readiness(pipe: int) -> Callable[[], object]:
    """Makes a quick test of whether a read would return at once. Windows has none, so it may."""
    if sys.platform == "win32":
        return lambda: True
    poller = select.poll()
    poller.register(pipe, select.POLLIN)
    return partial(poller.poll, 0)


class Asker:
    """The engine's end. It believes nothing: the most that a false hint does is waste a wait."""

    def __init__(self, channel: Channel, brief_wait: BriefWait) -> None:
        self._requests, self._replies, _ = channel
        self._words = channel.words
        self._words[_BLOCKING], self._words[_MANNER] = True, brief_wait.manner
        self._brief_wait = brief_wait
        self._looks = range(ENGINE_LOOKS)
        self._give_way_after = 0.0
        self._rings_due = self._pause = 0
        self._may_have_written = _readiness(self._replies)

    def ask(self, question: int, is_turn: bool = True) -> int | bytes:
        """The answer, or else the start of a message, which is empty if the process has ended."""
        words, brief_wait = self._words, self._brief_wait
        words[_MAIL] = question
        if brief_wait.rest > 1:
            brief_wait.rest -= 1
            if self._rings_due:
                self._rings_due -= 1
                return words[_MAIL] if (reply := self.send(BELL)) == BELL else reply
            # On this thread's core, a quick process has answered by the time that it gives the
            # core back. Not blocking for that saves two system calls of four.
            try:
                write(self._requests, NUDGE)
            except OSError:
                return b""
            if (answer := words[_MAIL]) >= 0 and (began := perf_counter()) > self._give_way_after:
                _give_way()
                if (seconds := perf_counter() - began) > LONG_TURN_SECONDS:
                    # Some other process may have taken a whole time slice.
                    self._give_way_after = began + min(seconds * REST_PER_SECOND_GIVEN, 1)
                answer = words[_MAIL]
            if answer < 0:
                self._pause = 0
                return answer
            # Linux does not give way to a process that has had more than its share of the core.
            self._rings_due, self._pause = self._pause, min(2 * self._pause + 1, LONGEST_PAUSE)
        elif not words[_BLOCKING]:
            for _ in self._looks:
                if (answer := words[_MAIL]) != question:
                    if answer < 0:
                        brief_wait.answered += 1
                        return answer
                    break
        return self._ring(is_turn)

    def ask_thoroughly(self, question: int) -> int | bytes:
        """For a question that is no turn. A slow answer does not count against the brief wait.

        It also finds a pipe that the process has closed or written to, which a turn may not.
        """
        reply = self.ask(question, False)
        return self._ring(False) if isinstance(reply, int) and self._may_have_written() else reply

    def _ring(self, is_turn: bool) -> int | bytes:
        words, brief_wait = self._words, self._brief_wait
        if brief_wait.rest == 1:
            brief_wait.try_again()
            words[_MANNER] = brief_wait.manner
        began = perf_counter()
        reply = self.send(BELL)
        if is_turn and not brief_wait.rest:
            brief_wait.count_blocked(perf_counter() - began)
            words[_MANNER] = brief_wait.manner
        return words[_MAIL] if reply == BELL else reply

    def send(self, message: bytes) -> bytes:
        """Returns the start of the message that comes back, as `ask` does."""
        self._words[_BLOCKING] = True
        try:
            while message:
                message = message[write(self._requests, message) :]
            return read_reply(self._replies, READ_SIZE)
        except OSError:
            return b""

    def read_more(self, size: int) -> bytes:
        return read_reply(self._replies, size)


class Answerer:
    """The end in the agent's process."""

    def __init__(self, channel: Channel) -> None:
        self._requests, self._replies, _ = channel
        self._words = channel.words
        self.patience = 0.0
        """The seconds that it may still spend on brief waits. The caller tops it up."""

    def serve(
        self, answer: Callable[[int], int | bytes], reply_to: Callable[[bytes], bytes]
    ) -> None:
        """Returns when the engine has gone. `reply_to` is given the start of a message."""
        words, requests, replies = self._words, self._requests, self._replies
        reply = BELL
        while request := read(requests, READ_SIZE):
            if (question := words[_MAIL]) > 0:
                if isinstance(given := answer(question), int):
                    words[_MAIL] = given
                else:
                    words[_MAIL], reply = 0, given
            if request == NUDGE or not (request := request.lstrip(NUDGE)):
                continue
            if request != BELL:
                reply = reply_to(request)
            manner = words[_MANNER]
            words[_BLOCKING] = manner == RESTING
            while reply:
                reply = reply[write(replies, reply) :]
            reply = BELL if manner == RESTING else self._answer_unrung(answer, manner == SHARING)

    def _answer_unrung(self, answer: Callable[[int], int | bytes], shares_core: bool) -> bytes:
        """Answers for as long as questions come soon. Returns what to write for the next bell."""
        words, looks, reply = self._words, range(1 if shares_core else PROCESS_LOOKS), BELL
        while True:
            if shares_core:
                # The next question is for the other agent.
                _give_way()
            for _ in looks:
                if (question := words[_MAIL]) > 0:
                    break
            else:
                if (question := self._wait_briefly()) <= 0:
                    break
            if not isinstance(given := answer(question), int):
                words[_MAIL], reply = 0, given
                break
            words[_MAIL] = given
        words[_BLOCKING] = True
        return reply

    def _wait_briefly(self) -> int:
        words, began = self._words, perf_counter()
        end = began + min(self.patience, PROCESS_WAIT_SECONDS)
        while (question := words[_MAIL]) <= 0 and not words[_BLOCKING] and perf_counter() < end:
            _give_way()
        self.patience -= perf_counter() - began
        return question
