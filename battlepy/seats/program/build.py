"""Building an entry, in a confinement of its own that holds nothing but the entry's files."""

import os
import re
import shutil
from contextlib import closing
from functools import partial

from battlepy.common.errors import TRY_AGAIN, LoadError, MachineError
from battlepy.common.text import clip
from battlepy.entries.programs import ProgramSource
from battlepy.languages.encodings import is_utf16, recode_as_utf8
from battlepy.languages.outline import MAX_SOURCE_BYTES
from battlepy.languages.table import BINARY, JAVA
from battlepy.languages.toolchains import Toolchain
from battlepy.sandbox import execute
from battlepy.sandbox.launch import launch
from battlepy.sandbox.process import Limits, Role
from battlepy.sandbox.tool import run_tool
from battlepy.seats.program.cache import cached
from battlepy.seats.program.commands import build_words, compiled_as, environment
from battlepy.seats.working_copy import WorkingCopy

BUILD_SECONDS, BUILD_MEMORY_MIB = 60, 2048
LINES_SHOWN = 15
_PRECOMPILED = (".gch", ".pch", ".gcm", ".pcm", ".class", ".jar")
"""A compiler would load these as its own work."""
ALONE = "An entry that is one file gets no other file. If it needs more, name their folder."


def build(source: ProgramSource, toolchain: Toolchain, *, confined: bool) -> str:
    """Returns the folder that holds the result, or raises `LoadError`. `source` is frozen."""
    # The key holds all that the build can read, so no entry's build can stand in for another's.
    words = build_words(source, toolchain, "")
    key = source.fingerprint, source.file, words, toolchain.identity, confined
    if not words:
        return cached(key, partial(_copy_executable, source.path))
    return cached(key, partial(_compile, source, toolchain, confined))


def _copy_executable(file: str, to: str) -> None:
    os.mkdir(to)
    os.chmod(shutil.copyfile(file, os.path.join(to, BINARY)), 0o500)


def _compile(source: ProgramSource, toolchain: Toolchain, confined: bool, to: str) -> None:
    for place in source.compiled:
        if is_utf16(os.path.join(source.home, place)):
            raise LoadError(f"{place} is saved as UTF-16. Save it as UTF-8.")
    with closing(launch(execute.__name__, with_terminal=False)) as process:
        copy = WorkingCopy(source, process.scratch, confined=confined)
        linked = tuple(map(os.path.realpath, filter(os.path.islink, copy.source.files)))
        for file in copy.source.files:
            if file.endswith(_PRECOMPILED):
                os.remove(file)
            elif file.endswith(JAVA.endings) and os.path.getsize(file) <= MAX_SOURCE_BYTES:
                recode_as_utf8(file)
        for place in source.compiled:
            names = place, compiled_as(source, place)
            os.replace(*(os.path.join(copy.source.home, name) for name in names))
        os.mkdir(built := os.path.join(process.scratch, "built"))
        limits = Limits(linked, (), BUILD_MEMORY_MIB, False, Role.TOOL, toolchain.to_build)
        command = execute.Command(
            build_words(source, toolchain, built),
            copy.source.home,
            environment(copy.temporary_folder, toolchain.search_path),
            limits,
        )
        output, problem = run_tool(process, command, BUILD_SECONDS, BUILD_MEMORY_MIB)
        if not problem:
            shutil.copytree(built, to, copy_function=_copy_plain_file)
    if process.killed_from_outside and not problem:
        raise MachineError(f"the build of {source.spec} was killed from outside. {TRY_AGAIN}")
    if problem or process.exit_code:
        output = output.replace(copy.source.home + os.sep, "").replace(process.scratch, "")
        raise _failure(source, output, problem, process.cause_of_death)


def _copy_plain_file(file: str, to: str) -> None:
    if not os.path.islink(file):
        os.chmod(shutil.copyfile(file, to), 0o700)


def _failure(source: ProgramSource, output: str, problem: str | None, end: str) -> LoadError:
    lines = [clip(re.sub(r"(?<![\w.])\./", "", line), 200) for line in output.splitlines()]
    is_error = re.compile(r"(?i)error\b|undefined|multiple definition").search
    first = next((at for at, line in enumerate(lines) if is_error(line)), 0)
    # Warnings may come first. A few lines before the error say where it is.
    shown = lines[max(0, first - 4) :][:LINES_SHOWN]
    cause = problem or (lines[first].strip() if lines else end)
    is_missing = re.search(r"No such file|file not found|undefined|cannot find symbol", output)
    advice = f" ({ALONE})" if is_missing and not source.finder.root_folder else ""
    return LoadError(f"{source.file} does not compile: {cause}{advice}", "\n".join(shown))
