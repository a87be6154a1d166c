"""A bare round trip to another process, by each transport: `python -m benchmarks.transports`."""

import mmap
import os
import signal
import socket
from functools import partial
from time import perf_counter

TRIPS = 60_000
MESSAGE = b"\1" * 8


def by_descriptor(reading, writing):
    return partial(os.write, writing, MESSAGE), partial(os.read, reading, 128)


def pipe():
    return by_descriptor(*os.pipe())


def socket_pair():
    return by_descriptor(*(end.detach() for end in socket.socketpair()))


def eventfd():
    counter = os.eventfd(0)
    return by_descriptor(counter, counter)


def shared_memory():
    flag = mmap.mmap(-1, 1)

    def receive():
        while not flag[0]:
            os.sched_yield()
        flag[0] = 0

    return partial(flag.__setitem__, 0, 1), receive


def microseconds(one_way, agents):
    ends, children = [], []
    for _ in range(agents):
        (ask, hear), (answer, await_answer) = one_way(), one_way()
        if not (child := os.fork()):
            while True:
                hear()
                answer()
        children.append(child)
        ends.append((ask, await_answer))
    started = perf_counter()
    for ask, await_answer in ends * (TRIPS // agents):
        ask()
        await_answer()
    seconds = perf_counter() - started
    for child in children:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    return seconds / TRIPS * 1e6


def main():
    every_core = os.sched_getaffinity(0)
    for title, cores in (("one core", {min(every_core)}), ("any core", every_core)):
        os.sched_setaffinity(0, cores)
        for one_way in (pipe, socket_pair, eventfd, shared_memory):
            one, two = (min(microseconds(one_way, n) for _ in range(3)) for n in (1, 2))
            print(
                f"{one_way.__name__:<14}{title}: {one:5.1f} µs with one agent, {two:5.1f} with two"
            )


if __name__ == "__main__":
    main()
