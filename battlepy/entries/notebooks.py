"""A Jupyter notebook as the Python script that its code cells make."""

import re
import warnings

MAX_NOTEBOOK_BYTES = 32 * 2**20
_MAX_CODE = 2 * 2**20
_MAX_JSON_ITEMS = 500_000
_PYTHON_CELL_MAGICS = ("%%time", "%%capture")
_WRITES_MODULE = re.compile(r"\s*+%%(?:write)?file .*?\b(\w++)\.py\b")
_DEFINES_AGENT = re.compile(r"^(?:class +Agent\b|Agent *=)", re.M)
_FROM_IMPORT = re.compile(r"^([ \t]*+)from (\w++) import (?!.*\bas\b)[\w*, ]++(?=\r?$|#)", re.M)


class NotebookError(ValueError):
    """Its message follows the name of the file."""


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def script_of(notebook: bytes) -> bytes:
    import nbformat

    # A byte of JSON can cost a hundred in memory, so the size alone is no bound.
    if sum(map(notebook.count, (b",", b"[", b"{"))) > _MAX_JSON_ITEMS:
        raise NotebookError("is too large a notebook. Clear its output, and save it again.")
    try:
        with warnings.catch_warnings(action="ignore"):
            read = nbformat.reader.reads(notebook.decode("utf-8-sig"))  # type: ignore[no-untyped-call]
            cells = nbformat.convert(read, 4).cells  # type: ignore[no-untyped-call]
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        if sum(map(len, code)) > _MAX_CODE:
            raise NotebookError(
                f"holds over {_MAX_CODE >> 20} MiB of code. Keep data in its own file."
            )
        return _joined(code).encode() + b"\n"
    except NotebookError:
        raise
    # The library raises whatever a wrong shape happens to cause.
    except Exception:
        raise NotebookError("is not a notebook that Jupyter can open. Save it again.") from None


def _joined(cells: list[str]) -> str:
    """A cell that writes a module is part of the script, so its names need no import."""
    modules = [found and found[1] for found in map(_WRITES_MODULE.match, cells)]
    homes = {m for m, cell in zip(modules, cells, strict=True) if _DEFINES_AGENT.search(cell)}
    if len(homes) > 1:
        raise NotebookError(
            f"defines `Agent` in the cell that writes {min(filter(None, homes))}.py, and in "
            "another. Keep one."
        )
    written = set(modules)
    return _FROM_IMPORT.sub(
        lambda line: f"{line[1]}pass  " if line[2] in written else line[0],
        "\n\n".join(map(_python_of, cells)),
    )


def _python_of(cell: str) -> str:
    """Magics and shell commands do nothing. Each may be all of a block, so it leaves a `pass`."""
    from jupytext.magics import comment_magic  # type: ignore[import-untyped]

    is_python = cell.lstrip().startswith(_PYTHON_CELL_MAGICS) or _WRITES_MODULE.match(cell)
    if cell.lstrip().startswith("%%") and not is_python:
        return ""
    lines = re.split(r"\r?\n", cell)
    commented = comment_magic(list(lines))
    return "\n".join(
        new if new == old or before.endswith("\\") else new.replace("#", "pass  #", 1)
        for before, old, new in zip(["", *lines], lines, commented, strict=False)
    )
