"""Unpacking a zip within limits, and never outside the folder that it is given."""

import errno
import io
import ntpath
import os
import shutil
import stat
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from battlepy.common.errors import BattlePyError, LoadError
from battlepy.entries.clutter import ENVIRONMENT_MARKS, is_clutter_name

_INDEX_BYTES_PER_FILE = 1600
"""Allows for long names, and for a virtual environment that is listed but not unpacked."""
_MAX_DEPTH = 40
_DAMAGED = (BadZipFile, EOFError, zlib.error, ValueError, NotImplementedError, OverflowError)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)

type Place = tuple[str, ...]


@dataclass
class Allowance:
    """What may be unpacked in all. Zips within zips share one."""

    max_files: int
    max_bytes: int
    files: int = 0
    bytes: int = 0


class _RefusedError(Exception):
    """Its message follows the name of the zip."""


def unpack(path: str, folder: str, allowance: Allowance, name: str) -> None:
    """Makes the folder. Clutter and links are left out. Errors call the zip by `name`."""
    try:
        with _BoundedFile(path, allowance) as file, _opened(file) as archive:
            members = _members(archive)
            _spend(allowance, len(members), sum(m.file_size for m in members.values()))
            os.makedirs(folder)
            for place, member in members.items():
                _write(archive, member, os.path.join(folder, *place))
        return
    except _RefusedError as error:
        problem = str(error)
    except _DAMAGED:
        problem = "is damaged, or is no zip. Make the zip again."
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise BattlePyError(f"there is no room to unpack {name}. Free some space.") from None
        problem = f"cannot be unpacked: {error.strerror}."
    shutil.rmtree(folder, ignore_errors=True)
    raise LoadError(f"{name} {problem}")


def checksums(path: str, allowance: Allowance, wanted: Callable[[str], bool]) -> set[int] | None:
    """The CRC-32 of each file with a `wanted` name, or `None` if the zip cannot be read."""
    try:
        with _BoundedFile(path, allowance) as file, _opened(file) as archive:
            return {m.CRC for place, m in _members(archive).items() if wanted(place[-1])}
    except (_RefusedError, OSError, *_DAMAGED):
        return None


class _BoundedFile(io.FileIO):
    """`ZipFile` takes a zip's whole index into memory, with one read."""

    def __init__(self, path: str, allowance: Allowance) -> None:
        super().__init__(path)
        self._allowance = allowance

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > self._allowance.max_files * _INDEX_BYTES_PER_FILE:
            raise _too_large(self._allowance)
        return super().read(size)


def _opened(file: io.FileIO) -> ZipFile:
    try:
        # macOS writes names in UTF-8 without saying so.
        return ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(file)


def _members(archive: ZipFile) -> dict[Place, ZipInfo]:
    members = {_place_of(member): member for member in archive.infolist()}
    environments = {
        place[: place.index(mark)]
        for place in members
        for mark in ENVIRONMENT_MARKS
        if mark in place[1:]
    }
    return {
        place: member
        for place, member in members.items()
        if place
        and not member.filename.endswith(("/", "\\"))
        and not stat.S_ISLNK(member.external_attr >> 16)
        and not any(map(is_clutter_name, place))
        and not any(map(_is_reserved, place))
        and environments.isdisjoint(accumulate((part,) for part in place))
    }


def _is_reserved(name: str) -> bool:
    """Windows can hold no file of some names, such as aux.txt or why?.png."""
    return sys.platform == "win32" and ntpath.isreserved(name)


def _place_of(member: ZipInfo) -> Place:
    # Windows PowerShell writes backslashes, and macOS parts an accent from its letter.
    parts = normalize("NFC", member.filename).replace("\\", "/").split("/")
    if ".." in parts or any(os.path.splitdrive(part)[0] for part in parts):
        raise _RefusedError("holds a path that leads out of it. Zip the folder itself.")
    if len(parts) > _MAX_DEPTH:
        raise _RefusedError(f"holds folders over {_MAX_DEPTH} deep. Leave them out.")
    return tuple(part for part in parts if part not in ("", "."))


def _spend(allowance: Allowance, files: int, size: int) -> None:
    """The sizes can be trusted: `ZipFile` reads no more of a member than it declares."""
    if (
        allowance.files + files > allowance.max_files
        or allowance.bytes + size > allowance.max_bytes
    ):
        raise _too_large(allowance)
    allowance.files += files
    allowance.bytes += size


def _too_large(allowance: Allowance) -> _RefusedError:
    return _RefusedError(
        f"unpacks to over {allowance.max_files:,} files or {allowance.max_bytes // 2**30} GiB. "
        "Leave out what is not needed."
    )


def _write(archive: ZipFile, member: ZipInfo, path: str) -> None:
    if member.flag_bits & 1:
        raise _RefusedError("needs a password. Make the zip again without one.")
    # The other methods can expand a few bytes into gigabytes of memory at once.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _RefusedError("is compressed in an unusual way. Make it again as an ordinary zip.")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with archive.open(member) as content, open(path, "xb") as file:
        shutil.copyfileobj(content, file)
