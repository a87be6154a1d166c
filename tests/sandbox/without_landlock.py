"""Runs the command as on a kernel that has no Landlock."""

import errno

from seccompy import Action, Filter

from battlepy.cli.main import main

if __name__ == "__main__":
    kernel = Filter(default=Action.ALLOW)
    kernel.errno("landlock_create_ruleset", errno.ENOSYS)
    kernel.load()
    main()
