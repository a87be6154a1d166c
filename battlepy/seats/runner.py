"""What runs in an agent's process: a local seat that answers the engine's requests."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module

from battlepy.common.errors import LoadError
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, Reason
from battlepy.game.rules import DEFAULT_RULES
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult
from battlepy.sandbox.process import Limits
from battlepy.seats import wire
from battlepy.seats.clock import Clock
from battlepy.seats.explanations import explained
from battlepy.seats.interrupts import stop_on_signal
from battlepy.seats.local import LocalSeat
from battlepy.seats.options import AgentOptions
from battlepy.seats.process_setup import Setup, set_up

_RESERVE_BYTES = 4 * 2**20
_REMEMBERED_REQUESTS = 20_000


def preload() -> None:
    """Does once, in the fork server, what every agent's process would otherwise do."""
    for module in ("difflib", "linecache", "traceback"):
        import_module(module)
    wire.wire_for(DEFAULT_RULES)


def run(requests: int, replies: int, confine: Callable[[Limits], None]) -> None:
    """Returns when the engine closes the channel."""
    read = partial(os.read, requests)
    if not (start := read(wire.READ_SIZE)):
        return
    # From the engine, which this process may trust; nothing goes back as a pickle.
    setup: Setup = pickle.loads(wire.read_sized(start, read, sys.maxsize))
    clock = Clock(enforced=False)
    # The engine's clock decides. This one only shields a fresh game from a signal that came late.
    stop_on_signal(lambda: clock.time_left() < clock.allowance / 2)
    _Runner(set_up(setup, clock, confine), setup.options, requests, replies).run()


class _Runner:
    def __init__(self, seat: LocalSeat, options: AgentOptions, requests: int, replies: int) -> None:
        self._seat, self._options = seat, options
        self._requests, self._replies = requests, replies
        self._wire = wire.wire_for(options.rules)
        self._verdicts = {kind: won for won, kind in wire.VERDICTS.items()}
        self._turns: dict[bytes, tuple[ShotResult | None, Cell | None]] = {}
        self._seat.reserve = bytes(_RESERVE_BYTES)

    def run(self) -> None:
        try:
            self._seat.load()
        except LoadError as error:
            fault = Fault(Reason.EXCEPTION, str(error), error.traceback)
            self._send(wire.Failed(explained(fault, error.__cause__, self._options)))
            return
        self._send(wire.Ready(self._seat.name, self._seat.hints))
        while True:
            try:
                self._answer_requests()
                return
            except FaultError as error:
                fault = explained(error.fault, error.__cause__, self._options)
                self._send(wire.Failed(fault, error.in_verdict))

    def _answer_requests(self) -> None:
        read, write, size = os.read, os.write, wire.READ_SIZE
        requests, replies = self._requests, self._replies
        turns, turn, shot_bytes = self._turns, self._seat.turn, self._wire.shot_bytes
        while request := read(requests, size):
            if news := turns.get(request):
                result, incoming = news
                shot = turn(result, incoming)
                write(replies, shot_bytes.get(shot) or wire.write_shot(shot))
            else:
                write(replies, self._answer(request))

    def _answer(self, request: bytes) -> bytes:
        if request == wire.START:
            return self._wire.write_fleet(self._seat.start())
        news = self._wire.read_news(request)
        if request.startswith(wire.TURN):
            if len(self._turns) < _REMEMBERED_REQUESTS:
                self._turns[request] = news
            return wire.write_shot(self._seat.turn(*news))
        self._seat.tell(*news, self._verdicts[request[:1]])
        return wire.DONE

    def _send(self, note: wire.Ready | wire.Failed) -> None:
        with suppress(BrokenPipeError), open(self._replies, "wb", closefd=False) as channel:
            channel.write(wire.write_note(note))
