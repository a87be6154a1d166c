"""`battlepy serve`."""

from contextlib import closing
from dataclasses import replace

import click

from battlepy.cli import options
from battlepy.cli.command import Command, notify, print_lines, warn_if_unconfined
from battlepy.common.errors import UsageError
from battlepy.common.text import counted, plain
from battlepy.entries.freeze import admit
from battlepy.entries.source import RemoteSource
from battlepy.match.seeds import seed_or_new
from battlepy.seats.options import AgentOptions
from battlepy.terminal.wording import hint_lines


@click.command(cls=Command)
@click.argument("agent")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 lets others in.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="PORT", help="0 is any free one."
)
@click.option(
    "--max-games",
    type=click.IntRange(1, 1000),
    default=64,
    metavar="N",
    help="Games open at once. Each has a process.",
)
@click.option(
    "--expire",
    type=options.Number(0.1, 86_400),
    default=600,
    metavar="SECONDS",
    help="End a game that gets no request for this long.",
)
@options.clock_option
@options.memory_option
@options.main_option
@options.seed_option
@options.with_agent_options
def serve(
    agent: str,
    host: str,
    port: int,
    max_games: int,
    expire: float,
    main: str | None,
    seed: int | None,
    agent_options: AgentOptions,
) -> None:
    """Offer an agent over the REST Games protocol.

    AGENT is a module (mybot) or a path (bots/alice.py). It runs in the sandbox, until Ctrl-C.
    """
    from battlepy.rest.server.app import rest_app
    from battlepy.rest.server.lobby import Limits, Lobby
    from battlepy.web.hosting import host_app

    (source,) = admit([agent], main=main)
    if isinstance(source, RemoteSource):
        raise UsageError("a URL is served already. Give an agent such as samples.density.")
    # A sample gets a process too: in the server's own, other games would run down its clock.
    source = replace(source, bundled=False)
    warn_if_unconfined([source], agent_options)
    seed = seed_or_new(seed)
    with closing(Lobby(source, agent_options, seed, Limits(max_games, expire), notify)) as lobby:
        seat = lobby.load()
        for hint in hint_lines(seat.name, seat.hints):
            click.echo(hint, err=True)

        def announce(url: str) -> None:
            print_lines([f"Serving {plain(seat.name)} at {url}"])
            notify(f"Try `battlepy battle --p1 {url} --games 10`. Ctrl-C stops the server.")

        try:
            host_app(rest_app(lobby), host, port, announce)
        except KeyboardInterrupt:
            notify(f"Stopped after {counted(lobby.games_started, 'game')}, with --seed {seed}")
            raise
