"""Commands whose standard streams are closed, full, or no longer read."""

import errno
import json
import os
from functools import partial

import pytest

from battlepy.common.files import replace_file
from tests.support import BATTLEPY, PATIENCE, needs_linux, needs_posix

NO_CACHE = {"PYTHONDONTWRITEBYTECODE": "1"}
PAIR = ("bot", "samples.follower", "--games", 2)


def redirected(folder, redirection, *arguments):
    folder.agent("bot.py")
    process = folder.start(*BATTLEPY, *arguments, command=["sh", "-c", f'"$@" {redirection}', "sh"])
    output, errors = process.communicate()
    assert "Traceback" not in errors
    return process.returncode, output, errors


@needs_posix
@pytest.mark.parametrize("redirection", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_stream_spoils_nothing_else(folder, redirection):
    code, _, _ = redirected(folder, redirection, "tournament", *PAIR, "--json", "--csv", "a.csv")
    assert code == 0
    assert "Follower" in (folder.path / "a.csv").read_text("utf-8")


@needs_linux
@pytest.mark.parametrize("arguments", [["score", *PAIR], ["score", *PAIR, "--json"], ["solo"]])
def test_full_output_is_one_line_of_error(folder, arguments):
    code, _, errors = redirected(folder, ">/dev/full", *arguments)
    (line,) = errors.splitlines()
    assert (code, "No space left" in line) == (1, True)


@needs_linux
@pytest.mark.parametrize(("redirection", "csv"), [("| true", "a.csv"), ("", "/dev/full")])
def test_output_that_fails_does_not_cost_the_others(folder, redirection, csv):
    redirected(folder, redirection, "tournament", *PAIR, "--csv", csv, "--report", "a.html")
    assert "Follower" in (folder.path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("mode", [[], ["--trust"]])
@pytest.mark.parametrize("kind", ["unread", pytest.param("full", marks=needs_linux)])
def test_battle_plays_on_when_standard_error_fails(folder, kind, mode):
    folder.agent("bot.py", "def gameLost(self): print('oh')\ndef gameWon(self): print('ah')")
    if kind == "unread":
        reader, errors = os.pipe()
        os.close(reader)
    else:
        errors = os.open("/dev/full", os.O_WRONLY)
    folder.callback(os.close, errors)
    process = folder.start("battle", "--p1", "bot", "--games", 20, "--json", *mode, stderr=errors)
    result = json.loads(process.communicate(timeout=PATIENCE)[0])
    assert (process.returncode, result["games"], result["players"][0]["forfeits"]) == (0, 20, {})


def with_little_room(folder, *arguments):
    """As on a disk that fills up: no file can grow past 100 bytes."""
    resource = pytest.importorskip("resource")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    process = folder.start(*arguments, preexec_fn=limit, env=folder.env | NO_CACHE)
    _, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, "could not be written" in errors) == (1, True)


def test_file_that_cannot_be_written_whole_is_left_as_it_was(folder):
    folder.run("battle", "--games", 2, "--save", "a.db", "--report", "a.html")
    before = {file: file.read_bytes() for file in folder.path.iterdir()}
    with_little_room(folder, "report", "a.db")
    with_little_room(folder, "new", "mybot")
    assert {file: file.read_bytes() for file in folder.path.iterdir()} == before


@needs_posix
def test_replaced_file_keeps_its_mode_and_the_link_to_it(folder):
    page = folder.path / folder.write("site/page.html", "old")
    page.chmod(0o640)
    (folder.path / "a.html").symlink_to(page)
    folder.run("battle", "--games", 2, "--report", "a.html")
    assert ("<html" in page.read_text("utf-8"), page.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize("old", [b"old", b"a much longer old text"])
def test_file_that_is_mounted_by_itself_is_written_in_place(tmp_path, monkeypatch, old):
    def busy(*_):
        raise OSError(errno.EBUSY, "busy")

    monkeypatch.setattr(os, "replace", busy)
    (tmp_path / "a.csv").write_bytes(old)
    replace_file(str(tmp_path / "a.csv"), b"new text")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new text"]
