"""What to tell somebody whose name for an agent leads to none."""

import os
import re
from collections.abc import Iterator
from glob import escape, glob

from battlepy.entries.bundled import SAMPLE_SPECS
from battlepy.entries.main_file import is_program


def suggestion(name: str) -> str:
    from difflib import get_close_matches

    if re.fullmatch(r"[\w.-]+:\d{2,5}(/.*)?", name):
        return f"Did you mean {'http://' + name!r}?"
    file = name.replace("\\", "/").removesuffix(".py") + ".py"
    if os.path.isfile(f"{file}.txt"):
        return f"Rename {file}.txt to {file}."
    is_sample = f"samples.{name}" in SAMPLE_SPECS
    if not is_sample and (found := next(filter(os.path.isfile, _places_of(file)), None)):
        return f"Did you mean {found!r}?"
    known = {candidate.casefold(): candidate for candidate in _names_near(name)}
    wanted = name.casefold()
    close = [key for key in known if key.startswith(wanted) or key.endswith(f".{wanted}")]
    if wanted and (close := close or get_close_matches(wanted, known, cutoff=0.7)):
        return f"Did you mean {known[min(close, key=lambda key: key != wanted)]!r}?"
    return (
        "Go to the folder that holds it, or give the path of a file or a folder, or a module "
        "such as samples.random_player."
    )


def _places_of(file: str) -> Iterator[str]:
    """Where it lies if the name has a class after it, or was typed one folder too high or low."""
    yield file
    yield f"{file}.py"
    yield re.sub(r"(\.py)?[.:]+[A-Z]\w*\.py$", ".py", file)
    yield from sorted(glob(os.path.join("*", escape(file))))
    yield os.path.join(os.pardir, file)


def _names_near(name: str) -> Iterator[str]:
    yield from SAMPLE_SPECS
    as_path = os.sep in name or "/" in name or name.lower().endswith(".py") or is_program(name)
    folder = os.path.dirname(name if as_path else name.replace(".", os.sep))
    if os.path.isdir(folder or "."):
        for entry in sorted(os.listdir(folder or ".")):
            path = os.path.join(folder, entry)
            if is_program(path):
                yield path
            elif entry.endswith(".py") or (as_path and os.path.isdir(path)):
                module = path.removesuffix(".py").replace(os.sep, ".")
                yield module if not as_path and entry[:-3].isidentifier() else path
