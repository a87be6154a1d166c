"""Writing a file whole or not at all."""

import errno
import os
import stat
from contextlib import suppress


def replace_file(path: str, content: bytes) -> None:
    """If this raises, as on a full disk, the file is as it was. A link or a mode is kept."""
    is_device = os.path.exists(path) and not os.path.isfile(path)
    if is_device or os.path.abspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/")):
        with open(path, "wb") as device:
            device.write(content)
        return
    try:
        _swap_in(os.path.realpath(path), content)
    except OSError as error:
        # The folder is read-only, or the file is mounted by itself, as containers do.
        is_stuck = error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)
        if not (is_stuck and os.path.exists(path)):
            raise
        _overwrite(path, content)


def _swap_in(path: str, content: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".battlepy-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            # There may be no such file yet, and some drives have no modes.
            with suppress(OSError):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            os.remove(draft)


def _overwrite(path: str, content: bytes) -> None:
    """Takes the room that it needs before it changes any of the old bytes."""
    size = os.path.getsize(path)
    try:
        with open(path, "ab") as file:
            file.write(content[size:])
    except OSError:
        os.truncate(path, size)
        raise
    with open(path, "r+b") as file:
        file.write(content)
        file.truncate()
