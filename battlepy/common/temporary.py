"""A temporary folder that goes when this process does, even after `kill -9`."""

import atexit
import os
import sys
from functools import cache

# Windows keeps a folder for as long as a dying agent is still in it.
_CLEANER = """\
import sys
sys.stdin.read()
import os, shutil, time
for _ in range(50):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.1)
"""


def temporary_folder() -> str:
    """Made at first need. A forked process gets one of its own."""
    return _folder_of(os.getpid())


@cache
def _folder_of(owner: int) -> str:
    """A small process waits for the owner to die, and then removes it."""
    import subprocess
    from shutil import rmtree
    from tempfile import mkdtemp

    folder = os.path.realpath(mkdtemp(prefix="battlepy-run-"))
    cleaner = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _CLEANER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.path.dirname(folder),
        # Each system's way to outlive Ctrl-C and the closing of the terminal.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )

    @atexit.register
    def remove_now() -> None:
        if os.getpid() == owner:
            rmtree(folder, ignore_errors=True)
            if not os.path.exists(folder):
                with cleaner:
                    cleaner.kill()

    return folder
