"""The samples that ship with the engine."""

import os

from battlepy.common.paths import PACKAGE_FOLDER

# A wheel holds the samples inside the package, and a clone holds them beside it.
_INSIDE = os.path.join(PACKAGE_FOLDER, "samples")
SAMPLES_FOLDER = (
    _INSIDE if os.path.isdir(_INSIDE) else os.path.join(os.path.dirname(PACKAGE_FOLDER), "samples")
)

LADDER = {
    "random_player": "Random Player",
    "rando_shotdrissian": "Rando Shotdrissian",
    "follower": "Follower",
    "depth_first": "Depth First",
    "hunt_target": "Hunt and Target",
    "density": "Density",
    "champion": "Champion",
}
"""Modules, weakest first, with the names that a menu shows before it loads any.

They are listed, so that a file dropped into samples/ is not trusted for being there.
"""
SAMPLE_SPECS = tuple(f"samples.{name}" for name in LADDER)


def is_bundled(path: str) -> bool:
    """Whether this file is one of our samples, or part of one."""
    inside = path.removeprefix(SAMPLES_FOLDER + os.sep)
    top = inside.split(os.sep)[0]
    if top == "champion":
        return inside != path
    return inside != path and top in {
        f"{name}.py" for name in (*LADDER, "__init__") if name != "champion"
    }
