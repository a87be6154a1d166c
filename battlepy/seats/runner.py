"""What runs in an agent's process: a local seat that answers the engine's requests."""

import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module

from battlepy.common.errors import DebuggerQuit, LoadError
from battlepy.game.record import Fault, Reason
from battlepy.game.rules import DEFAULT_RULES
from battlepy.game.seat import FaultError, Seat
from battlepy.sandbox.mailbox import Answerer, Channel
from battlepy.sandbox.process import Limits
from battlepy.sandbox.signals import STOP_SIGNAL
from battlepy.seats import debug_channel, wire
from battlepy.seats.agent_clock import AgentClock
from battlepy.seats.clock import BRIEF_WAIT_SHARE
from battlepy.seats.interrupts import stop_on_signal
from battlepy.seats.local import LocalSeat
from battlepy.seats.process_setup import set_up
from battlepy.seats.sandbox_hints import explained
from battlepy.seats.wire import CELL_NUMBERS, FIRST_TELLING

_RESERVE_BYTES = 4 * 2**20


def preload() -> None:
    """Does once, in the fork server, what every agent's process would otherwise do."""
    for module in ("difflib", "linecache", "traceback"):
        import_module(module)
    wire.wire_for(DEFAULT_RULES)


def run(channel: Channel, confine: Callable[[Limits], None]) -> None:
    """Returns when the engine closes the channel."""
    with suppress(BrokenPipeError):
        _Runner(channel, confine).run()


class _Runner:
    _seat: LocalSeat
    _player: Seat
    """The same, until a debugger takes over."""

    def __init__(self, channel: Channel, confine: Callable[[Limits], None]) -> None:
        self._channel, self._confine = channel, confine
        self._answerer = Answerer(channel)

    def run(self) -> None:
        self._answerer.serve(self._answer, self._reply_to)

    def _reply_to(self, message: bytes) -> bytes:
        match message[:1]:
            case wire.LOAD:
                return self._load(message[1:])
            case wire.GET_EXPLANATIONS:
                return wire.STATE + wire.sized(self._seat.explanations())
            case wire.GET_PROFILE:
                return wire.STATE + wire.sized(self._seat.profile())
            case debug_channel.DEBUG:
                return self._debug(*debug_channel.QUESTION.unpack(message[1:]))
        return self._random_state(message)

    def _read_sized(self, start: bytes) -> bytes:
        return wire.read_sized(start, partial(os.read, self._channel.requests), sys.maxsize)

    def _load(self, start: bytes) -> bytes:
        # From the engine, which this process may trust; nothing goes back as a pickle.
        setup, referee_thread = pickle.loads(self._read_sized(start))
        self._options, self._wire = setup.options, wire.wire_for(setup.options.rules)
        clock = AgentClock(self._channel.figures, referee_thread)
        # The engine's clock decides. This shields a fresh game from a signal that came late.
        stop_on_signal(lambda: clock.time_left() < clock.allowance / 2)
        if self._options.debugger:
            # Now, since the agent may have files with the names of modules that it needs.
            import_module("battlepy.seats.debugger")
        self._player = self._seat = set_up(setup, clock, self._confine)
        self._seat.reserve = bytes(_RESERVE_BYTES)
        try:
            self._seat.load()
        except DebuggerQuit:
            return wire.QUIT
        except LoadError as error:
            fault = Fault(Reason.EXCEPTION, str(error), error.traceback)
            return wire.write_note(wire.Failed(explained(fault, error.__cause__, self._options)))
        return wire.write_note(wire.Ready(self._seat.name, self._seat.hints))

    def _random_state(self, message: bytes) -> bytes:
        state = b""
        try:
            if message != wire.GET_STATE:
                self._seat.set_random_state(self._read_sized(message[1:]))
            elif len(state := self._seat.random_state()) > wire.MAX_STATE_BYTES:
                raise FaultError.of(Reason.EXCEPTION, "its random state is too large")
        except FaultError as error:
            return self._failure(error)
        return wire.STATE + wire.sized(state)

    def _debug(self, shot: int, question: int) -> bytes:
        if self._player is self._seat:
            terminal = debug_channel.EngineTerminal(self._channel)
            self._player = debugged = self._seat.debugged(shot, terminal)
            signal.signal(STOP_SIGNAL, lambda _, frame: debugged.break_in(frame))
        if isinstance(answer := self._answer(question), int):
            return debug_channel.ANSWER + debug_channel.NUMBER.pack(answer)
        return answer

    def _answer(self, question: int) -> int | bytes:
        tables = self._wire
        try:
            if question < FIRST_TELLING:
                shot = self._player.turn(
                    tables.results[question // CELL_NUMBERS], tables.cells[question % CELL_NUMBERS]
                )
                return tables.shot_answers.get(shot) or wire.write_shot(shot)
            if question == wire.START:
                self._answerer.patience = self._options.rules.clock * BRIEF_WAIT_SHARE
                return tables.write_fleet(self._player.start())
            self._player.tell(*tables.read_telling(question))
        except DebuggerQuit:
            return wire.QUIT
        except FaultError as error:
            return self._failure(error)
        return wire.DONE

    def _failure(self, error: FaultError) -> bytes:
        fault = explained(error.fault, error.__cause__, self._options)
        return wire.write_note(wire.Failed(fault, error.in_verdict))
