"""A page of memory that the engine shares with one agent's process."""

import mmap
import os
import sys
import tempfile

SIZE = 4096
_MEMORY = "/dev/shm"

type Handle = int | str
"""What the other process needs to open the page: a descriptor, or on Windows a name."""


def new_page() -> tuple[mmap.mmap, Handle]:
    """The caller closes the handle, if it is a descriptor, once it has passed it on.

    A page that the agent could shrink would end the engine with SIGBUS.
    """
    if sys.platform == "win32":
        # Its size is fixed for good.
        name = f"battlepy-{os.urandom(16).hex()}"
        return mmap.mmap(-1, SIZE, name), name
    # It has no name, and `open_page` leaves no descriptor by which to change its size.
    with tempfile.TemporaryFile(dir=_MEMORY if os.access(_MEMORY, os.W_OK) else None) as file:
        file.write(bytes(SIZE))
        descriptor = os.dup(file.fileno())
    return mmap.mmap(descriptor, SIZE, trackfd=False), descriptor


def open_page(handle: Handle) -> mmap.mmap:
    """The agent's end. It uses the handle up."""
    if sys.platform == "win32":
        return mmap.mmap(-1, SIZE, str(handle))
    page = mmap.mmap(int(handle), SIZE, trackfd=False)
    os.close(int(handle))
    return page
