"""Real services on loopback: a small player that can be told to misbehave, and `battlepy serve`."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from itertools import product
from socketserver import StreamRequestHandler, ThreadingTCPServer

from battlepy.entries.source import RemoteSource
from battlepy.game.grid import Grid
from battlepy.game.referee import Referee
from battlepy.seats.options import AgentOptions
from battlepy.seats.remote import remote_seat
from battlepy.seats.scripted import ScriptedSeat
from tests.support import PATIENCE

ROWS = "ABCDEFGHIJ"
LABELS = list(product(ROWS, range(1, 11)))
# The Carrier is at A1 to A5, and the Patrol Boat at E1 and E2.
GRID = "".join(row.ljust(10, "0") for row in ["11111", "2222", "333", "444", "55"]).ljust(100, "0")
SHIP_LABELS = [label for label, digit in zip(LABELS, GRID, strict=True) if digit != "0"]


def http(body, status=200, headers=""):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n{headers}\r\n".encode() + body


class Service(ThreadingTCPServer):
    """Plays one game at a time, on code of its own.

    `faults` maps an action to what it sends for it instead: bytes, or a function that gives
    pieces of bytes and after which it hangs up.
    """

    daemon_threads = True

    def __init__(self, faults, shots, game_id):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.faults, self.shots, self.game_id = faults, shots, game_id
        self.requests, self.connections = [], 0

    @property
    def calls(self):
        """Each request's path after the game's id, or `start` or `delete`."""
        return [_call_of(method, path) for method, path in self.requests]

    def reply_to(self, call):
        match call.split("/"):
            case ["start"]:
                self.unfired, self.struck = iter(self.shots), set()
                return {"gameId": self.game_id, "grid": GRID}
            case ["shot"]:
                letter, number = next(self.unfired, self.shots[-1])
                return {"letter": letter, "number": number}
            case ["receive-shot", letter, number]:
                self.struck.add(cell := LABELS.index((letter, int(number))))
                ship = {other for other in range(100) if GRID[other] == GRID[cell]}
                return {"result": 0 if GRID[cell] == "0" else 1 + (ship <= self.struck)}
        return {}


def _call_of(method, path):
    rest = path.partition("/battleship/game")[2].split("/", 2)[2:]
    return rest[0] if rest else {"POST": "start", "DELETE": "delete"}[method]


class _Handler(StreamRequestHandler):
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.connections += 1

    def handle(self):
        with suppress(OSError):
            while (line := self.rfile.readline()) and self.answer(*line.decode().split()[:2]):
                pass

    def answer(self, method, path):
        while self.rfile.readline().strip():
            pass
        self.server.requests.append((method, path))
        call = _call_of(method, path)
        honest = http(self.server.reply_to(call))
        reply = self.server.faults.get(call.partition("/")[0], honest)
        for piece in reply() if callable(reply) else [reply]:
            self.wfile.write(piece)
        return not callable(reply)


@contextmanager
def service(faults=None, shots=LABELS, game_id="g", tls=None):
    with Service(faults or {}, shots, game_id) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http", "https")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def dead_url():
    """The port is held, so nothing else can come to listen on it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"


def play(url, shots, games=1, clock=PATIENCE):
    """The records of the URL, which fires first, against a script whose fleet is `GRID`."""
    options = AgentOptions(remote_clock=clock)
    script = ScriptedSeat("script", lambda: (Grid.from_string(GRID), shots))
    with remote_seat(RemoteSource(url), options) as seat:
        return [Referee(options.rules, (seat, script)).play(0) for _ in range(games)]


def serve(folder, agent, *options, **streams):
    """The process of `battlepy serve`, with its `url`."""
    process = folder.start("serve", agent, "--port", 0, *options, **streams)
    line = process.stdout.readline()
    assert line, "the server did not start"
    process.url = line.split()[-1]
    return process
