"""A Jupyter notebook as the Python script that its code cells make."""

import re
import warnings

MAX_NOTEBOOK_BYTES = 32 * 2**20
_MAX_CODE = 2 * 2**20
_MAX_JSON_ITEMS = 500_000
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%writefile", "%%file")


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
        if sum(map(len, code)) <= _MAX_CODE:
            return "\n\n".join(map(_python_of, code)).encode() + b"\n"
    # The library raises whatever a wrong shape happens to cause.
    except Exception:
        raise NotebookError("is not a notebook that Jupyter can open. Save it again.") from None
    raise NotebookError(f"holds over {_MAX_CODE >> 20} MiB of code. Keep data in its own file.")


def _python_of(cell: str) -> str:
    """Magics and shell commands do nothing. Each may be all of a block, so it leaves a `pass`."""
    from jupytext.magics import comment_magic  # type: ignore[import-untyped]

    if cell.lstrip().startswith("%%") and not cell.lstrip().startswith(_PYTHON_CELL_MAGICS):
        return ""
    lines = re.split(r"\r?\n", cell)
    commented = comment_magic(list(lines))
    return "\n".join(
        new if new == old or before.endswith("\\") else new.replace("#", "pass  #", 1)
        for before, old, new in zip(["", *lines], lines, commented, strict=False)
    )
