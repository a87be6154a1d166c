"""What runs in an agent's process: a local seat that answers the engine's requests."""

import errno
import io
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import NamedTuple

from battlepy.common.errors import LoadError
from battlepy.common.paths import is_within
from battlepy.entries.source import PythonSource
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, Reason
from battlepy.game.rules import DEFAULT_RULES
from battlepy.game.seat import FaultError
from battlepy.game.target import ShotResult
from battlepy.sandbox.process import Limits
from battlepy.sandbox.scratch import SCRATCH_FULL
from battlepy.seats import wire
from battlepy.seats.clock import Clock
from battlepy.seats.interrupts import stop_on_signal
from battlepy.seats.local import LocalSeat
from battlepy.seats.options import AgentOptions

REFUSED = (
    " (The sandbox refused this. An agent may read its own files and write in its TMPDIR, and has"
    " no network, threads or processes. To read more, give it a folder of its own and name that"
    " folder. To train your own agent, use --trust.)"
)
NO_KEYBOARD = " (An agent has no keyboard. To use input(), run with --debug.)"
OTHER_FOLDER = " (In the sandbox, the current folder is the one that holds the agent.)"
_REFUSALS = ("can't start new thread", "unable to open database file", "a readonly database")
"""How libraries that give no error number say it."""
_RESERVE_BYTES = 4 * 2**20
_REMEMBERED_REQUESTS = 20_000


class Setup(NamedTuple):
    """All that the process is told. `seed` is the agent's own, not the run's."""

    source: PythonSource
    options: AgentOptions
    seed: int


class _CappedStream(io.TextIOWrapper):
    """Stops at the engine's cap, so that a chatty agent does not pay for text that is dropped."""

    room = 0

    def write(self, text: str) -> int:
        if self.room < 0:
            return len(text)
        self.room -= len(text)
        return super().write(text)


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
    source, options, seed = setup
    os.chdir(source.home)
    sys.dont_write_bytecode = True
    sys.argv = [source.path]
    if not options.debug:
        stream = _CappedStream(io.FileIO(1, "w"), "utf-8", "replace", write_through=True)
        stream.room = options.output_limit
        sys.stdout = sys.stderr = stream
    clock = Clock(enforced=False)
    # The engine's clock decides. This one only shields a fresh game from a signal that came late.
    stop_on_signal(lambda: clock.time_left() < clock.allowance / 2)
    confine(Limits(source.files, _own_folders(source), options.memory, options.debug))
    _Runner(LocalSeat(source, options, seed, clock), options, requests, replies).run()


def _own_folders(source: PythonSource) -> set[str]:
    """Leave to list a folder takes in those below it, so the top one of each file is enough."""
    below = [os.path.relpath(f, source.home) for f in source.files if is_within(f, source.home)]
    tops = {os.path.join(source.home, path.split(os.sep)[0]) for path in below if os.sep in path}
    return tops | {source.home} if source.finder.root_folder else tops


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
            self._send(wire.Failed(self._explained(fault, error.__cause__)))
            return
        self._send(wire.Ready(self._seat.name, self._seat.hints))
        while True:
            try:
                self._answer_requests()
                return
            except FaultError as error:
                fault = self._explained(error.fault, error.__cause__)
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

    def _explained(self, fault: Fault, error: BaseException | None) -> Fault:
        """Adds what only the sandbox knows of why this happened."""
        if fault.reason is not Reason.EXCEPTION:
            return fault
        chain = [error]
        while (last := chain[-1]) and len(chain) < 8:
            chain.append(last.__cause__ or last.__context__)
        codes = {link.errno for link in chain if isinstance(link, OSError)}
        if errno.ENOMEM in codes or any(isinstance(link, MemoryError) for link in chain):
            cause = f" (It passed the memory limit of {self._options.memory} MiB: see --memory.)"
            return replace(fault, reason=Reason.CRASH, message=fault.message + cause)
        if errno.EFBIG in codes:
            return replace(fault, reason=Reason.CRASH, message=f"{fault.message} ({SCRATCH_FULL})")
        if codes & {errno.EACCES, errno.EPERM} or any(map(fault.message.__contains__, _REFUSALS)):
            return replace(fault, message=fault.message + REFUSED)
        if isinstance(error, FileNotFoundError):
            return replace(fault, message=fault.message + OTHER_FOLDER)
        if isinstance(error, EOFError) and "reading a line" in fault.message:
            return replace(fault, message=fault.message + NO_KEYBOARD)
        return fault
