"""Who enters a tournament: named agents, and folders of entries."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from battlepy.common.errors import LoadError
from battlepy.common.paths import is_within
from battlepy.entries.files import is_clutter, is_package_file
from battlepy.entries.finder import Finder
from battlepy.entries.freeze import freeze
from battlepy.entries.ids import with_distinct_ids
from battlepy.entries.locate import agent_files, from_file, from_folder, locate, python_files
from battlepy.entries.scan import scan
from battlepy.entries.source import Person, PythonSource, RemoteSource

_PACKED_ENDINGS = (".zip", ".7z", ".rar", ".tar", ".tar.gz", ".tgz", ".ipynb", ".py.txt")


@dataclass
class Entries:
    """By spec. An agent that is named twice enters once."""

    sources: dict[str, PythonSource | RemoteSource] = field(default_factory=dict)
    disqualified: dict[str, str] = field(default_factory=dict)
    """The reason for each."""
    people: dict[str, Person] = field(default_factory=dict)
    """For those from a course's export, disqualified or not."""
    from_strangers: bool = False
    """Whether any came from a folder of entries."""
    gauntlet: str | None = None
    """The spec of the one who is to play all the others."""

    def add(self, spec: str, find: Callable[[], PythonSource | RemoteSource]) -> None:
        try:
            self.sources[spec] = find()
        except LoadError as error:
            self.disqualified[spec] = str(error)

    def freeze(self, *, trust: bool) -> None:
        """Also gives each an id of its own. Of two specs for one agent, the first enters."""
        by_id: dict[str, PythonSource | RemoteSource] = {}
        for source in with_distinct_ids(self.sources.values()):
            first = by_id.setdefault(source.id, source)
            if source.spec == self.gauntlet:
                self.gauntlet = first.spec
        self.sources = {}
        for source in by_id.values():
            self.add(source.spec, partial(freeze, source, trust=trust))


def gather(specs: Sequence[str], gauntlet: str | None = None) -> Entries:
    entries = Entries()
    for spec in map(str.strip, specs):
        if os.path.isdir(spec) and not _is_one_entry(spec, alone=len(specs) == 1):
            entries.from_strangers = True
            _add_folder_of_entries(entries, spec)
        else:
            entries.add(spec, partial(locate, spec))
    if gauntlet is not None:
        runner = locate(gauntlet)
        same = (spec for spec, source in entries.sources.items() if _is_same(source, runner))
        entries.gauntlet = next(same, runner.spec)
        entries.sources.setdefault(entries.gauntlet, runner)
    return entries


def _is_same(one: PythonSource | RemoteSource, other: PythonSource | RemoteSource) -> bool:
    if isinstance(one, PythonSource) and isinstance(other, PythonSource):
        return (one.path, one.argstring) == (other.path, other.argstring)
    return one == other


def _children(folder: str) -> list[str]:
    """The paths in a folder that could be entries."""
    paths = (os.path.join(folder, name) for name in sorted(os.listdir(folder)))
    return [
        path
        for path in paths
        if (os.path.isdir(path) or path.lower().endswith(".py")) and not is_clutter(path)
    ]


def _holds_agent(path: str) -> bool:
    return bool(
        agent_files(os.path.realpath(path)) if os.path.isdir(path) else scan(path).defines_agent
    )


def _is_one_entry(folder: str, *, alone: bool) -> bool:
    """Tells `bots/alice/` from `bots/`: it holds one agent, in a file, and has rivals named."""
    children = _children(folder)
    agents = list(filter(_holds_agent, children))
    if any(map(is_package_file, agents)):
        return True
    all_parse = not any(scan(path).problem for path in children if os.path.isfile(path))
    return not alone and len(agents) == 1 and os.path.isfile(agents[0]) and all_parse


def _add_folder_of_entries(entries: Entries, given: str) -> None:
    folder = os.path.realpath(given)
    children = [path for path in _children(os.path.normpath(given)) if not is_package_file(path)]
    with_agent = set(filter(_holds_agent, children))
    rivals = tuple(sorted(os.path.realpath(path) for path in with_agent if os.path.isdir(path)))
    neighbours = Finder((folder,), rivals=rivals, among_strangers=True)

    def add(path: str) -> None:
        spec = path.replace(os.sep, "/")
        if not is_within(os.path.realpath(path), folder):
            entries.disqualified[spec] = f"{spec} is a link out of the folder. Copy it in instead."
        elif os.path.isdir(path):
            entries.add(spec, partial(from_folder, spec, None, path))
        else:
            entries.add(spec, partial(from_file, spec, None, path, neighbours))

    for path in sorted(with_agent):
        add(path)
    used = {
        file
        for source in entries.sources.values()
        if isinstance(source, PythonSource)
        for file in source.files
    }
    in_use = {os.path.relpath(f, folder).split(os.sep)[0] for f in used if is_within(f, folder)}
    others = [path for path in children if path not in with_agent]
    # It parses every entry again, so only when something may be a helper.
    imported = _imported_names(used) if others else set()
    for path in others:
        if not (os.path.basename(path) in in_use and _is_data_or_imported(path, imported)):
            add(path)
    for path in _packed_entries(os.path.normpath(given), children):
        if os.path.basename(path) not in in_use:
            entries.disqualified[path.replace(os.sep, "/")] = (
                "it is no .py file or folder. Unpack it, or save its code as a .py file."
            )


def _imported_names(files: set[str]) -> set[str]:
    return {
        part
        for file in files
        if file.endswith(".py")
        for name, _ in scan(file).imports
        for part in name.split(".")
    }


def _is_data_or_imported(path: str, imported: set[str]) -> bool:
    """Code that an entry only mentions, as in `self.name = "bob"`, is somebody's broken entry."""
    code = python_files(os.path.realpath(path)) if os.path.isdir(path) else [path]
    names = (os.path.basename(file).removesuffix(".py") for file in (path, *code))
    return not code or not imported.isdisjoint(names)


def _packed_entries(folder: str, children: list[str]) -> Iterator[str]:
    """What looks handed in as an entry, and has not been unpacked beside itself."""
    unpacked = {path.lower().removesuffix(".py") for path in children}
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        stems = {path.lower().removesuffix(end) for end in _PACKED_ENDINGS}
        if name.lower().endswith(_PACKED_ENDINGS) and not (stems & unpacked or is_clutter(path)):
            yield path
