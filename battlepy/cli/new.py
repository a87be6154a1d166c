"""`battlepy new`."""

import builtins
import keyword
import os
import re
import sys
from importlib.util import find_spec
from inspect import getsource
from pathlib import Path
from unicodedata import normalize

import click

from battlepy.authoring import starter
from battlepy.cli.command import Command, print_lines, write_file
from battlepy.common.errors import UsageError
from battlepy.languages.table import LANGUAGES, Language, starter_of

PYTHON = "python"
_KEYS = {ending: key for key, language in LANGUAGES.items() for ending in language.endings}
_OTHER_ENDINGS = (".cs", ".go", ".hs", ".jl", ".kt", ".lua", ".rb", ".swift", ".ts", ".zig")
_TAKEN_MODULES = {name.casefold() for name in (*sys.stdlib_module_names, "battlepy", "samples")}
_TAKEN_CLASSES = {*dir(builtins), *dir(starter)}


@click.command(cls=Command)
@click.argument("name")
@click.option(
    "--language",
    type=click.Choice([PYTHON, *LANGUAGES], case_sensitive=False),
    show_default="by NAME's ending, or python",
    help="The agent's language.",
)
def new(name: str, language: str | None) -> None:
    """Write a working agent to start from.

    It goes into NAME.py, or NAME.c and so on, in the current folder. No file is ever overwritten.
    """
    # Python reads the name in an import statement in this form.
    name = normalize("NFKC", name).strip("\ufeff \t\r\n")
    stem, ending = os.path.splitext(name)
    by_ending = PYTHON if ending.lower() == ".py" else _KEYS.get(ending.lower())
    if by_ending and language and by_ending != language:
        raise UsageError(f"{name} is no file for --language {language}. Leave one of them out.")
    if ending.lower() in _OTHER_ENDINGS:
        endings = ", ".join(each.endings[0] for each in LANGUAGES.values())
        raise UsageError(
            f"there is no starter for {ending}. End the name with .py, {endings} or nothing."
        )
    key, stem = language or by_ending or PYTHON, stem if by_ending else name
    if key == PYTHON:
        file, spec, hook = _write_python(stem), stem, "fireShot"
    else:
        file = spec = _write_program(stem, LANGUAGES[key])
        hook = "choice of shot"
    print_lines(
        [
            f"Wrote {file}. Play it against a sample:",
            f"  battlepy battle --p1 {spec} --p2 samples.random_player",
            f"Then improve its {hook}, and after each change run:",
            f"  battlepy score {spec}",
            f"  battlepy check {spec}",
        ]
    )


def _write_program(stem: str, language: Language) -> str:
    _require_no_path(stem)
    if not re.fullmatch(r"\w[\w-]*", stem):
        raise UsageError(f"a name has letters, digits, _ and -, unlike {stem!r}. Try mybot.")
    _require_absent(file := stem + language.endings[0])
    text = Path(starter_of(language)).read_text("utf-8")
    write_file(file, text.replace("ready Starter", f"ready {_class_name(stem)}").encode())
    return file


def _write_python(module: str) -> str:
    _require_importable(module)
    _require_free(module)
    text = getsource(starter).replace(starter.Starter.__name__, _class_name(module))
    write_file(f"{module}.py", text.encode())
    return f"{module}.py"


def _require_no_path(name: str) -> None:
    if "/" in name or os.sep in name:
        raise UsageError(f"{name!r} is a path. Go to that folder, and give a name such as mybot.")


def _require_absent(*paths: str) -> None:
    for path in filter(os.path.lexists, paths):
        raise UsageError(f"{path} exists already, and is left as it is. Choose another name.")


def _require_importable(module: str) -> None:
    _require_no_path(module)
    if keyword.iskeyword(module) or module.startswith("__"):
        raise UsageError(f"{module!r} means something else to Python. Try {_other_name(module)}.")
    if not module.isidentifier():
        raise UsageError(
            f"{module!r} cannot be imported: a name has letters, digits and _, and starts with "
            f"no digit. Try {_other_name(module)}."
        )


def _require_free(module: str) -> None:
    _require_absent(f"{module}.py", module)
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
    name = "".join(word[:1].upper() + word[1:] for word in re.split("[_-]", module))
    return name if name.isidentifier() and name not in _TAKEN_CLASSES else f"My{name}"
