"""Playing from Python. See docs/api.md."""

import atexit
import os
import sys
from collections.abc import Generator
from inspect import GEN_SUSPENDED, getgeneratorstate
from weakref import WeakSet

from battlepy.common.errors import UsageError
from battlepy.entries.freeze import freeze
from battlepy.entries.ids import with_distinct_ids
from battlepy.entries.locate import locate
from battlepy.entries.source import ClassSource, Source
from battlepy.game.record import GameRecord
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.match.match import Match, open_match
from battlepy.match.seeds import seed_or_new
from battlepy.player import Player
from battlepy.seats.host import paused
from battlepy.seats.options import DEFAULT_MEMORY_MIB, AgentOptions
from battlepy.seats.output import CapturedOutput

type Agent = str | os.PathLike[str] | type[Player]

_open_matches = WeakSet[Generator[GameRecord]]()


@atexit.register
def _close_open_matches() -> None:
    """Python would close them itself, but only after taking apart the modules that they need."""
    for records in list(_open_matches):
        if getgeneratorstate(records) == GEN_SUSPENDED:
            records.close()


def spec_or_class(agent: Agent) -> str | type[Player]:
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    if isinstance(agent, type):
        return agent
    advice = " Pass the class itself, with no brackets after it." * isinstance(agent, Player)
    raise UsageError(
        f"an agent is a spec such as 'mybot', a path, or a subclass of Player, not {agent!r}."
        + advice
    )


def source_of(agent: Agent) -> Source:
    given = spec_or_class(agent)
    return locate(given) if isinstance(given, str) else ClassSource(given.__name__, given)


def play_match(
    p1: Agent,
    p2: Agent,
    games: int = 1000,
    *,
    seed: int | None = None,
    rules: Rules = DEFAULT_RULES,
    trust: bool = False,
    memory: int = DEFAULT_MEMORY_MIB,
) -> Generator[GameRecord]:
    """Yields each game's record as it ends. Agents are loaded when the first is asked for.

    A spec runs in the sandbox unless `trust` is set. A class runs in this process.
    """
    options = AgentOptions(rules, trust=trust, memory=memory)
    first, second = with_distinct_ids(map(source_of, (p1, p2)))
    sources = freeze(first, trust=trust), freeze(second, trust=trust)
    records = _records(Match(sources, options, games, seed_or_new(seed)))
    _open_matches.add(records)
    return records


def play_game(
    p1: Agent,
    p2: Agent,
    *,
    seed: int | None = None,
    rules: Rules = DEFAULT_RULES,
    trust: bool = False,
    memory: int = DEFAULT_MEMORY_MIB,
) -> GameRecord:
    """One game, in which `p1` fires first."""
    (record,) = play_match(p1, p2, 1, seed=seed, rules=rules, trust=trust, memory=memory)
    return record


def _records(match: Match) -> Generator[GameRecord]:
    output = CapturedOutput(match.options.output_limit)

    def pass_on_output() -> None:
        for line in output.take(lambda side: match.sources[side].spec):
            print(line, file=sys.stderr)

    try:
        with open_match(match, output) as opened:
            for record in opened.games:
                with paused(opened.seats):
                    pass_on_output()
                    yield record
    finally:
        pass_on_output()
