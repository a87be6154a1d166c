"""`battlepy new`."""

import builtins
import keyword
import os
import re
import sys
from importlib.util import find_spec
from inspect import getsource
from unicodedata import normalize

import click

from battlepy.authoring import starter
from battlepy.cli.command import Command, print_lines, write_file
from battlepy.common.errors import UsageError

_TAKEN_MODULES = {name.casefold() for name in (*sys.stdlib_module_names, "battlepy", "samples")}
_TAKEN_CLASSES = {*dir(builtins), *dir(starter)}


@click.command(cls=Command)
@click.argument("name")
def new(name: str) -> None:
    """Write a working agent to start from.

    It goes into NAME.py, in the current folder. No file is ever overwritten.
    """
    # Python reads the name in an import statement in this form.
    module = re.sub(r"(?i)\.py\Z", "", normalize("NFKC", name).strip("\ufeff \t\r\n"))
    _require_importable(module)
    _require_free(module)
    text = getsource(starter).replace(starter.Starter.__name__, _class_name(module))
    write_file(f"{module}.py", text.encode())
    print_lines(
        [
            f"Wrote {module}.py. Play it against a sample:",
            f"  battlepy battle --p1 {module} --p2 samples.random_player",
            "Then improve its fireShot, and after each change run:",
            f"  battlepy score {module}",
            f"  battlepy check {module}",
        ]
    )


def _require_importable(module: str) -> None:
    if "/" in module or os.sep in module:
        raise UsageError(f"{module!r} is a path. Go to that folder, and give a name such as mybot.")
    if keyword.iskeyword(module) or module.startswith("__"):
        raise UsageError(f"{module!r} means something else to Python. Try {_other_name(module)}.")
    if not module.isidentifier():
        raise UsageError(
            f"{module!r} cannot be imported: a name has letters, digits and _, and starts with "
            f"no digit. Try {_other_name(module)}."
        )


def _require_free(module: str) -> None:
    for path in (f"{module}.py", module):
        if os.path.lexists(path):
            raise UsageError(f"{path} exists already, and is left as it is. Choose another name.")
    if module.casefold() in _TAKEN_MODULES or find_spec(module):
        raise UsageError(
            f"{module}.py would hide the module of that name. Try {_other_name(module)}."
        )


def _other_name(module: str) -> str:
    stem = "_".join(re.findall(r"[^\W_]+", module))
    if "_" in stem and stem != module and stem.isidentifier():
        return stem
    return f"my_{stem}" if stem and f"my_{stem}".isidentifier() else "mybot"


def _class_name(module: str) -> str:
    name = "".join(word[:1].upper() + word[1:] for word in module.split("_"))
    return name if name.isidentifier() and name not in _TAKEN_CLASSES else f"My{name}"
