import errno
import sys

import pytest

from tests.support import ROOT, needs_confinement

LANGUAGES = ["C", "C++", "Rust", "Java", "JavaScript"]
pytestmark = pytest.mark.usefixtures("builds")


@needs_confinement
def test_doctor_finds_every_protection_on_linux(folder):
    heading, *lines = folder.run("doctor").stdout.splitlines()
    assert heading.startswith(folder.run("--version").stdout.strip() + ", Python 3.")
    assert [line[13:].partition(":")[0] for line in lines[:4]] == ["yes"] * 4
    assert [line.split()[0] for line in lines[4:] if line[0] != " "] == LANGUAGES


@needs_confinement
def test_doctor_names_a_gap_and_what_to_do(folder):
    command = [sys.executable, ROOT / "tests/sandbox/without_landlock.py"]
    folder.env["PATH"] = str(folder.path)
    folder.env["LANDLOCK_FAULT"] = f"landlock_create_ruleset {errno.EOPNOTSUPP}"
    text = " ".join(folder.start("doctor", command=command).communicate(timeout=120)[0].split())
    assert "Confinement no: this kernel has Landlock turned off. Add landlock to its lsm=" in text
    assert "Memory yes" in text


def test_doctor_finds_the_time_limit_on_every_system(folder):
    folder.env["PATH"] = str(folder.path)
    text = folder.run("doctor").stdout
    assert "Time limit   yes" in text
    assert "Rust         no: agents in Rust cannot play here: there is no rustc" in text
