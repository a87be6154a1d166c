"""Which entries have the same code, and which only import a sample. It changes no grade."""

import ast
import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from battlepy.authoring import starter
from battlepy.authoring.grade.normal_form import Trimmer, normal_form, only_imports
from battlepy.entries.bundled import SAMPLE_SPECS, is_bundled
from battlepy.entries.locate import locate
from battlepy.entries.main_file import is_code, is_source
from battlepy.entries.programs import ProgramSource
from battlepy.entries.scan import MAX_PARSED_BYTES, scan
from battlepy.entries.source import PythonSource, RemoteSource, Source
from battlepy.languages.outline import tokens_of
from battlepy.languages.table import EXECUTABLE, LANGUAGES, starter_of


class Likeness(NamedTuple):
    group: int | None = None
    """From 1, and shared by the entries that are the same but for comments, layout and names."""
    note: str = ""
    """What it has in common with BattlePy's own agents."""


def likenesses(sources: Iterable[Source]) -> dict[str, Likeness]:
    """By spec, for the entries of which there is anything to say."""
    ours = {_digest(locate(spec))[0]: spec for spec in SAMPLE_SPECS}
    for file in (starter.__file__, *map(starter_of, LANGUAGES.values())):
        ours[_digest(locate(file))[0]] = "the starter"
    digests = {s.spec: _digest(s) for s in sources if not isinstance(s, RemoteSource)}
    counts = Counter(digest for digest, sample in digests.values() if not sample)
    shared = (digest for digest, count in counts.items() if count > 1 and digest not in ours)
    groups = {digest: number for number, digest in enumerate(shared, 1)}
    found = {}
    for spec, (digest, sample) in digests.items():
        if sample:
            found[spec] = Likeness(note=f"only imports {sample}")
        elif digest in ours:
            found[spec] = Likeness(note=f"same code as {ours[digest]}")
        elif digest in groups:
            found[spec] = Likeness(groups[digest])
    return found


def _digest(source: Source) -> tuple[str, str]:
    """Also the sample that it only imports. What cannot be parsed is compared byte by byte."""
    if isinstance(source, ProgramSource):
        return _program_digest(source), ""
    if not isinstance(source, PythonSource):
        return source.fingerprint, ""
    files = _imported_files(source)
    contents = [Path(file).read_bytes() for file in files]
    try:
        trees = list(map(_trimmed, contents))
        form = normal_form(trees, map(_module_of, files)).encode(errors="backslashreplace")
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return sha256(b"\0".join(sorted(contents))).hexdigest(), ""
    names = (name for file in files for name, _ in scan(file).imports)
    samples = {".".join(name.split(".")[:2]) for name in names} & set(SAMPLE_SPECS)
    borrows = not source.bundled and all(map(only_imports, trees))
    return sha256(form).hexdigest(), " and ".join(sorted(samples)) if borrows else ""


def _program_digest(source: ProgramSource) -> str:
    if source.language == EXECUTABLE:
        return sha256(Path(source.path).read_bytes()).hexdigest()
    files = (file for file in source.files if is_source(file) and not is_code(file))
    forms = (_without_names(tokens_of(file, source.language)) for file in files)
    return sha256(ascii(sorted(forms)).encode()).hexdigest()


def _without_names(tokens: Iterable[str]) -> str:
    """Each word becomes the number of its first use. The name after `ready` is a name too."""
    numbers: dict[str, str] = {}
    return " ".join(
        numbers.setdefault(token, f"#{len(numbers)}")
        if token.isidentifier() or re.match(r"\Wready ", token)
        else token
        for token in tokens
    )


def _trimmed(content: bytes) -> ast.Module:
    if len(content) > MAX_PARSED_BYTES:
        raise ValueError("its tree would take too much memory")
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(content)
    Trimmer().visit(tree)
    return tree


def _imported_files(source: PythonSource) -> list[str]:
    """The main file and those that it leads to. Tests and old versions make no entry differ."""
    by_module = defaultdict(list)
    for file in source.files:
        if file.endswith(".py") and file != source.path and source.bundled == is_bundled(file):
            by_module[_module_of(file)].append(file)
    files = [source.path]
    for file in files:
        for name, _ in scan(file).imports:
            files += [found for part in name.split(".") for found in by_module.pop(part, ())]
    return files


def _module_of(file: str) -> str:
    folder, name = os.path.split(file)
    return os.path.basename(folder) if name == "__init__.py" else name.partition(".")[0]
