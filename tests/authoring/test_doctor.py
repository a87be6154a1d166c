import errno
import sys

from tests.support import ROOT, needs_confinement


@needs_confinement
def test_doctor_finds_every_protection_on_linux(folder):
    heading, *lines = folder.run("doctor").stdout.splitlines()
    assert heading.startswith(folder.run("--version").stdout.strip() + ", Python 3.")
    assert [line[13:].partition(":")[0] for line in lines] == ["yes"] * 4


@needs_confinement
def test_doctor_names_a_gap_and_what_to_do(folder):
    command = [sys.executable, ROOT / "tests/sandbox/without_landlock.py"]
    folder.env["LANDLOCK_FAULT"] = f"landlock_create_ruleset {errno.EOPNOTSUPP}"
    text = " ".join(folder.start("doctor", command=command).communicate(timeout=120)[0].split())
    assert "Confinement no: this kernel has Landlock turned off. Add landlock to its lsm=" in text
    assert "Memory yes" in text


def test_doctor_finds_the_time_limit_on_every_system(folder):
    assert "Time limit   yes" in folder.run("doctor").stdout
