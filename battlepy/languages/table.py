"""The one table of languages. No command in it runs anything of the entrant's while building.

In a command, `{tool}` is the toolchain's program and `{home}` its folder. `{main}` is the file
that plays, `{sources}` all that is compiled with it, and `{built}` the folder for the result.
"""

import os
import sys
from typing import NamedTuple

BINARY = "agent.exe" if sys.platform == "win32" else "agent"
_NATIVE = ("{built}/" + BINARY,)
_LINK = ("{header_folders}", "{sources}", "-o", *_NATIVE, "-pthread", "-lm")
_JVM = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=1", "-Xrs")
_C_MAIN = r"(?m)(?:^|\b(?:int|void|auto|signed|int32_t)\s++)main\s*+\("


class Language(NamedTuple):
    key: str
    """As `--language` takes it."""
    name: str
    endings: tuple[str, ...] = ()
    main_pattern: str = ""
    """Found in a file where a program can start."""
    tools: tuple[str, ...] = ()
    """The first of these on the PATH is used."""
    question: tuple[str, ...] = ("--version",)
    """Makes the tool print its version, and its real place if it may be a version manager's."""
    place_pattern: str = ""
    """Finds the toolchain's folder in the answer."""
    version_pattern: str = r"(\d+(?:\.\d+)+)"
    oldest: int = 0
    """The first part of the version."""
    install: str = ""
    build: tuple[str, ...] = ()
    start: tuple[str, ...] = _NATIVE
    flush: str = "flush standard output"


C = Language(
    "c",
    "C",
    (".c",),
    _C_MAIN,
    tools=("gcc", "clang", "cc"),
    install="GCC or Clang (on Debian: apt install gcc libc6-dev)",
    build=("{tool}", "-O2", "-std=gnu2x", *_LINK),
    flush="call fflush(stdout)",
)
CPP = Language(
    "cpp",
    "C++",
    (".cpp", ".cc", ".cxx"),
    _C_MAIN,
    tools=("g++", "clang++", "c++"),
    install="GCC or Clang (on Debian: apt install g++)",
    build=("{tool}", "-O2", "-std=gnu++2b", *_LINK),
    flush="write std::endl",
)
RUST = Language(
    "rust",
    "Rust",
    (".rs",),
    r"\bfn\s+main\s*\(",
    tools=("rustc",),
    question=("--print", "sysroot"),
    place_pattern=r"(.+)",
    install="Rust (on Debian: apt install rustc)",
    build=(
        *("{tool}", "-O", "--edition={edition}", "--crate-name=agent", "--crate-type=bin"),
        *("-Cstrip=debuginfo", "-Awarnings", "{main}", "-o", *_NATIVE),
    ),
    flush="call flush() on the writer",
)
JAVA = Language(
    "java",
    "Java",
    (".java",),
    r"\bvoid\s+main\s*\(",
    tools=("javac",),
    question=("-J-XshowSettings:properties", "-J-XX:TieredStopAtLevel=1", "-J-version"),
    place_pattern=r"java\.home = (.+)",
    version_pattern=r"java\.version = (\S+)",
    oldest=17,
    install="a JDK, version 17 or later (on Debian: apt install default-jdk-headless)",
    build=(
        *("{tool}", *(f"-J{flag}" for flag in _JVM), "-J-XX:TieredStopAtLevel=1", "-J-Xmx1g"),
        *("-proc:none", "-encoding", "UTF-8", "-nowarn", "-cp", "{built}", "-d", "{built}"),
        *("-sourcepath", "{package_root}", "{sources}"),
    ),
    start=(
        *("{home}/bin/java", *_JVM, "-Xmx{heap_mib}m", "-Xlog:disable"),
        *("-XX:+DisplayVMOutputToStderr", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"),
        *("-Dstderr.encoding=UTF-8", "-Djava.io.tmpdir={temporary}"),
        *("-cp", "{built}", "{main_class}"),
    ),
    flush="call flush() on the writer",
)
JAVASCRIPT = Language(
    "javascript",
    "JavaScript",
    (".js", ".mjs", ".cjs"),
    r"",
    tools=("node",),
    question=("-p", "process.version + ' in ' + path.dirname(process.execPath)"),
    place_pattern=r" in (.+?)(?:[/\\]bin)?$",
    oldest=26,
    install="Node.js 26 or later, from nodejs.org",
    build=("{tool}", "--check", "{main}"),
    start=("{tool}", "--max-old-space-size={heap_mib}", "--v8-pool-size=1", "{main}"),
    flush="use console.log",
)
EXECUTABLE = Language("executable", "an executable")
"""It is copied instead of built."""
LANGUAGES = {language.key: language for language in (C, CPP, RUST, JAVA, JAVASCRIPT)}

_BY_ENDING = {ending: language for language in LANGUAGES.values() for ending in language.endings}
HEADERS = (".h", ".hpp", ".hh", ".hxx")
SOURCE_ENDINGS = (*_BY_ENDING, *HEADERS)
_EXECUTABLE_ENDINGS = ("", ".exe", ".out", ".bin")
_EXECUTABLE_STARTS = (b"\x7fELF", b"MZ\x90\0", b"MZx\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def language_of(path: str) -> Language | None:
    """Of a file of source code by its name, and of an executable by its first bytes."""
    ending = os.path.splitext(path)[1].lower()
    if ending in _EXECUTABLE_ENDINGS and os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            return EXECUTABLE if file.read(4) in _EXECUTABLE_STARTS else None
    return _BY_ENDING.get(ending)


def starter_of(language: Language) -> str:
    """The path of its starter agent."""
    folder = os.path.dirname(os.path.realpath(__file__))
    return os.path.join(folder, "starters", "Starter" + language.endings[0])
