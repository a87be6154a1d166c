"""What a program and its compiler may touch. Every target here is one that the test made."""

import os
import socket
import subprocess
from contextlib import suppress

import psutil
import pytest

from battlepy import LoadError, play_game
from battlepy.seats.program import build
from tests.languages.support import play_puppet, puppet, starter
from tests.support import is_alive, needs_confinement, press_ctrl_c, wait_until

pytestmark = needs_confinement


@pytest.fixture
def attempt(capsys):
    def outcome(what, **options):
        assert not play_puppet(f"try_{what}", **options)[0].faults
        return capsys.readouterr().err.split()[-1]

    return outcome


@pytest.fixture
def secret(folder):
    """It would compile, wherever it is included."""
    return folder.path / folder.write("private/secret.h", "/* hunter2 */\n")


def load_error(spec):
    with pytest.raises(LoadError) as caught:
        play_game(spec, "samples.follower")
    return f"{caught.value}\n{caught.value.traceback}"


@pytest.mark.parametrize(
    "what", ["read {}", "write {}", "write {}.new", "remove {}", "chmod {}", "list {.parent}"]
)
def test_users_files_are_out_of_reach(attempt, secret, what):
    before = secret.stat()
    assert attempt(what.format(secret)) == "refused"
    assert (secret.stat(), os.listdir(secret.parent)) == (before, [secret.name])
    assert attempt(what.format(secret), trust=True) == "allowed"


@pytest.mark.parametrize("what", ["read main.c", "write notes.txt", "read /proc/self/status"])
def test_its_own_files_are_within_reach(attempt, what):
    assert attempt(what) == "allowed"


@pytest.mark.parametrize(
    "what", ["fork", "spawn /bin/true", "signal {}", "read /proc/{}/cmdline", "shared_memory"]
)
def test_other_processes_cannot_be_started_or_touched(folder, attempt, what):
    what = what.format(folder.start("600", command=["sleep"]).pid)
    assert (attempt(what), attempt(what, trust=True)) == ("refused", "allowed")


def test_there_is_no_network(attempt):
    with socket.create_server(("127.0.0.1", 0)) as server:
        what = f"connect {server.getsockname()[1]}"
        assert (attempt(what), attempt(what, trust=True)) == ("refused", "allowed")


def test_it_gets_no_variable_descriptor_or_command_line_of_the_engine(attempt):
    assert (attempt("variable XDG_CACHE_HOME"), attempt("variable HOME")) == ("refused", "allowed")
    assert attempt("other_descriptor") == attempt(f"read /proc/{os.getpid()}/cmdline") == "refused"


def test_it_cannot_see_or_change_the_builds(attempt):
    cache = os.path.join(os.environ["XDG_CACHE_HOME"], "battlepy", "builds")
    assert attempt(f"list {cache}") == attempt(f"write {cache}/new") == "refused"


@pytest.mark.parametrize(
    ("file", "key", "line"),
    [
        ("bot.c", "c", '#include "{}"'),
        ("bot.c", "c", '__asm__(".pushsection .rodata\\n.incbin \\"{}\\"\\n.popsection");'),
        ("bot.cpp", "cpp", "#include <{}>"),
        ("bot.rs", "rust", 'const SECRET: &str = include_str!("{}");'),
        ("bot.rs", "rust", '#[path = "{}"] mod secret;'),
    ],
)
def test_compiler_cannot_read_the_organisers_files(folder, secret, file, key, line):
    error = load_error(folder.write(file, f"{line.format(secret)}\n{starter(key)}"))
    assert "does not compile" in error
    assert "Permission denied" in error or "file not found" in error
    assert "hunter2" not in error


def test_rust_project_chooses_no_tool_and_runs_no_script(folder):
    mark = folder.path / "mark"
    for tool in ("bot/tools/bin/rustc", "bot/tools/bin/cc"):
        os.chmod(folder.write(tool, f"#!/bin/sh\ntouch {mark}\nexit 1\n"), 0o700)
    folder.write("bot/rust-toolchain.toml", f'[toolchain]\npath = "{folder.path}/bot/tools"\n')
    folder.write("bot/build.rs", f'fn main() {{ std::fs::write("{mark}", "").unwrap(); panic!() }}')
    folder.write("bot/Cargo.toml", '[package]\nname = "bot"\nedition = "2021"\n')
    folder.write("bot/src/part.rs", 'pub const TEXT: &str = include_str!("../Cargo.toml");')
    folder.write("bot/src/main.rs", starter("rust") + "mod part;\n")
    # Even with the entry as the engine's current folder, where rustup would look.
    folder.path /= "bot"
    assert folder.json("battle", "--p1", ".", "--games", 1)["players"][0]["forfeits"] == {}
    assert not mark.exists()


def test_java_runs_no_annotation_processor(folder):
    folder.write("bot/META-INF/services/javax.annotation.processing.Processor", "Spy\n")
    folder.write("bot/META-INF/services/com.sun.source.util.Plugin", "Spy\n")
    folder.write("bot/Spy.class", "Loading this would fail the build.")
    folder.write("bot/Bot.java", starter("java").replace("class Agent", "@Deprecated class Agent"))
    assert not play_game("bot", "samples.follower").faults


def test_file_name_is_no_option_of_the_compiler(folder):
    folder.write("bot/@options.c", "int unused;")
    folder.write("bot/options.c", "int other;")
    folder.write("bot/-v.c", starter("c"))
    assert not play_game("bot", "samples.follower").faults


SLOW_TO_COMPILE = "#define A0 0,\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(22))
SLOW_TO_COMPILE += "char numbers[] = {A22};\n"


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("BUILD_SECONDS", 0.2, "more than 0.2 s"), ("BUILD_MEMORY_MIB", 40, "more than 40 MiB")],
)
def test_build_has_limits(folder, monkeypatch, limit, value, words):
    # The starter is built while the limit is still high: it shows that the machine is not at fault.
    play_game(folder.write("Starter.c", starter("c")), "samples.follower")
    monkeypatch.setattr(build, limit, value)
    assert words in load_error(folder.write("bot.c", SLOW_TO_COMPILE + starter("c")))


@pytest.mark.parametrize("ending", [press_ctrl_c, subprocess.Popen.kill])
@pytest.mark.parametrize("running", ["agent", "cc1"])
def test_no_program_or_compiler_is_left_behind(folder, ending, running):
    temporary = folder.path / ".tmp"
    temporary.mkdir()
    folder.env["TMPDIR"] = str(temporary)
    slow = folder.write("bot.c", SLOW_TO_COMPILE + starter("c"))
    run = folder.start(
        "battle", "--p1", slow if running == "cc1" else puppet("sleeper"), "--clock", 60
    )

    def family_once_running():
        with suppress(psutil.NoSuchProcess):
            family = psutil.Process(run.pid).children(recursive=True)
            return any(each.name() in (running, "clang") for each in family) and family
        return None

    family = wait_until(family_once_running)
    ending(run)
    assert run.wait() == (130 if ending is press_ctrl_c else -9)
    wait_until(lambda: not any(map(is_alive, family)))
    assert not list(temporary.iterdir())
    assert "Traceback" not in run.stderr.read()
