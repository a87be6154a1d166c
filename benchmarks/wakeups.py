"""Looks for a lost wake-up in the mailbox: `python -m benchmarks.wakeups [TURNS]`.

Every so often one side dawdles for just as long as the other waits, so that the mail arrives at
the moment when its reader goes to sleep. Each side tunes its delay to stay at that moment.
"""

import os
import signal
import sys
from time import perf_counter
from unittest.mock import patch

from battlepy.sandbox import mailbox
from battlepy.sandbox.brief_wait import ALONE, BriefWait
from battlepy.sandbox.mailbox import _BLOCKING, _MAIL, Answerer, Asker, Channel
from battlepy.sandbox.shared_page import new_page

LOOKS = 500
DAWDLE_EVERY = 400
BATCH = 10_000
STALL_SECONDS = 60
CROSSED = 0
"""The place among the shared figures where the process counts."""


class Dawdler:
    def __init__(self, words):
        self.words, self.steps = words, LOOKS

    def dawdle(self):
        for _ in range(self.steps):
            pass
        self.steps = min(max(self.steps + (-3 if self.words[_BLOCKING] else 3), 0), 20 * LOOKS)


class AlwaysPays(BriefWait):
    def try_again(self):
        self.rest, self.manner = 0, ALONE

    def count_blocked(self, seconds):
        pass


class CountingAsker(Asker):
    rung = crossed = 0

    def _ring(self, is_turn):
        self.crossed += self._words[_MAIL] < 0
        self.rung += 1
        return super()._ring(is_turn)


def answer_all(channel):
    words, figures, dawdler = channel.words, channel.figures, Dawdler(channel.words)

    class CountingAnswerer(Answerer):
        def _answer_unrung(self, answer, shares_core):
            reply = super()._answer_unrung(answer, shares_core)
            figures[CROSSED] += words[_MAIL] > 0
            return reply

    expected = 0

    def answer(question):
        nonlocal expected
        expected += 1
        if question % DAWDLE_EVERY == 0:
            dawdler.dawdle()
        # A question that is skipped or seen twice makes every later answer wrong.
        return -expected

    CountingAnswerer(channel).serve(answer, bytes)


def ask_all(channel, turns):
    brief_wait, dawdler = AlwaysPays(0), Dawdler(channel.words)
    asker = CountingAsker(channel, brief_wait)
    for first in range(1, turns + 1, BATCH):
        signal.alarm(STALL_SECONDS)
        # A few turns are taken as they are while brief waits do not pay.
        brief_wait.rest = 5
        for question in range(first, min(first + BATCH, turns + 1)):
            if question % DAWDLE_EVERY == DAWDLE_EVERY // 2:
                dawdler.dawdle()
            if (answer := asker.ask(question)) != -question:
                sys.exit(f"Turn {question:,} got the answer {answer!r}.")
    return asker


def main(turns=100_000_000):
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("A wake-up was lost."))
    (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
    page, _ = new_page()
    cores = sorted(os.sched_getaffinity(0))
    began = perf_counter()
    with patch.multiple(mailbox, ENGINE_LOOKS=LOOKS, PROCESS_LOOKS=LOOKS):
        if not os.fork():
            os.close(requests)
            os.sched_setaffinity(0, cores[-1:])
            answer_all(Channel(their_requests, their_replies, page))
            os._exit(0)
        os.close(their_replies)
        os.sched_setaffinity(0, cores[:1])
        channel = Channel(requests, replies, page)
        asker = ask_all(channel, int(turns))
    print(
        f"{int(turns):,} turns in {perf_counter() - began:.0f} s, none lost. "
        f"{asker.rung:,} blocked. The mail arrived between a side's last look and its sleep "
        f"{asker.crossed:,} times for the engine, {channel.figures[CROSSED]:,.0f} for the agent."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
