"""The cores that a container's quota leaves, read from files laid out as Linux lays them out."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.sandbox.quota import usable_cores

V1, V2 = "cgroup cgroup rw,cpu,cpuacct", "cgroup2 cgroup2 rw,nsdelegate"


def cores(groups, root, system, files):
    with TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "process_cpu_count", lambda: 64)
        process = Path(name)
        (process / "cgroup").write_text(groups + "\n")
        mount = str(process / "the groups").replace(" ", r"\040")
        (process / "mountinfo").write_text(
            f"1 0 8:1 / / rw - ext4  rw\n2 1 0:30 {root} {mount} ro shared:4 - {system}\n"
        )
        for path, text in files.items():
            file = process / "the groups" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{text}\n")
        return usable_cores(process)


@pytest.mark.parametrize(
    ("quota", "expected"), [("max", 64), (200_000, 2), (150_000, 2), (1000, 1), (10**7, 64)]
)
def test_quota_of_a_container_is_rounded_up_to_whole_cores(quota, expected):
    assert cores("0::/", "/", V2, {"cpu.max": f"{quota} 100000"}) == expected


@pytest.mark.parametrize(("quota", "expected"), [(-1, 64), (300_000, 3)])
def test_version_1_with_only_the_containers_group_mounted(quota, expected):
    groups = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/"
    files = {"cpu.cfs_quota_us": quota, "cpu.cfs_period_us": 100_000}
    assert cores(groups, "/docker/abc", V1, files) == expected


@given(st.lists(st.sampled_from("abc:"), max_size=4), st.data())
def test_tightest_group_above_the_process_binds(names, data):
    quotas = {"/".join(names[:n]): data.draw(st.integers(1, 99)) for n in range(len(names) + 1)}
    files = {Path(group, "cpu.max"): f"{quota}000 1000" for group, quota in quotas.items()}
    files["sibling/cpu.max"] = "1000 1000"
    assert cores("0::/" + "/".join(names), "/", V2, files) == min(64, *quotas.values())


def test_system_without_control_groups_uses_every_core(tmp_path):
    assert usable_cores(tmp_path) == os.process_cpu_count()
