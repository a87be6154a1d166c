"""The two things that a tournament asks of a worker."""

from collections.abc import Generator
from time import perf_counter
from typing import NamedTuple

from battlepy.common.errors import LoadError, MachineError
from battlepy.entries.source import Source
from battlepy.match.lineup import MatchKey, PlannedMatch
from battlepy.match.match import open_match
from battlepy.match.opening import confinement_gap, open_agent
from battlepy.match.probe import open_probed_match
from battlepy.match.seeds import derive_seed
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Watcher
from battlepy.seats.output import CapturedOutput
from battlepy.store.packing import PackedGame, packer_for

REPORT_SECONDS = 0.2


class Admission(NamedTuple):
    agent: str
    name: str = ""
    problem: str | None = None
    """Why it cannot be loaded."""
    confinement_gap: str | None = None
    traceback: str = ""


class PlayedMatch(NamedTuple):
    planned: PlannedMatch
    tally: Tally
    games: list[PackedGame]
    seconds: float


class UnplayedMatch(NamedTuple):
    planned: PlannedMatch
    reason: str


class Progress(NamedTuple):
    key: MatchKey
    share_done: float


def try_loading(settings: Settings, sources: tuple[Source, ...]) -> Admission:
    (source,) = sources
    gap = confinement_gap(sources, settings.options)
    seed = derive_seed(settings.seed, "trial", source.id)
    try:
        with open_agent(source, settings.options, seed, CapturedOutput(0)) as seat:
            return Admission(source.spec, seat.name, None, gap)
    except LoadError as error:
        return Admission(source.spec, problem=str(error), traceback=error.traceback)


def play_whole_match(
    settings: Settings,
    planned: PlannedMatch,
    keep_games: bool,
    must_load: bool,
    watch: Watcher | None,
    sources: tuple[Source, ...],
) -> Generator[Progress, None, PlayedMatch | UnplayedMatch]:
    """Where both agents `must_load`, a match that cannot be played raises."""
    started = reported = perf_counter()
    confinement_gap(sources, settings.options)
    output = CapturedOutput(settings.options.output_limit)
    pack = packer_for(settings.options.rules).pack
    games = []
    match = settings.match(sources[0], sources[1], planned.repeat)
    opener = open_probed_match if planned.probe else open_match
    try:
        with opener(match, output, must_load=must_load) as opened:
            for record in opened.games:
                if keep_games:
                    games.append(pack(record))
                if watch:
                    watch(opened.tally, record)
                if perf_counter() - reported > REPORT_SECONDS:
                    yield Progress(planned.key, opened.tally.games / settings.games)
                    reported = perf_counter()
    except MachineError as error:
        if must_load:
            raise
        return UnplayedMatch(planned, str(error))
    return PlayedMatch(planned, opened.tally, games, perf_counter() - started)
