"""What a sandboxed agent may touch. Every target here is one that the test made."""

import errno
import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from battlepy import play_game
from battlepy.sandbox.scratch import LARGEST_COPY
from tests.support import is_alive, needs_confinement, press_ctrl_c, wait_until

pytestmark = needs_confinement
IMPORTS = "import ctypes, os, resource, signal, socket, tempfile"


def attempt(folder, code, spec="bot", file="bot.py", **options):
    """The forfeit that this code earns, or `None`."""
    folder.agent(file, f"def newGame(self):\n    super().newGame()\n    {code}", top=IMPORTS)
    return play_game(spec, "samples.follower", **options).forfeit


def is_refusal(fault):
    return "PermissionError" in fault.message and "--trust" in fault.message


@pytest.mark.parametrize(
    "code",
    [
        "open(P).read()",
        "open(P, 'a')",
        "os.open(P, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(P, 0)",
        "os.remove(P)",
        "os.chmod(P, 0o777)",
        "os.utime(P, (0, 0))",
        "os.link(P, tempfile.gettempdir() + '/link')",
        "os.rename(P, tempfile.gettempdir() + '/mine')",
        "os.listdir(os.path.dirname(P))",
        "open(P + '.new', 'w')",
        "os.open(P, os.O_WRONLY | os.O_RDWR | os.O_TRUNC)",
    ],
)
def test_users_files_are_out_of_reach(folder, code):
    diary = folder.path / folder.write("documents/diary.txt", "dear diary")
    before = diary.stat()
    code = f"P = {str(diary)!r}; {code}"
    assert is_refusal(attempt(folder, code, "bots/bot.py", "bots/bot.py"))
    assert diary.stat() == before
    assert os.listdir(diary.parent) == ["diary.txt"]


def test_file_entry_reads_the_data_that_it_names_and_no_other(folder):
    for name in ("weights.json", "tables/a.txt", "deep/er/b.txt", "notes.txt", ".env"):
        folder.write(name, "1")
    assert not attempt(folder, "open('weights.json'); open(os.path.join('tables', 'a' + '.txt'))")
    assert not attempt(folder, "open(f'{os.path.dirname(__file__)}/weights.json')")
    assert not attempt(folder, "assert len(list(os.walk('deep'))) == 2")
    assert not attempt(folder, "open('notes' + '.txt')", "bot file=notes.txt")
    assert "notes.txt" in attempt(folder, "open('notes' + '.txt')").message
    assert not attempt(
        folder, "import sqlite3; sqlite3.connect('new.db').execute('create table t(a)')"
    )
    assert ".env" in attempt(folder, "open('.env')").message


def test_folder_entry_reads_all_of_its_folder_but_hidden_files_results_and_links_out(folder):
    for name in ("alice/data/a.txt", "alice/.env", "bob/bot.py"):
        folder.write(name, "1")
    (folder.path / "alice/link").symlink_to("../bob/bot.py")
    folder.run("battle", "--games", 1, "--save", "alice/results.bin")

    def reading(path):
        return attempt(folder, f"open({path}, 'rb').read()", "alice/", "alice/bot.py")

    assert not reading("'data/' + os.listdir('data')[0]")
    for path in (".env", "link", "results.bin", "../bob/bot.py"):
        assert path in reading(repr(path)).message
        assert is_refusal(reading(repr(str(folder.path / "alice" / path)))), path


def test_scratch_folder_is_writable_private_and_removed(folder, capsys):
    code = "d = os.environ['TMPDIR']; assert not os.listdir(d); open(d + '/a', 'w'); print(d)"
    assert not attempt(folder, code)
    scratch = capsys.readouterr().err.split()[1]
    assert "battlepy-agent-" in scratch
    assert not os.path.exists(scratch)


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_there_is_no_network(folder, kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        code = f"socket.socket(type={kind:d}).connect({server.getsockname()})"
        assert is_refusal(attempt(folder, code))
        assert not attempt(folder, code, trust=True)


def test_pair_of_sockets_can_reach_only_each_other(folder):
    assert not attempt(folder, "a, b = socket.socketpair(); a.send(b'x'); assert b.recv(1) == b'x'")
    assert is_refusal(attempt(folder, "socket.socketpair(type=socket.SOCK_DGRAM)"))


def test_large_file_cannot_be_changed_through_its_link(folder):
    folder.write("weights.bin", "1" * (LARGEST_COPY + 1))
    assert is_refusal(attempt(folder, "open('weights.bin', 'a')"))


@pytest.mark.parametrize(
    "code",
    [
        "os.fork() or os._exit(0)",
        "os.posix_spawn('/bin/true', ['true'], {})",
        "os.execv('/bin/true', ['true'])",
        "os.kill(PID, signal.SIGKILL)",
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
        "os.sched_setaffinity(PID, {0})",
        "resource.prlimit(PID, resource.RLIMIT_NOFILE, (0, 0))",
        "open(f'/proc/{PID}/environ')",
        "open(f'/proc/{PID}/cmdline')",
    ],
)
def test_other_processes_cannot_be_started_or_touched(folder, code):
    bystander = folder.start("600", command=["sleep"])
    assert is_refusal(attempt(folder, f"PID = {bystander.pid}; {code}"))
    assert bystander.poll() is None


def test_process_holds_no_secret_and_no_seed(folder):
    folder.env["API_TOKEN"] = "hunter2"
    top = """
        import gc, os, sys
        reachable = [x for o in gc.get_objects() for x in gc.get_referents(o)]
        numbers = {x for x in reachable if type(x) is int}
        print(os.environ, sys.orig_argv, any(n - 1 == 900700699 for n in numbers))
    """
    folder.agent("bot.py", top=top)
    errors = folder.run("battle", "--p1", "bot", "--games", 1, "--seed", 900700700).stderr
    assert errors.endswith("False\n")
    assert "hunter2" not in errors
    assert "900700700" not in errors


def test_file_in_a_samples_folder_is_not_trusted_for_its_name(folder):
    code = f"open({str(folder.path / 'written.txt')!r}, 'w')"
    assert is_refusal(attempt(folder, code, "samples.density", "samples/density.py"))


@pytest.mark.parametrize("command", ["battle", "tournament"])
@pytest.mark.parametrize("ending", [press_ctrl_c, subprocess.Popen.kill])
def test_no_process_or_scratch_folder_is_left_behind(folder, command, ending):
    temporary = folder.path / ".tmp"
    temporary.mkdir()
    folder.env["TMPDIR"] = str(temporary)
    stuck = "def fireShot(self): open(tempfile.gettempdir() + '/stuck', 'w'); time.sleep(3600)"
    for name in "abc":
        folder.agent(f"{name}.py", stuck, top="import tempfile, time")
    agents = ["--p1", "a", "--p2", "b"] if command == "battle" else [*"abc", "--jobs", 2]
    run = folder.start(command, *agents, "--clock", 3600)
    wait_until(lambda: list(temporary.glob("*/tmp/stuck")))
    family = psutil.Process(run.pid).children(recursive=True)
    assert len(family) >= 3
    ending(run)
    assert run.wait() == (130 if ending is press_ctrl_c else -9)
    wait_until(lambda: not any(map(is_alive, family)))
    assert not list(temporary.iterdir())
    assert "Traceback" not in run.stderr.read()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (f"landlock_create_ruleset {errno.ENOSYS}", "built without Landlock"),
        ("landlock_add_rule 0", "Landlock's rules do not hold in /"),
    ],
)
def test_without_landlock_named_agents_run_with_a_note_and_strangers_are_refused(
    folder, fault, cause
):
    folder.env["LANDLOCK_FAULT"] = fault
    without_landlock = [sys.executable, str(Path(__file__).with_name("without_landlock.py"))]

    def run(*arguments):
        process = folder.start(*arguments, "--games", 2, command=without_landlock)
        return process.communicate()[1], process.returncode

    for name in "ab":
        folder.agent(f"bots/{name}.py")
    for arguments in (
        ["battle", "--p1", "bots/a.py"],
        ["tournament", "bots/a.py", "bots/b.py"],
        ["tournament", "bots", "--unconfined"],
    ):
        errors, code = run(*arguments)
        assert (errors.count("are not confined"), code) == (1, 0)
    errors, code = run("tournament", "bots")
    assert code == 2
    assert "--unconfined" in errors
    assert cause in errors
    assert "5.13" not in errors
