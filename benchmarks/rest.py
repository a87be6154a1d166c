"""A served agent against bare HTTP, and under many games at once: `python -m benchmarks.rest`."""

import multiprocessing
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from statistics import median
from time import perf_counter

import click
import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from battlepy.entries.source import RemoteSource
from battlepy.game.grid import Grid
from battlepy.game.referee import Referee
from battlepy.game.rules import DEFAULT_RULES
from battlepy.seats.options import AgentOptions
from battlepy.seats.remote import remote_seat
from battlepy.seats.scripted import ScriptedSeat
from benchmarks.timing import ENVIRONMENT, battlepy

BARE_REQUESTS = 300


@contextmanager
def served(agent):
    command = battlepy("serve", agent, "--port", 0)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=ENVIRONMENT, text=True, **pipes) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def run_bare_server(listener):
    async def answer(request):
        return JSONResponse({"result": 0})

    app = Starlette(routes=[Route("/", answer, methods=["POST"])])
    config = uvicorn.Config(
        app, log_level="error", access_log=False, proxy_headers=False, server_header=False
    )
    uvicorn.Server(config).run([listener])


@contextmanager
def bare_server():
    """The same libraries, with none of our code."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = multiprocessing.Process(target=run_bare_server, args=[listener])
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.terminate()


def opponent(seed, before_start=lambda: None):
    generator = Random(seed)

    def script():
        before_start()
        return Grid.random(generator), generator.sample(DEFAULT_RULES.cells, 100)

    return ScriptedSeat("opponent", script)


def seconds_each(send):
    started = perf_counter()
    for _ in range(BARE_REQUESTS):
        send()
    return (perf_counter() - started) / BARE_REQUESTS


def timed_game(referee, first):
    """Its seconds, and its seconds for each request."""
    started = perf_counter()
    record = referee.play(first)
    seconds = perf_counter() - started
    if record.faults:
        raise click.ClickException(f"a game had a fault: {record.faults}")
    requests = 2 + 2 * len(record.shots_by(0)) + len(record.shots_by(1))
    return seconds, seconds / requests


def round_trips(url, rounds):
    with (
        bare_server() as bare,
        httpx.Client(trust_env=False, timeout=60) as client,
        httpx.HTTPTransport() as transport,
        remote_seat(RemoteSource(url), AgentOptions()) as seat,
    ):
        referee = Referee(DEFAULT_RULES, (seat, opponent(1)))
        client.post(bare)
        # They take turns, so that other load affects them equally.
        rows = [
            (
                *timed_game(referee, number % 2),
                seconds_each(lambda: client.post(bare)),
                seconds_each(lambda: transport.handle_request(httpx.Request("POST", bare)).read()),
            )
            for number in range(rounds)
        ]
    game, ours, *bare_times = (median(column) for column in zip(*rows, strict=True))
    print(f"{'Games a second':<48}{1 / game:8.1f}")
    print(f"{'A request of a game, agent and referee included':<48}{ours * 1e6:8.0f} µs")
    for title, seconds in zip(["httpx's client", "httpx's transport"], bare_times, strict=True):
        added = f"we add {ours / seconds - 1:+.0%}"
        print(f"{'A bare round trip, by ' + title:<48}{seconds * 1e6:8.0f} µs  {added}")


def at_once(url, games):
    all_open = threading.Barrier(games, timeout=60)

    def play(number):
        # One process plays all the callers, so that each waits long for its turn to run.
        with remote_seat(RemoteSource(url), AgentOptions(remote_clock=600)) as seat:
            return Referee(DEFAULT_RULES, (seat, opponent(number, all_open.wait))).play(0)

    started = perf_counter()
    with ThreadPoolExecutor(games) as threads:
        records = list(threads.map(play, range(games)))
    faults = [fault for record in records for _, fault in record.faults]
    print(f"{f'{games} games open at once':<48}{perf_counter() - started:8.1f} s", end="   ")
    print(f"{len(faults)} errors")
    for fault in faults:
        print(f"  {fault.message}")


@click.command(context_settings={"show_default": True})
@click.option("--agent", default="samples.random_player", help="The agent to serve.")
@click.option("--rounds", default=40, type=click.IntRange(1), help="Timed games.")
@click.option("--open-games", default=50, type=click.IntRange(1, 64), help="Games at once.")
def main(agent, rounds, open_games):
    with served(agent) as url:
        round_trips(url, rounds)
        at_once(url, open_games)


if __name__ == "__main__":
    main()
