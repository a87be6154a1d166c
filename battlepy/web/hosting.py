"""Running a web app on this machine, out of reach of other web sites."""

import errno
import logging
import socket
from collections.abc import Callable
from functools import lru_cache
from types import FrameType
from urllib.parse import urlsplit

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from battlepy.common.errors import BattlePyError
from battlepy.common.loopback import is_loopback

LOOPBACK = "127.0.0.1"
KEEP_ALIVE_SECONDS = 600
"""Long, so that a connection is seldom closed just as a client sends on it."""


def host_app(app: ASGIApp, host: str, port: int, on_listening: Callable[[str], None]) -> None:
    """Serves until Ctrl-C, which it raises once the app has shut down. Port 0 is any free one.

    `on_listening` gets the URL, with no final slash, as soon as a client can connect.
    """
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        config = uvicorn.Config(
            _OwnPagesOnly(app, host if is_loopback(address) else None),
            ws="none",
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=1,
        )
        on_listening(f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}")
        _QuietServer(config).run([listener])


class _QuietServer(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Each request that the shutdown cuts short would log a traceback.
        logging.getLogger("uvicorn.error").disabled = True
        super().handle_exit(sig, frame)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host.strip("[] "), port, family, socket.SOCK_STREAM)[0][4]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise BattlePyError(_why_not(host, port, getattr(error, "errno", None))) from None
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _why_not(host: str, port: int, cause: int | None) -> str:
    if cause == errno.EADDRINUSE:
        return f"port {port} is in use. Choose another with --port, or any free one with --port 0."
    if cause == errno.EACCES:
        return f"port {port} needs special rights. Choose one above 1023 with --port."
    return f"{host!r} is no address of this machine. Give --host one that is, such as {LOOPBACK}."


class _OwnPagesOnly:
    """Any web site can make its visitor's browser call a local port.

    The call gives itself away by its Origin, or by its Host if the site has pointed a name of its
    own at loopback. `loopback_name` is `None` where the app is meant to be reached by any name.
    """

    def __init__(self, app: ASGIApp, loopback_name: str | None) -> None:
        self._app = app
        self._loopback_name = loopback_name

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and (problem := self._objection(Headers(scope=scope))):
            app = JSONResponse({"error": problem}, 403)
        await app(scope, receive, send)

    def _objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", LOOPBACK).lower(), headers.get("origin")
        if self._loopback_name and not _is_this_machine(host, self._loopback_name):
            return f"this server answers only to a loopback name, such as {LOOPBACK}"
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "this server takes no requests from other web sites"
        return None


@lru_cache(maxsize=16)
def _is_this_machine(host: str, own_name: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return name == own_name.lower() or is_loopback(name)
