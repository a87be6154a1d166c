"""Runs the command as on a kernel that has no Landlock.

`LANDLOCK_FAULT` names another system call to fail, and its error number. With 0 it does nothing.
"""

import errno
import os

from seccompy import Action, Filter

from battlepy.cli.main import main

if __name__ == "__main__":
    kernel = Filter(default=Action.ALLOW)
    fault = os.environ.get("LANDLOCK_FAULT", f"landlock_create_ruleset {errno.ENOSYS}")
    call, number = fault.split()
    kernel.errno(call, int(number))
    kernel.load()
    main()
