"""A debugger in the sandbox talks to the user through the engine.

So the agent never has the terminal, and what it prints there stays text.
"""

import os
import struct
from collections.abc import Callable
from functools import partial

from battlepy.common.text import clip
from battlepy.sandbox.mailbox import READ_SIZE, Asker, Channel
from battlepy.seats.stopping import Terminal
from battlepy.seats.wire import read_sized, sized

MAX_TEXT = 100_000
DEBUG, ANSWER, SHOW, ASK = b"d", b"a", b"s", b"?"
QUESTION = struct.Struct("<qq")
"""The shot to stop at, and what the mailbox would have carried."""
NUMBER = struct.Struct("<q")


class DebugAsker(Asker):
    """The engine's end. Each question is a message, so that the debugger can speak meanwhile."""

    def __init__(self, asker: Asker, shot: int, terminal: Terminal) -> None:
        vars(self).update(vars(asker))
        self._shot, self._terminal = shot, terminal

    def ask(self, question: int, is_turn: bool = True) -> int | bytes:
        reply = self.send(DEBUG + QUESTION.pack(self._shot, question))
        while (kind := reply[:1]) in (SHOW, ASK):
            try:
                text = _read_text(reply[1:], self.read_more)
            except ValueError, struct.error:
                break
            if kind == SHOW:
                self._terminal.show(text)
            reply = self.send(_write_text(self._terminal.ask(text) if kind == ASK else ""))
        is_answer = kind == ANSWER and len(reply) == 1 + NUMBER.size
        return int(NUMBER.unpack(reply[1:])[0]) if is_answer else reply

    def ask_thoroughly(self, question: int) -> int | bytes:
        return self.ask(question)


class EngineTerminal:
    """The end in the agent's process."""

    def __init__(self, channel: Channel) -> None:
        self._read, self._replies = partial(os.read, channel.requests), channel.replies

    def show(self, lines: str) -> None:
        self._say(SHOW, lines)

    def ask(self, prompt: str) -> str:
        return self._say(ASK, prompt)

    def _say(self, kind: bytes, text: str) -> str:
        message = kind + _write_text(text)
        while message:
            message = message[os.write(self._replies, message) :]
        if not (start := self._read(READ_SIZE)):
            os._exit(0)  # The user has quit, which the agent must not get to swallow.
        return _read_text(start, self._read)


def _write_text(text: str) -> bytes:
    return sized(clip(text, MAX_TEXT).encode())


def _read_text(start: bytes, read_more: Callable[[int], bytes]) -> str:
    return read_sized(start, read_more, 4 * MAX_TEXT).decode(errors="replace")
