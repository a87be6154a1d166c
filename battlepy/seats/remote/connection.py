"""The connection to a service: one kept-alive connection, with limits on time and size."""

import socket
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any, NamedTuple

import httpx

from battlepy.common.errors import UnreachableError
from battlepy.common.text import clip
from battlepy.game.record import Reason
from battlepy.game.seat import FaultError
from battlepy.rest.protocol import MAX_REPLY_BYTES
from battlepy.seats.clock import Clock
from battlepy.seats.options import LOAD_SECONDS
from battlepy.seats.remote.address import transport_to

_NEW_SOCKET = ("connect_tcp.complete", "start_tls.complete")


class Reply(NamedTuple):
    request: str
    status: int = 0
    """0 if no whole reply came."""
    body: bytes = b""
    flaw: str | None = None
    """What is wrong with it, whatever the body says."""

    def forfeit(self, problem: str) -> FaultError:
        text = clip(self.request, 200)
        if self.status:
            shown = clip(self.body.decode(errors="replace").strip(), 200)
            text += f" was answered {self.status} {shown or 'with no body'}"
        return FaultError.of(Reason.PROTOCOL, problem, text)


class _ConnectedError(Exception):
    """Stops a request that is about to be sent."""


class Connection:
    """Have the watchdog call `watch`: a timeout on each read would never end a trickle."""

    def __init__(self, url: httpx.URL, clock: Clock) -> None:
        self._url, self._clock = url, clock
        self._prefix = url.raw_path.decode().rstrip("/")
        self._transport = transport_to(url)
        self._headers = httpx.Headers(
            {
                "Host": url.netloc.decode(),
                "Accept": "application/json",
                "Accept-Encoding": "identity",
                "Content-Length": "0",
                "User-Agent": "BattlePy",
            }
        )
        # Two requests in three are repeats, and making one anew adds a tenth to a round trip.
        self._recent_request = lru_cache(maxsize=32)(self._new_request)
        self._socket: socket.socket | None = None
        self._was_cut = False

    def close(self) -> None:
        self._transport.close()

    def require_service(self) -> None:
        """Connects, but asks nothing: the protocol has no request that is free of effects."""

        def stop_before_sending(event: str, details: dict[str, Any]) -> None:
            if event.endswith("headers.started") and details["request"].method == b"POST":
                raise _ConnectedError

        timeout = dict.fromkeys(["connect", "read", "write"], LOAD_SECONDS)
        extensions = {"trace": stop_before_sending, "timeout": timeout}
        try:
            self._transport.handle_request(httpx.Request("POST", self._url, extensions=extensions))
        except _ConnectedError:
            return
        except httpx.TransportError as error:
            raise self.unreachable(_cause(error)) from None

    def unreachable(self, cause: str) -> UnreachableError:
        return UnreachableError(
            f"nothing answers at {self._url} ({cause}). Start the service, or check the URL."
        )

    def send(self, method: str, path: str) -> Reply:
        """Raises only when the clock runs out. Anything else that goes wrong is a `flaw`."""
        clock, path = self._clock, self._prefix + path
        self._was_cut = False
        clock.start()
        try:
            reply = self._exchange(method, path)
        finally:
            clock.stop()
        if self._was_cut or clock.excess() > 0:
            request = f"it ran out in {method} {clip(path, 200)}"
            raise FaultError.of(Reason.CLOCK, f"{clock.overrun} (--remote-clock)", request)
        return reply

    def watch(self) -> None:
        """Runs in the watchdog's thread."""
        if self._socket and self._clock.running and self._clock.excess() > 0:
            self._was_cut = True
            with suppress(OSError):
                # The base class's, since a TLS socket's own is not safe beside a read.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def _exchange(self, method: str, path: str) -> Reply:
        label = f"{method} {path}"
        request = self._recent_request(method, path)
        request.extensions["timeout"] = {"connect": max(self._clock.time_left(), 0.001)}
        try:
            with closing(self._transport.handle_request(request)) as response:
                body = _start_of_body(response)
        except httpx.TransportError as error:
            self._was_cut |= isinstance(error, httpx.ConnectTimeout)
            return Reply(f"{label} ({_cause(error)})", flaw="no whole reply came")
        return Reply(label, response.status_code, body, _flaw(response, body))

    def _new_request(self, method: str, path: str) -> httpx.Request:
        return httpx.Request(
            method,
            self._url.copy_with(raw_path=path.encode()),
            headers=self._headers,
            stream=httpx.ByteStream(b""),
            extensions={"trace": self._note_socket},
        )

    def _note_socket(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(_NEW_SOCKET):
            self._socket = details["return_value"].get_extra_info("socket")


def _start_of_body(response: httpx.Response) -> bytes:
    """As it came, never unpacked, and no more than it takes to pass the limit."""
    body = b""
    for piece in response.iter_raw():
        body += piece
        if len(body) > MAX_REPLY_BYTES:
            break
    return body


def _flaw(response: httpx.Response, body: bytes) -> str | None:
    if response.is_redirect:
        return "redirects are not followed"
    if not response.is_success:
        return f"error status {response.status_code}"
    if len(body) > MAX_REPLY_BYTES:
        return f"the reply is over {MAX_REPLY_BYTES // 1024} KiB"
    if response.headers.get("Content-Encoding", "").lower() not in ("", "identity"):
        return "the reply is compressed, which the request ruled out"
    return None


def _cause(error: httpx.TransportError) -> str:
    return clip(str(error).rstrip(".") or type(error).__name__, 120)
