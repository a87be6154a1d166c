"""How many cores this process can keep busy, within a container's CPU quota."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_QUOTA_FILES = {"cgroup2": ["cpu.max"], "cgroup": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}
_THIS_PROCESS = Path("/proc/self")


def usable_cores(process: Path = _THIS_PROCESS) -> int:
    """The default for `--jobs`."""
    return within_quota(os.process_cpu_count() or 1, process)


@cache
def within_quota(cores: int, process: Path = _THIS_PROCESS) -> int:
    """How many of so many cores it may use. A quota of one and a half cores counts as two."""
    # Other systems have no such files, and a group with no quota has "max" or -1 in them.
    with suppress(OSError):
        for files in _quota_files(process):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join(map(_read, files)).split())
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores


def _quota_files(process: Path) -> Iterator[list[Path]]:
    """Those of the process's control group and of each group above it, since all of them bind."""
    groups = {}
    for line in _read(process / "cgroup").split("\n")[:-1]:
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            groups["cgroup" if controllers else "cgroup2"] = Path(path)
    for line in _read(process / "mountinfo").split("\n")[:-1]:
        mount, _, system = line.partition(" - ")
        kind, *_, options = system.split(" ")
        if kind in groups and (kind == "cgroup2" or "cpu" in options.split(",")):
            root, folder = map(_unescaped, mount.split(" ")[3:5])
            # A container often has only its own part of the tree mounted.
            for group in (groups[kind], *groups[kind].parents):
                if group.is_relative_to(root):
                    yield [folder / group.relative_to(root) / name for name in _QUOTA_FILES[kind]]


def _read(file: Path) -> str:
    return os.fsdecode(file.read_bytes())


def _unescaped(field: str) -> Path:
    return Path(re.sub(r"\\([0-7]{3})", lambda found: chr(int(found[1], 8)), field))
