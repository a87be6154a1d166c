"""Finding the installed toolchain of a language, with no regard to the current folder."""

import os
import re
import shutil
import subprocess
from functools import cache
from glob import escape, glob
from typing import NamedTuple

from battlepy.common.errors import MachineError
from battlepy.languages.table import JAVA, RUST, C, Language

ANSWER_SECONDS = 120
_SYSTEM_HOMES = ("/usr", "/usr/local")
_RUNTIME_PARTS = ("lib", "lib64", "share/nodejs")
_BUILD_PARTS = ("bin", "libexec", "include", "*-linux-*")
_COMPILER_CACHES = ("ccache", "sccache")


class Toolchain(NamedTuple):
    tool: str = ""
    home: str = ""
    version: str = ""
    identity: str = ""
    """Changes when the toolchain does."""
    to_run: tuple[str, ...] = ()
    """The files and folders of its own that an agent reads."""
    to_build: tuple[str, ...] = ()
    search_path: tuple[str, ...] = ()
    """Where it finds its assembler and linker."""


@cache
def toolchain_for(language: Language) -> Toolchain:
    """Raises `MachineError` if there is none."""
    if not language.tools:
        return Toolchain()
    if not (tool := next(filter(None, map(_on_path, language.tools)), None)):
        raise _lacking(language, f"there is no {language.tools[0]} on the PATH")
    answer = _ask(language, tool, *language.question)
    home = os.path.dirname(os.path.dirname(os.path.realpath(tool)))
    if language.place_pattern:
        # What is on the PATH may be rustup or the like, which lets a folder choose the tool.
        home = os.path.realpath(_found(language, language.place_pattern, answer))
        places = (os.path.join(home, part, language.tools[0]) for part in ("bin", ""))
        if not (tool := next(filter(None, map(shutil.which, places)), None)):
            raise _lacking(language, f"there is no {language.tools[0]} in {home}")
    if language == RUST:
        answer = _ask(language, tool, "--version")
    version = _found(language, language.version_pattern, answer)
    if int(re.split(r"\D", version)[0] or 0) < language.oldest:
        raise _lacking(language, f"{tool} has version {version}")
    to_run = (os.path.realpath(tool), *_parts(home, _RUNTIME_PARTS))
    if language == JAVA:
        to_run = (home, *_link_targets(home))
    homes = dict.fromkeys((home, *_SYSTEM_HOMES))
    to_build = (*to_run, *(part for each in homes for part in _parts(each, _BUILD_PARTS)))
    search_path = (os.path.dirname(tool), *os.defpath.split(os.pathsep))
    if language == RUST and os.name == "posix":
        linker = toolchain_for(C)
        to_build, search_path = to_build + linker.to_build, search_path + linker.search_path
    status = os.stat(tool)
    identity = f"{os.path.realpath(tool)} {version} {status.st_size} {status.st_mtime_ns}"
    return Toolchain(tool, home, version, identity, to_run, to_build, search_path)


def _on_path(name: str) -> str | None:
    for folder in filter(os.path.isabs, os.get_exec_path()):
        found = shutil.which(os.path.join(folder, name))
        if found and os.path.basename(os.path.realpath(found)) not in _COMPILER_CACHES:
            return found
    return None


def _ask(language: Language, *command: str) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=os.path.abspath(os.sep),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=ANSWER_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _lacking(language, f"{command[0]} does not run: {error}") from None
    answer = os.fsdecode(done.stdout).strip()
    if done.returncode:
        raise _lacking(language, f"{command[0]} fails: {answer.partition('\n')[0]}")
    return answer


def _found(language: Language, pattern: str, answer: str) -> str:
    if not (found := re.findall(pattern, answer.replace("\r", ""), re.MULTILINE)):
        raise _lacking(language, f"{language.tools[0]} does not say what it is")
    # A version manager may first say what it is doing.
    return str(found[-1 if pattern is language.place_pattern else 0]).strip()


def _parts(home: str, patterns: tuple[str, ...]) -> list[str]:
    """Never all of `home`, which may be ~/.local. A user's own ~/lib is no toolchain's either."""
    if home == os.path.realpath(os.path.expanduser("~")):
        return []
    return [path for pattern in patterns for path in glob(os.path.join(escape(home), pattern))]


def _link_targets(home: str) -> list[str]:
    """Distributions keep a JDK's settings in /etc."""
    paths = (os.path.join(up, name) for up, inner, files in os.walk(home) for name in inner + files)
    targets = map(os.path.realpath, filter(os.path.islink, paths))
    return [target for target in targets if target.startswith("/etc/")]


def _lacking(language: Language, cause: str) -> MachineError:
    return MachineError(
        f"agents in {language.name} cannot play here: {cause}. Install {language.install}."
    )
