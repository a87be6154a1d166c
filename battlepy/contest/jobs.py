"""The two things that a tournament asks of a worker."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from battlepy.agents.source import LoadError, Source
from battlepy.contest.match import derive_seed, sit
from battlepy.contest.run import Settings
from battlepy.contest.store.packing import PackedGame, packer_for
from battlepy.contest.tally import Tally
from battlepy.game.record import GameRecord
from battlepy.seats.opening import confinement_gap, open_seat
from battlepy.seats.output import Printout

type Watcher = Callable[[Tally, GameRecord], None]
"""Called after each game, with the tally that includes it."""


class Admission(NamedTuple):
    agent: str
    name: str = ""
    problem: str | None = None
    """Why it cannot be loaded."""
    confinement_gap: str | None = None


class Played(NamedTuple):
    tally: Tally
    games: list[PackedGame]
    seconds: float


def try_loading(settings: Settings, sources: tuple[Source, ...]) -> Admission:
    (source,) = sources
    gap = confinement_gap(sources, settings.terms)
    seed = derive_seed(settings.seed, "trial", source.spec)
    try:
        with open_seat(source, settings.terms, seed, lambda _: None) as seat:
            return Admission(source.spec, seat.name, None, gap)
    except LoadError as error:
        return Admission(source.spec, problem=str(error))


def play_whole(
    settings: Settings, keep_games: bool, watch: Watcher | None, sources: tuple[Source, ...]
) -> Played:
    started = perf_counter()
    confinement_gap(sources, settings.terms)
    printout = Printout(settings.terms.output_limit)
    pack = packer_for(settings.terms.rules).pack
    games = []
    with sit(settings.match(*sources), printout, must_load=False) as sitting:
        for record in sitting.games:
            if keep_games:
                games.append(pack(record))
            if watch:
                watch(sitting.tally, record)
    return Played(sitting.tally, games, perf_counter() - started)
