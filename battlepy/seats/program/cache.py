"""Finished builds, kept between runs. Only the engine writes here, and only whole builds."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from tempfile import TemporaryDirectory

from battlepy.common.errors import MachineError

KEPT_SECONDS = 30 * 86_400
"""Since a build was last used."""


def cached(key: object, make: Callable[[str], None]) -> str:
    """The folder for this key. If there is none yet, `make` is given a path to create it at."""
    base = os.environ.get("XDG_CACHE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser(os.path.join("~", ".cache"))
    cache = os.path.realpath(os.path.join(base, "battlepy", "builds"))
    folder = os.path.join(cache, sha256(ascii(key).encode()).hexdigest())
    try:
        if not os.path.isdir(folder):
            os.makedirs(cache, 0o700, exist_ok=True)
            _drop_unused(cache)
            with TemporaryDirectory(dir=cache) as unfinished:
                make(made := os.path.join(unfinished, "build"))
                _move_unless_there(made, folder)
        os.utime(folder)
    except OSError as error:
        raise MachineError(
            f"a build cannot be kept in {cache}: {error.strerror or error}. "
            "Make room there, or set XDG_CACHE_HOME to another folder."
        ) from None
    return folder


def _move_unless_there(made: str, folder: str) -> None:
    """Another worker may have built the same meanwhile."""
    try:
        os.rename(made, folder)
    except OSError:
        if not os.path.isdir(folder):
            raise


def _drop_unused(cache: str) -> None:
    with os.scandir(cache) as builds:
        for build in builds:
            with suppress(OSError):
                if build.stat().st_mtime < time.time() - KEPT_SECONDS:
                    # Renamed first, so that half of a build is never taken for a whole one.
                    os.rename(build.path, dropped := build.path + "-dropped")
                    shutil.rmtree(dropped)
