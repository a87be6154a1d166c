"""Where the engine lies, and how paths are compared and shown."""

import os
import sys
from glob import glob

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def current_folder() -> str:
    """Spelt as `realpath` spells it. Windows keeps whatever letter case the user typed."""
    return os.path.realpath(os.getcwd())


def shown(path: str) -> str:
    """A path as messages give it: from the current folder if it is below that."""
    return path.removeprefix(current_folder().rstrip(os.sep) + os.sep)


def package_folders() -> list[str]:
    """The folders on Python's path that hold installed packages."""
    return [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]


def target_folders() -> list[str]:
    """The other folders on Python's path with installed packages, as from `pip install --target`.

    Unlike `package_folders`, they may hold anything else too.
    """
    usual = package_folders()
    others = (os.path.abspath(path) for path in sys.path if path not in usual)
    return [folder for folder in others if glob("*.dist-info", root_dir=folder)]
