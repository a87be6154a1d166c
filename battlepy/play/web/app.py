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
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from battlepy.play.web.session import LOOK, Session

PAGE = Path(__file__).parent / "static" / "index.html"
HEADERS = {
    # Another site may not frame the page to steer clicks, and the page loads nothing from outside.
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


def play_app(session: Session) -> Starlette:
    async def page(request: Request) -> Response:
        return FileResponse(PAGE, headers=HEADERS)

    async def game(request: Request) -> Response:
        action = request.path_params.get("action", LOOK)
        answer = asyncio.wrap_future(session.order(action, request.query_params))
        await asyncio.wait([answer, request.state.stopping], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            return Response("The server is stopping.", 503)
        # As ASCII, because a file's name need not be valid Unicode.
        return Response(json.dumps(answer.result()), headers=HEADERS, media_type="application/json")

    files = StaticFiles(packages=[("battlepy.play.web", "static"), ("battlepy.web", "static")])
    return Starlette(
        routes=[
            Route("/", page),
            Route("/game", game),
            # A browser puts an Origin on every POST, by which the host turns other sites away.
            Route("/game/{action}", game, methods=["POST"]),
            Mount("/static", files),
        ],
        lifespan=_noticing_ctrl_c,
    )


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
