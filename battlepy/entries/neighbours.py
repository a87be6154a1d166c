"""What an entry gets of the folder of entries that it lies in: shared modules, and nothing else."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES

from battlepy.common.errors import LoadError
from battlepy.entries.file_names import is_specific, matches
from battlepy.entries.files import is_package_file, is_results, own_files
from battlepy.entries.finder import is_installed
from battlepy.entries.main_file import Contents, is_code, is_program, looks_like_agent
from battlepy.entries.scan import Scan, scan

_MODULE_ENDINGS = (".py", *EXTENSION_SUFFIXES)


class Neighbours:
    """`paths` are the files and subfolders of `folder`, which is a real path."""

    def __init__(self, folder: str, paths: Iterable[str]) -> None:
        self.folder = folder
        self.shared: set[str] = set()
        """Those that some entry imports, and that are therefore no entries."""
        self._by_name = {os.path.basename(path): path for path in paths}
        self._data = [name for name, path in self._by_name.items() if _is_data_file(path)]
        self._modules = cache(_modules_in)

    def helpers_of(self, path: str, scans: Iterable[Scan], own: Iterable[str] = ()) -> set[str]:
        """The shared files that this code imports. It has modules of the `own` names itself."""
        helpers: set[str] = set()
        waiting, hidden = list(scans), set(own)
        while waiting:
            for neighbour in set(self._imported(waiting.pop(), hidden)) - {path}:
                if files := self._modules(neighbour):
                    self.shared.add(neighbour)
                    waiting += [scan(file) for file in files - helpers if file.endswith(".py")]
                    helpers |= files
        return helpers

    def require_alone(self, path: str, helpers: set[str], label: str) -> None:
        """An entry that is one file must not depend on a rival, or on data that it will not get."""
        module = (scan(path).agent_from or "").partition(".")[0]
        for rival in self._providers(module) if module != "samples" else ():
            if rival != path and rival not in self.shared:
                raise LoadError(
                    f"{label} takes its `Agent` from {os.path.basename(rival)}, which is another "
                    "entry. An entry may import only its own files and shared helper modules."
                )
        for file in sorted(filter(is_code, {path, *helpers})):
            if name := min(self._data_named(file, helpers), default=None):
                raise LoadError(
                    f"{label} names {name}, but an entry that is one file gets no data files. "
                    "Put the two together in a subfolder."
                )

    def _providers(self, module: str) -> list[str]:
        names = (module + ending for ending in ("", *_MODULE_ENDINGS))
        paths = [self._by_name[name] for name in names if name in self._by_name]
        return paths if paths and not is_installed(module) else []

    def _imported(self, found: Scan, hidden: set[str]) -> Iterator[str]:
        tops = {name.partition(".")[0] for name, _ in found.imports} - hidden
        for top in tops:
            yield from self._providers(top)
        # As in `sys.path.append("lib"); import tools`.
        for text in found.strings:
            folder = self._by_name.get(text.strip("./\\"))
            if folder and any(os.path.isfile(os.path.join(folder, f"{top}.py")) for top in tops):
                yield folder

    def _data_named(self, file: str, helpers: set[str]) -> Iterator[str]:
        found, stem = scan(file), os.path.splitext(os.path.basename(file))[0]
        folders = {pattern.rpartition("/")[0] for pattern in found.patterns}
        # As in `Path(__file__).with_suffix(".json")`.
        namesakes = {stem + text for text in found.strings if text.startswith(".")}
        for text in found.strings | folders | namesakes:
            name = text.replace("\\", "/").removeprefix("./").strip("/")
            if name.partition("/")[0] in self._by_name:
                path = os.path.normpath(os.path.join(self.folder, name))
                if path not in helpers and (_is_data_file(path) or _is_data_folder(path)):
                    yield name
        # A bare `*.csv` could as well match the organiser's own files.
        for pattern in filter(is_specific, found.patterns):
            yield from (name for name in self._data if matches(pattern, name))


def _modules_in(path: str) -> frozenset[str]:
    """What a neighbour has to share. One that holds an agent has nothing."""
    if os.path.realpath(path) != path:
        return frozenset()
    if not os.path.isdir(path):
        is_helper = path.endswith(_MODULE_ENDINGS) and os.path.isfile(path)
        is_entry = path.endswith(".py") and looks_like_agent(scan(path))
        return frozenset([path] if is_helper and not is_entry else [])
    try:
        files = own_files(path)
        contents = Contents(path, files)
        if any(map(looks_like_agent, contents.code.values())) or _speaks(contents):
            return frozenset()
    except LoadError:
        return frozenset()
    is_package = any(is_package_file(file) and os.path.dirname(file) == path for file in files)
    return frozenset(file for file in files if is_package or file.endswith(_MODULE_ENDINGS))


def _speaks(contents: Contents) -> bool:
    return contents.has_programs and contents.programs.speak(with_executables=True)


def _is_data_file(path: str) -> bool:
    return (
        not (is_code(path) or path.endswith(_MODULE_ENDINGS) or is_program(path))
        and os.path.isfile(path)
        and not is_results(path)
    )


def _is_data_folder(path: str) -> bool:
    """One with code is somebody's entry, whose name an agent may well have as its own."""
    files = (os.path.join(up, name) for up, _, names in os.walk(path) for name in names)
    return os.path.isdir(path) and not any(is_code(file) or is_program(file) for file in files)
