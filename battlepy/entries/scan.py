"""What can be told of a source file without running it."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from battlepy.common.paths import shown

MAX_SOURCE_BYTES = 16 * 2**20
_IMPORT_CALLS = ("import_module", "__import__")


class Import(NamedTuple):
    name: str
    level: int = 0


class Scan(NamedTuple):
    imports: tuple[Import, ...] = ()
    """Every name that may be a module, whether or not its import is ever reached."""
    strings: frozenset[str] = frozenset()
    defines_agent: bool = False
    problem: str | None = None
    """Why the file cannot be read or parsed."""


def scan(path: str) -> Scan:
    try:
        with open(path, "rb") as file:
            source = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        return Scan(problem=f"{shown(path)} cannot be read: {error.strerror}.")
    if len(source) > MAX_SOURCE_BYTES:
        limit = MAX_SOURCE_BYTES // 2**20
        return Scan(problem=f"{shown(path)} is over {limit} MiB. Keep data in a file of its own.")
    return _scan_source(source, shown(path))


@lru_cache(maxsize=64)
def _scan_source(source: bytes, label: str) -> Scan:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        return Scan(problem=f"{type(error).__name__} in {label}{line}: {error.msg}")
    except RecursionError, MemoryError:
        return Scan(problem=f"{label} is nested too deeply to be parsed.")
    nodes = list(ast.walk(tree))
    return Scan(
        tuple(found for node in nodes for found in _imports(node)),
        frozenset(n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is str),
        "Agent" in _top_level_names(tree),
    )


def _imports(node: ast.AST) -> Iterator[Import]:
    match node:
        case ast.Import(names=names):
            yield from (Import(alias.name) for alias in names)
        case ast.ImportFrom(module=module, names=names, level=level):
            yield Import(module or "", level)
            prefix = f"{module}." if module else ""
            yield from (Import(prefix + alias.name, level) for alias in names)
        case ast.Call(
            func=ast.Name(id=called) | ast.Attribute(attr=called),
            args=[ast.Constant(value=str(name)), *_],
        ) if called in _IMPORT_CALLS:
            yield Import(name.lstrip("."), len(name) - len(name.lstrip(".")))


def _top_level_names(tree: ast.Module) -> Iterator[str]:
    waiting: list[ast.AST] = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                yield node.name
            case ast.Name(ctx=ast.Store()):
                yield node.id
            case ast.alias():
                yield node.asname or node.name
            case _:
                waiting.extend(ast.iter_child_nodes(node))
