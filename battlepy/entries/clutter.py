"""What tools leave in a folder, which is no part of any agent."""

import os

_NAMES = frozenset(
    {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini", "node_modules", "site-packages"}
)
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
"""A folder that holds one of these is a virtual environment."""


def is_clutter_name(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _NAMES


def is_clutter(path: str) -> bool:
    return is_clutter_name(os.path.basename(path)) or any(
        os.path.exists(os.path.join(path, mark)) for mark in ENVIRONMENT_MARKS
    )
