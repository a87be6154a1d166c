"""What Linux says of a process. Without Linux, or without the process, it says nothing."""

from contextlib import suppress

_MEMORY_FIELDS = (b"RssAnon", b"RssShmem", b"VmSwap", b"VmPTE")


def status_of(pid: int | str) -> dict[bytes, bytes]:
    """The first word of each field."""
    with suppress(OSError), open(f"/proc/{pid}/status", "rb", 0) as file:
        fields = (line.partition(b":") for line in file.read().split(b"\n"))
        return {name: words[0] for name, _, value in fields if (words := value.split())}
    return {}


def used_mib(status: dict[bytes, bytes]) -> float:
    return sum(int(status.get(name, 0)) for name in _MEMORY_FIELDS) / 1024


def stat_of(pid: int | str) -> list[bytes]:
    """The fields of /proc/PID/stat from the third, the state, on."""
    with suppress(OSError), open(f"/proc/{pid}/stat", "rb", 0) as file:
        return file.read().rpartition(b")")[2].split()
    return []


def ending_signal(pid: int) -> int:
    """The signal of which it is dying, or 0. Linux notes it before it closes the pipes."""
    return int(stat[49]) & 0x7F if (stat := stat_of(pid)) else 0
