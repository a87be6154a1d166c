"""Commands whose standard streams are closed, full, or no longer read."""

import pytest

from tests.support import BATTLEPY

PAIR = ("bot", "samples.follower", "--games", 2)


def redirected(folder, redirection, *arguments):
    folder.agent("bot.py")
    process = folder.start(*BATTLEPY, *arguments, command=["sh", "-c", f'"$@" {redirection}', "sh"])
    output, errors = process.communicate()
    assert "Traceback" not in errors
    return process.returncode, output, errors


@pytest.mark.parametrize("redirection", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_stream_spoils_nothing_else(folder, redirection):
    code, _, _ = redirected(folder, redirection, "tournament", *PAIR, "--json", "--csv", "a.csv")
    assert code == 0
    assert "Follower" in (folder.path / "a.csv").read_text("utf-8")


@pytest.mark.parametrize("arguments", [["score", *PAIR], ["score", *PAIR, "--json"], ["solo"]])
def test_full_output_is_one_line_of_error(folder, arguments):
    code, _, errors = redirected(folder, ">/dev/full", *arguments)
    (line,) = errors.splitlines()
    assert (code, "No space left" in line) == (1, True)


@pytest.mark.parametrize(("redirection", "csv"), [("| true", "a.csv"), ("", "/dev/full")])
def test_output_that_fails_does_not_cost_the_others(folder, redirection, csv):
    redirected(folder, redirection, "tournament", *PAIR, "--csv", csv, "--report", "a.html")
    assert "Follower" in (folder.path / "a.html").read_text("utf-8")
