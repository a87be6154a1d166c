"""What `battle` and `tournament` do alike: their options, their files and their watchers."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, fields, replace
from functools import wraps
from itertools import product
from typing import TYPE_CHECKING, Any

import click

from battlepy.cli import options
from battlepy.cli.command import notify
from battlepy.cli.flags import require_same_settings
from battlepy.common.errors import MachineError, UsageError
from battlepy.entries.source import FileSource, Source
from battlepy.game.record import GameRecord
from battlepy.match.inspection import debug_stop
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Watcher

if TYPE_CHECKING:
    from battlepy.store.writing import Store

SHOTS_A_SECOND = 30
MAX_UNPLAYED_SHOWN = 20


@dataclass(frozen=True)
class Outputs:
    """Where the user wants to see a run, and to keep it."""

    as_json: bool
    vis: bool
    speed: float
    save: str | None
    report: str | None
    title: str | None

    def refuse_clash(self, sources: Iterable[Source], *others: str | None) -> None:
        refuse_clash(sources, self.save, self.report, *others)

    def store(
        self, settings: Settings, *, seed_given: bool
    ) -> AbstractContextManager[Store | None]:
        """A report needs one too, for the length of the run."""
        if self.save is None and self.report is None:
            return nullcontext()
        return run_store(self.save, settings, seed_given=seed_given)

    def write_report(self, store: Store | None) -> None:
        if store and self.report:
            from battlepy.cli.report import write_report

            write_report(store, self.report, self.title)

    @contextmanager
    def watcher(self, settings: Settings) -> Iterator[Watcher | None]:
        """What has to see each game as it ends, if anything has."""
        watchers: list[Watcher] = []

        def watch(tally: Tally, record: GameRecord) -> None:
            for watcher in watchers:
                watcher(tally, record)

        with ExitStack() as stack:
            if self.vis:
                from battlepy.terminal.vis import live_view

                watchers.append(stack.enter_context(live_view(settings, self.speed)))
            if settings.options.debug:
                watchers.append(_stop_at_forfeit)
            yield watch if watchers else None


def refuse_clash(sources: Iterable[Source], save: str | None, *others: str | None) -> None:
    """No output may replace another, or change an agent."""
    written = [path for path in others if path]
    paths = [os.path.realpath(path) for path in (save, *written) if path]
    if len(set(paths)) < len(paths):
        raise UsageError("two options name the same file. Give each a file of its own.")
    for source, path in product(sources, written):
        if isinstance(source, FileSource) and source.takes_in(os.path.realpath(path)):
            raise UsageError(f"{path} would be a file of {source.spec}. Name one elsewhere.")


@contextmanager
def run_store(save: str | None, settings: Settings, *, seed_given: bool) -> Iterator[Store]:
    """Its seed is the one to play with. With no file to `save` in, it is temporary."""
    from tempfile import TemporaryDirectory

    from battlepy.store.writing import open_store

    with ExitStack() as stack:
        path = save or os.path.join(stack.enter_context(TemporaryDirectory()), "run.db")
        store = stack.enter_context(open_store(path, settings))
        wanted = settings if seed_given else replace(settings, seed=store.settings.seed)
        require_same_settings(path, store.settings, wanted)
        yield store


def require_all_played(unplayed: Sequence[str], summary: str) -> None:
    """Each of `unplayed` says what was spoilt, and why."""
    if unplayed:
        for what in unplayed[:MAX_UNPLAYED_SHOWN]:
            notify(f"Unplayed: {what}")
        raise MachineError(f"{summary}. With --save, the same command plays only what is missing.")


def _with_outputs(function: Callable[..., None]) -> Callable[..., None]:
    @wraps(function)
    def command(**given: Any) -> None:
        outputs = Outputs(*(given.pop(field.name) for field in fields(Outputs)))
        speed_source = click.get_current_context().get_parameter_source("speed")
        if speed_source is not click.ParameterSource.DEFAULT and not outputs.vis:
            raise UsageError("--speed is for --vis. Add that, or leave --speed out.")
        if outputs.title and not outputs.report:
            raise UsageError("--title is for --report. Add that, or leave --title out.")
        function(outputs=outputs, **given)

    return command


run_options = options.together(
    options.seed_option,
    options.trust_option,
    options.debug_option,
    options.json_option,
    click.option("--vis", is_flag=True, help="Watch the games."),
    click.option(
        "--speed",
        type=options.Number(0.1, 10**6),
        default=SHOTS_A_SECOND,
        metavar="SHOTS",
        help="With --vis: shots a second.",
    ),
    click.option(
        "--save",
        type=click.Path(dir_okay=False),
        help="Keep every game in this file. The same command again plays only what is missing.",
    ),
    click.option("--report", type=options.OutputFile(), help="Write the results as one web page."),
    options.title_option,
    options.memory_option,
    options.rule_options,
    options.with_agent_options,
    _with_outputs,
)


def _stop_at_forfeit(tally: Tally, record: GameRecord) -> None:
    for side, fault in record.faults:
        raise debug_stop(tally.games, tally.sides[side].name, fault)
