"""The page's routes: its files, the state of the game, and the person's orders."""

import asyncio
import json
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from types import FrameType

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from battlepy import web
from battlepy.common.errors import BattlePyError
from battlepy.play.web.session import Session
from battlepy.play.web.state import State

FOLDERS = Path(__file__).parent / "static", Path(web.__file__).parent / "static"
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
"""Not the system's table: Windows may call a script plain text, and then no browser runs it."""
HEADERS = {
    # Another site may not frame the page to steer clicks, and the page loads nothing from outside.
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


def play_app(session: Session) -> Starlette:
    files = {file.name: file for folder in FOLDERS for file in folder.iterdir()}

    async def static(request: Request) -> Response:
        file = files.get(request.path_params.get("name", "index.html"))
        if not file or file.suffix not in MEDIA_TYPES:
            return Response("There is no such file.", 404)
        return Response(file.read_bytes(), headers=HEADERS, media_type=MEDIA_TYPES[file.suffix])

    async def look(request: Request) -> Response:
        return _reply(session.state)

    async def order(request: Request) -> Response:
        answer = asyncio.wrap_future(
            session.order(request.path_params["action"], request.query_params)
        )
        await asyncio.wait([answer, request.state.stopping], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            return Response("The server is stopping.", 503)
        try:
            return _reply(answer.result())
        except BattlePyError as error:
            return _reply(session.state | {"problem": f"Start battlepy play again: {error}"})

    return Starlette(
        routes=[
            Route("/", static),
            Route("/static/{name}", static),
            Route("/game", look),
            # A browser puts an Origin on every POST, by which the host turns other sites away.
            Route("/game/{action}", order, methods=["POST"]),
        ],
        lifespan=_noticing_ctrl_c,
    )


def _reply(state: State) -> Response:
    # As ASCII, because a file's name need not be valid Unicode.
    return Response(json.dumps(state), headers=HEADERS, media_type="application/json")


@asynccontextmanager
async def _noticing_ctrl_c(app: Starlette) -> AsyncIterator[dict[str, object]]:
    """The server stops only once every request is answered, and one may wait for a hung agent."""
    loop, pressed = asyncio.get_running_loop(), asyncio.Event()
    stop_server = signal.getsignal(signal.SIGINT)
    assert callable(stop_server)

    def notice(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(pressed.set)
        stop_server(number, frame)

    signal.signal(signal.SIGINT, notice)
    yield {"stopping": asyncio.create_task(pressed.wait())}
