"""The command that plays a game again, and finding the agents that it names."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir
from dataclasses import replace

from battlepy.cli.flags import unusual_flags
from battlepy.common.errors import BattlePyError, LoadError
from battlepy.common.shell import command_line
from battlepy.entries.freeze import freeze
from battlepy.entries.gather import gather
from battlepy.entries.ids import with_distinct_ids
from battlepy.entries.locate import folders_of, kept_apart, locate
from battlepy.entries.origin import Origin
from battlepy.entries.source import FileSource, Source
from battlepy.match.lineup import Entrant, Pairing
from battlepy.match.rounds import KNOCKOUT
from battlepy.match.settings import Settings

KNOCKOUT_WORD = "knockout"


def repeat_command(
    settings: Settings,
    pairing: Pairing,
    origin: Origin,
    *,
    game: int,
    side: int = 0,
    shot: int = 1,
    repeat: int = 0,
) -> str:
    """It stops before that side's shot. It holds untrusted text, such as the names of files."""
    words: list[object] = ["battlepy", "battle", "--p1", pairing[0].spec, "--p2", pairing[1].spec]
    for folder in _entry_folders(pairing, origin):
        words += "--entries", folder
    if origin.main:
        words += "--main", origin.main
    if not all(map(_has_usual_id, pairing)):
        words += "--ids", pairing[0].agent, pairing[1].agent
    # Format 1 drew no lot.
    if settings.has_lot(repeat) and pairing[0].file is not None:
        words += "--as-match", KNOCKOUT_WORD if repeat == KNOCKOUT else repeat + 1
    if settings.command == "grading":
        words.append("--as-graded")
    words += "--games", settings.games, "--seed", settings.seed, *unusual_flags(settings.options)
    words += "--stop-at", game if shot == 1 else f"{game}:{shot}"
    return command_line(*words, *(["--stop-in", "p2"] if side else []))


def find_agents(specs: Sequence[str], folders: Iterable[str], main: str | None) -> list[Source]:
    """An agent in one of these folders of entries is found just as a tournament finds it."""
    entered: dict[str, Source] = {}
    for folder in folders:
        entries = gather([folder], main=main)
        for spec in entries.disqualified.keys() & {folder, *specs}:
            raise LoadError(entries.disqualified[spec])
        entered |= entries.sources
    found = with_distinct_ids(entered.get(spec) or locate(spec, main) for spec in specs)
    rivals = {*folders_of(found), *map(os.path.realpath, filter(os.path.isdir, folders))}
    return [source if source.spec in entered else kept_apart(source, rivals) for source in found]


def with_id(source: Source, id: str) -> Source:
    return replace(source, id=id) if isinstance(source, FileSource) else source


def changes_since(pairing: Pairing, origin: Origin) -> Iterator[str]:
    """Why the agents that the command finds today are not those that played. It runs neither."""
    from battlepy.store.versions import change_between

    specs = [entrant.spec for entrant in pairing]
    try:
        with chdir(origin.folder if os.path.isdir(origin.folder) else os.curdir):
            found = find_agents(specs, _entry_folders(pairing, origin), origin.main)
            today = [Entrant.of(freeze(source, trust=True), "") for source in found]
    except BattlePyError as error:
        yield f"Its agents are no longer as they were: {error}"
        return
    for saved, now in dict.fromkeys(zip(pairing, today, strict=True)):
        if change := change_between(saved, now):
            yield f"{saved.spec} may now play another game: {change}."


def _entry_folders(pairing: Pairing, origin: Origin) -> list[str]:
    folders = (origin.entry_folders.get(entrant.spec) for entrant in pairing)
    return list(dict.fromkeys(filter(None, folders)))


def _has_usual_id(entrant: Entrant) -> bool:
    """The last part of its path, or its URL."""
    tail = f" {entrant.argstring}" if entrant.argstring else ""
    path = entrant.spec.removesuffix(tail)
    return entrant.file == "" or entrant.agent == os.path.basename(os.path.normpath(path)) + tail
