"""From a spec, as a user types it, to the agent that it names."""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from battlepy.common.errors import LoadError
from battlepy.common.paths import is_within, shown
from battlepy.entries.bundled import SAMPLE_SPECS, SAMPLES_FOLDER, is_bundled
from battlepy.entries.files import MAX_FILES, files_below, is_package_file, list_files
from battlepy.entries.finder import Finder
from battlepy.entries.scan import scan
from battlepy.entries.source import PythonSource, RemoteSource, is_url


def locate(spec: str) -> PythonSource | RemoteSource:
    """Finds the agent and its files. It runs none of the agent's code."""
    spec = spec.strip()
    if is_url(spec):
        return RemoteSource(spec)
    name, argstring = split_spec(spec)
    path = os.path.expanduser(name)
    cwd = os.getcwd()
    if os.path.isfile(path) and path.lower().endswith(".py"):
        return from_file(spec, argstring, path)
    if _is_module_name(name) and (found := Finder((cwd,)).find(name)) and found.file:
        if found.folders and not scan(found.file).defines_agent and os.path.isdir(path):
            return from_folder(spec, argstring, path)
        return from_file(spec, argstring, found.file)
    if os.path.isdir(path):
        return from_folder(spec, argstring, path)
    if _is_module_name(name) and os.path.isfile(linked := name.replace(".", os.sep) + ".py"):
        return from_file(spec, argstring, linked)
    elsewhere = Finder(tuple(os.path.realpath(root) for root in sys.path))
    found = elsewhere.find(name) if _is_module_name(name) else None
    if found and found.file and scan(found.file).defines_agent:
        return from_file(spec, argstring, found.file)
    if os.path.exists(path):
        raise LoadError(f"{name} is not a Python file. An agent is a .py file, or a folder.")
    if os.path.islink(path):
        raise LoadError(f"{name} is a link to nothing. Mend the link, or copy the file in.")
    raise LoadError(f"no agent named {name!r}. {_suggestion(name)}")


def split_spec(spec: str) -> tuple[str, str | None]:
    """The name and the argstring. The longest existing path wins, since it may hold spaces."""
    words = spec.split(" ")
    lengths = range(min(len(words), 64), 1, -1)
    length = next(
        (n for n in lengths if os.path.exists(os.path.expanduser(" ".join(words[:n])))), 1
    )
    return " ".join(words[:length]), " ".join(words[length:]) or None


def from_file(
    spec: str, argstring: str | None, path: str, neighbours: Finder | None = None
) -> PythonSource:
    """The agent in one file. `neighbours` is given for a file in a folder of entries."""
    path = os.path.realpath(path)
    folder = os.path.dirname(path)
    if is_bundled(path):
        module = "samples." + _module_name(path, SAMPLES_FOLDER)
        finder = Finder((SAMPLES_FOLDER,), among_strangers=True)
        return _with_files(PythonSource(spec, argstring, path, module, finder, bundled=True))
    if neighbours:
        finder, root = neighbours, folder
    else:
        root = _import_root(folder)
        finder = Finder(tuple(dict.fromkeys((folder, root))))
    return _with_files(PythonSource(spec, argstring, path, _module_name(path, root), finder))


def from_folder(spec: str, argstring: str | None, folder: str) -> PythonSource:
    """The agent that is all of this folder, and nothing outside it."""
    folder = os.path.realpath(folder)
    candidates = agent_files(folder)
    if len(candidates) > 1:
        names = ", ".join(os.path.relpath(file, folder) for file in candidates)
        raise LoadError(
            f"{shown(folder)} has several files that define `Agent`: {names}. Keep it in one, "
            "or choose in an __init__.py, as in `from .bot import Agent`."
        )
    if not candidates:
        problems = (scan(file).problem for file in python_files(folder))
        raise LoadError(
            next(filter(None, problems), None)
            or f"no file in {shown(folder)} defines `Agent`. End one with `Agent = YourClass`."
        )
    (path,) = candidates
    if is_bundled(path):
        return from_file(spec, argstring, path)
    parent = os.path.dirname(folder)
    roots = (os.path.dirname(path), folder, parent, _import_root(folder))
    finder = Finder(tuple(dict.fromkeys(roots)), root_folder=folder)
    module = _module_name(path, parent)
    if not _is_module_name(module) or (found := finder.find(module)) is None or found.file != path:
        module = _module_name(path, os.path.dirname(path))
    return _with_files(PythonSource(spec, argstring, path, module, finder))


def agent_files(folder: str) -> list[str]:
    """The files nearest the top of a folder that define `Agent`; its `__init__.py` settles it."""
    found = [file for file in python_files(folder) if scan(file).defines_agent]
    depth = min((file.count(os.sep) for file in found), default=0)
    nearest = [file for file in found if file.count(os.sep) == depth]
    return list(filter(is_package_file, nearest)) or nearest


def python_files(folder: str) -> list[str]:
    files = islice(files_below(folder, Finder((folder,))), MAX_FILES)
    return sorted(file for file in files if file.lower().endswith(".py"))


def _with_files(source: PythonSource) -> PythonSource:
    if problem := scan(source.path).problem:
        raise LoadError(problem)
    return replace(source, files=list_files(source))


def _is_module_name(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def _import_root(folder: str) -> str:
    """The folder that package imports start from: the current one, or the top package's parent."""
    cwd = os.getcwd()
    if is_within(folder, cwd) and _is_module_name(os.path.relpath(folder).replace(os.sep, ".")):
        return cwd
    while folder != cwd and os.path.isfile(os.path.join(folder, "__init__.py")):
        folder, name = os.path.split(folder)
        if not name.isidentifier():
            return os.path.join(folder, name)
    return folder


def _module_name(path: str, root: str) -> str:
    *packages, stem = os.path.splitext(os.path.relpath(path, root))[0].split(os.sep)
    if stem == "__init__" and packages:
        return ".".join(packages)
    return ".".join([*packages, stem.replace(".", "_")])


def _suggestion(name: str) -> str:
    from difflib import get_close_matches

    known = {candidate.casefold(): candidate for candidate in _names_near(name)}
    wanted = name.casefold()
    close = [key for key in known if key.startswith(wanted) or key.endswith(f".{wanted}")]
    if wanted and (close := close or get_close_matches(wanted, known, cutoff=0.7)):
        return f"Did you mean {known[min(close, key=lambda key: key != wanted)]!r}?"
    return "Give a module such as samples.random_player, or the path of a .py file or a folder."


def _names_near(name: str) -> Iterator[str]:
    yield from SAMPLE_SPECS
    as_path = os.sep in name or "/" in name or name.lower().endswith(".py")
    folder = os.path.dirname(name if as_path else name.replace(".", os.sep))
    if os.path.isdir(folder or "."):
        for entry in sorted(os.listdir(folder or ".")):
            path = os.path.join(folder, entry)
            if entry.endswith(".py") or (as_path and os.path.isdir(path)):
                yield path if as_path else path.removesuffix(".py").replace(os.sep, ".")
