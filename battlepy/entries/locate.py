"""From a spec, as a user types it, to the agent that it names."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from battlepy.common.errors import LoadError
from battlepy.common.paths import current_folder, is_within, shown
from battlepy.entries.assembly import Assembled, Workspace, assemble, is_zip, stem_of
from battlepy.entries.bundled import SAMPLES_FOLDER, is_bundled
from battlepy.entries.file_names import paths_matching
from battlepy.entries.files import is_package_file, list_files, require_small
from battlepy.entries.finder import Finder
from battlepy.entries.main_file import AGENT_FORMS, is_code, is_program, program_strings
from battlepy.entries.scan import scan
from battlepy.entries.source import FileSource, PythonSource, RemoteSource, is_url
from battlepy.entries.suggestions import suggestion


def locate(spec: str, main: str | None = None) -> FileSource | RemoteSource:
    """Finds the agent and its files. It runs none of the agent's code.

    `main` names the file that plays, where a folder or a zip has one of that name.
    """
    spec = spec.strip()
    if is_url(spec):
        return RemoteSource(spec)
    name, argstring = split_spec(spec)
    path = os.path.expanduser(name)
    if os.path.isfile(path) and is_code(path):
        return from_file(spec, argstring, path)
    found = Finder((current_folder(),)).find(name) if _is_module_name(name) else None
    is_folder = found and found.folders and os.path.isdir(path)
    if found and found.file and (not is_folder or scan(found.file).defines_agent):
        return from_file(spec, argstring, found.file)
    if os.path.isfile(path) and is_program(path):
        from battlepy.entries.programs import lone_program

        return lone_program(spec, argstring, path)
    if os.path.isdir(path) or is_zip(path):
        workspace = Workspace()
        assembled = assemble(os.path.realpath(path), workspace, os.path.join(name, ""))
        return from_assembled(spec, argstring, assembled, main, workspace)
    if _is_module_name(name) and os.path.isfile(linked := name.replace(".", os.sep) + ".py"):
        return from_file(spec, argstring, linked)
    elsewhere = Finder(tuple(os.path.realpath(root) for root in sys.path))
    found = elsewhere.find(name) if _is_module_name(name) else None
    if found and found.file and scan(found.file).defines_agent:
        return from_file(spec, argstring, found.file)
    if os.path.exists(path):
        raise LoadError(f"{name} is not a Python file. An agent is {AGENT_FORMS}.")
    if os.path.islink(path):
        raise LoadError(f"{name} is a link to nothing. Mend the link, or copy the file in.")
    raise LoadError(f"no agent named {name!r}. {suggestion(name)}")


def kept_apart[Kind](source: Kind, folders: Iterable[str]) -> Kind:
    """The same agent, with nothing from inside these other entries' folders."""
    if not isinstance(source, PythonSource) or source.bundled or source.finder.listed:
        return source
    homes = [source.finder.root_folder] if source.finder.root_folder else source.finder.roots
    rivals = tuple(
        folder
        for folder in sorted(folders)
        if any(is_within(folder, home) for home in homes) and not is_within(source.path, folder)
    )
    if not rivals:
        return source
    apart = replace(source, finder=replace(source.finder, rivals=rivals))
    return replace(apart, files=list_files(apart, source.spec))


def folders_of(sources: Iterable[object]) -> set[str]:
    """Those of the agents that are folders."""
    return {s.home for s in sources if isinstance(s, FileSource) and s.finder.root_folder}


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
    if is_code(path) and (problem := scan(path).problem_in(shown(path))):
        raise LoadError(problem)
    if is_bundled(path):
        module = "samples." + _module_name(path, SAMPLES_FOLDER)
        finder = Finder((SAMPLES_FOLDER,), among_strangers=True)
        return _with_files(PythonSource(spec, argstring, path, finder, module=module, bundled=True))
    if neighbours:
        finder, root = neighbours, folder
    else:
        root = _import_root(folder)
        finder = Finder(tuple(dict.fromkeys((folder, root))))
    module = _module_name(path, root)
    name = os.path.basename(folder) if is_package_file(path) else stem_of(path)
    return _with_files(
        PythonSource(spec, argstring, path, finder, module=module, default_name=name)
    )


def from_assembled(
    spec: str,
    argstring: str | None,
    assembled: Assembled,
    main: str | None,
    workspace: Workspace,
    helpers: Iterable[str] = (),
) -> FileSource:
    """The agent that is all of this folder, and nothing outside it but the shared `helpers`."""
    folder, place = assembled.folder, assembled.main_file(main)
    path = assembled.contents.paths[place]
    if is_bundled(path):
        return from_file(spec, argstring, path)
    inside = [os.path.normpath(os.path.join(folder, up)) for up in PurePath(place).parents]
    is_temporary = workspace.holds(folder)
    copy, name = workspace.folder if is_temporary else None, os.path.basename(folder)
    if not is_code(place):
        from battlepy.entries.programs import ProgramSource

        programs = assembled.contents.programs
        require_small(files := tuple(assembled.contents.paths.values()), spec)
        return ProgramSource(
            spec,
            argstring,
            path,
            Finder((folder,), folder),
            files=files,
            workdir=_workdir(inside, program_strings(files), set()),
            default_name=name,
            copy=copy,
            language=programs.languages[place],
            compiled=programs.compiled_with(place),
        )
    roots = [*inside, os.path.dirname(folder)]
    outer = [] if is_temporary else [_import_root(folder)]
    finder = Finder(tuple(dict.fromkeys(roots + outer)), folder, listed=frozenset(helpers))
    # The longest name that leads to it, so that relative imports reach as far up as they can.
    names = [_module_name(path, root) for root in reversed(roots)]
    fitting = (
        name
        for name in filter(_is_module_name, names)
        if (found := finder.find(name)) and found.file == path
    )
    scans = assembled.contents.code.values()
    strings = {text for found in scans for text in found.strings}
    patterns = {pattern for found in scans for pattern in found.patterns}
    source = PythonSource(
        spec,
        argstring,
        path,
        finder,
        module=next(fitting, names[-1]),
        workdir=_workdir(inside, strings, patterns),
        default_name=name,
        copy=copy,
    )
    return _with_files(source)


def _workdir(inside: list[str], strings: set[str], patterns: set[str]) -> str:
    """Of the folders from the main file's up: the first that has most of what the code names."""
    names = [text for text in strings if text.strip("./\\") and not os.path.isabs(text)]

    def count_named(folder: str) -> int:
        matched = sum(any(paths_matching(pattern, folder)) for pattern in patterns)
        return sum(os.path.exists(os.path.join(folder, name)) for name in names) + matched

    best = max(inside, key=count_named) if inside[1:] else inside[0]
    return best.removeprefix(inside[-1]).lstrip(os.sep).replace(os.sep, "/")


def _with_files(source: PythonSource) -> PythonSource:
    return replace(source, files=list_files(source, source.spec))


def _is_module_name(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def _import_root(folder: str) -> str:
    """The folder that package imports start from: the current one, or the top package's parent."""
    cwd = current_folder()
    if is_within(folder, cwd) and _is_module_name(
        os.path.relpath(folder, cwd).replace(os.sep, ".")
    ):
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
