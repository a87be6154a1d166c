"""How to play a game of a results file again."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from battlepy.cli.repeating import changes_since, repeat_command
from battlepy.common.shell import command_line
from battlepy.common.text import plain
from battlepy.entries.origin import Origin
from battlepy.match.lineup import BASELINE_MARK, Lineup, Pairing
from battlepy.match.settings import Settings
from battlepy.store.reading import SavedMatch
from battlepy.store.versions import Versions
from battlepy.terminal.debugging import Stop

OLD_FORMAT = "An earlier release played it, and its random numbers may have been others."


class Repetition(NamedTuple):
    command: str
    folder: str | None
    """Where to run it, if that is not the current folder."""
    changes: list[str]
    """Why it may give another game."""

    def lines(self) -> Iterator[str]:
        yield "Play it again, and stop there:"
        if self.folder:
            yield f"  {plain(command_line('cd', self.folder))}"
        yield f"  {plain(self.command)}"
        yield from map(plain, self.changes)


def repetition(
    settings: Settings, lineups: Sequence[Lineup], match: SavedMatch, stop: Stop
) -> Repetition:
    pairing, origin = _as_last_named(lineups, match.pairing)
    if settings.command == "grading":
        entry, baseline = pairing
        pairing = entry, baseline._replace(spec=baseline.spec.removesuffix(BASELINE_MARK))
    command = repeat_command(settings, pairing, origin, repeat=match.repeat, **stop._asdict())
    is_elsewhere = os.path.isdir(origin.folder) and not os.path.samefile(origin.folder, os.curdir)
    changes = [*changes_since(pairing, origin), *[OLD_FORMAT] * (pairing[0].file is None)]
    return Repetition(command, origin.folder if is_elsewhere else None, changes)


def _as_last_named(lineups: Sequence[Lineup], pairing: Pairing) -> tuple[Pairing, Origin]:
    """A run that was resumed may have found the same files in another place."""
    for lineup in reversed(lineups):
        first, second = map(Versions(lineup).unchanged, pairing)
        if first and second:
            return (
                pairing[0]._replace(spec=first.spec),
                pairing[1]._replace(spec=second.spec),
            ), lineup.origin
    return pairing, Origin()
