"""`battlepy play`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import click

from battlepy.cli import options
from battlepy.cli.command import Command, notify, print_lines, warn_if_unconfined
from battlepy.cli.play_ending import seed_shown_at_the_end
from battlepy.common.errors import UsageError
from battlepy.entries.bundled import LADDER
from battlepy.entries.locate import locate
from battlepy.entries.source import Source
from battlepy.match.seeds import seed_or_new
from battlepy.play.duel import DEFAULT_OPPONENT, LEVELS_AS_TYPED, Opponents, bundled_source
from battlepy.seats.options import AgentOptions


@click.command(cls=Command, naming="Name your opponent with --against or --level.")
@click.option("--against", metavar="AGENT", show_default=DEFAULT_OPPONENT, help="Your opponent.")
@click.option(
    "--level",
    type=click.Choice(LEVELS_AS_TYPED, case_sensitive=False),
    metavar="N",
    help=f"A sample as your opponent, by name or from 1, the weakest: {', '.join(LADDER)}.",
)
@click.option("--web", is_flag=True, help="Play in the browser.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    show_default="any free one",
    help="With --web: the port to serve on.",
)
@click.option("--no-browser", is_flag=True, help="With --web: only print the page's address.")
@options.main_option
@options.seed_option
@options.memory_option
@options.trust_option
@options.rule_options
@options.with_agent_options
def play(
    against: str | None,
    level: str | None,
    web: bool,
    port: int | None,
    no_browser: bool,
    main: str | None,
    seed: int | None,
    agent_options: AgentOptions,
) -> None:
    """Play an agent yourself, in a terminal or browser.

    An AGENT is a module (mybot), a path (bots/alice.py) or a URL. It keeps its clock, and you
    have none.
    """
    if level and against is not None:
        raise UsageError("--against and --level both choose the opponent. Give one of them.")
    if not web and (port is not None or no_browser):
        raise UsageError("--port and --no-browser are for --web. Add that, or leave them out.")
    find: Callable[[], Source]
    if against is None:
        find = partial(bundled_source, LEVELS_AS_TYPED[level] if level else DEFAULT_OPPONENT)
    else:
        find = partial(locate, against, main)
    seed = seed_or_new(seed)
    opponents = Opponents(find, replace(agent_options, explain=web), seed, notify)
    warn_if_unconfined([opponents.wanted], agent_options)
    with seed_shown_at_the_end(seed):
        if web:
            _play_in_browser(opponents, port or 0, open_browser=not no_browser)
        else:
            _play_in_terminal(opponents)


def _play_in_terminal(opponents: Opponents) -> None:
    from battlepy.play.terminal.dialogue import Dialogue
    from battlepy.play.terminal.duel import play_duels

    with opponents:
        play_duels(Dialogue(), opponents, opponents.duel(opponents.wanted.spec))


def _play_in_browser(opponents: Opponents, port: int, *, open_browser: bool) -> None:
    import threading
    import webbrowser

    from battlepy.play.web.app import play_app
    from battlepy.play.web.session import open_session
    from battlepy.web.hosting import LOOPBACK, host_app

    def invite(url: str) -> None:
        print_lines([f"Play at {url}/ and press Ctrl-C here to stop."])
        if open_browser:
            # A text browser holds this call until it quits, and needs the server meanwhile.
            threading.Thread(target=webbrowser.open, args=[f"{url}/"], daemon=True).start()

    with open_session(opponents) as session:
        host_app(play_app(session), LOOPBACK, port, invite)
