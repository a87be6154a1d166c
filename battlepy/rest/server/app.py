"""The protocol's five requests, and every refusal as JSON."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from battlepy.game.seat import FaultError
from battlepy.rest import protocol
from battlepy.rest.server.game import OutOfOrderError
from battlepy.rest.server.lobby import FullError, Lobby, UnknownGameError

STATUSES: dict[type[Exception], int] = {
    protocol.ProtocolError: 400,
    UnknownGameError: 404,
    OutOfOrderError: 409,
    FullError: 503,
}


def rest_app(lobby: Lobby) -> Starlette:
    async def start(request: Request) -> JSONResponse:
        return JSONResponse(protocol.write_start(*await lobby.start_game()))

    async def shot(request: Request) -> JSONResponse:
        async with lobby.game(request.path_params["id"]) as game:
            return JSONResponse(protocol.write_shot(await game.fire()))

    async def shot_result(request: Request) -> JSONResponse:
        parts = request.path_params
        async with lobby.game(parts["id"]) as game:
            await game.hear_result(protocol.result_in_path(parts["result"]))
        return JSONResponse({})

    async def receive_shot(request: Request) -> JSONResponse:
        parts = request.path_params
        async with lobby.game(parts["id"]) as game:
            result = await game.receive(protocol.shot_in_path(parts["letter"], parts["number"]))
        return JSONResponse(protocol.write_answer(result))

    async def end(request: Request) -> JSONResponse:
        await lobby.end_game(request.path_params["id"])
        return JSONResponse({})

    @asynccontextmanager
    async def tidying(app: Starlette) -> AsyncIterator[None]:
        task = asyncio.create_task(lobby.keep_tidy())
        yield
        task.cancel()

    app = Starlette(
        routes=[
            Route(protocol.SHOT, shot, methods=["POST"]),
            Route(protocol.SHOT_RESULT, shot_result, methods=["POST"]),
            Route(protocol.RECEIVE_SHOT, receive_shot, methods=["POST"]),
            Route(protocol.GAMES, start, methods=["POST"]),
            Route(protocol.GAME, end, methods=["DELETE"]),
        ],
        exception_handlers=dict.fromkeys([*STATUSES, FaultError, HTTPException], _refusal),
        lifespan=tidying,
    )
    app.router.redirect_slashes = False
    return app


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, FaultError):
        # The agent's own words could give away its fleet or its code, so the caller gets none.
        text = f"the agent failed in this game ({error.fault.reason}). The server's log says how."
        return JSONResponse({"error": text}, 500)
    if isinstance(error, HTTPException):
        text = f"this REST Games player knows no such request. Start with POST {protocol.GAMES}."
        return JSONResponse({"error": text}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, STATUSES[type(error)])
