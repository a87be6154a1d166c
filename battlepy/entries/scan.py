"""What can be told of a source file without running it, in bounded time and memory."""

import ast
import codecs
import os
import re
import warnings
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from battlepy.entries.file_names import could_name_file, is_prefix_glob, pattern_of, template_of
from battlepy.entries.notebooks import MAX_NOTEBOOK_BYTES, NotebookError, is_notebook, script_of

MAX_SOURCE_BYTES = 16 * 2**20
MAX_PARSED_BYTES = 2**18
"""A syntax tree takes up to 400 times the size of its source, so a larger file is skimmed."""
_MAX_SKIMMED = 10_000
_MAX_REMEMBERED = 50_000
_IMPORT_CALLS = ("import_module", "__import__")

_IMPORT_LINE = re.compile(
    rb"^[ \t]*+((?:from [\w. ]{1,200} )?import[ (](?:\([^()]{0,2000}\)|[^\n;#]{1,2000}))", re.M
)
_QUOTED = re.compile(rb"""["']([\w./\\{}%*: -]{1,255})["']""")
_AGENT_LINE = re.compile(rb"^[ \t]*+(?:class[ \t]++Agent\b|Agent[ \t]*+[=:])", re.M)
_PLAYER = re.compile(rb"\b(?:Player|Agent|fireShot)\b")


class Import(NamedTuple):
    name: str
    level: int = 0


class Scan(NamedTuple):
    imports: tuple[Import, ...] = ()
    """Every name that may be a module, whether or not its import is ever reached."""
    strings: frozenset[str] = frozenset()
    """Those that could name a file."""
    patterns: frozenset[str] = frozenset()
    """For names that are put together, such as `prior_*x*.json`."""
    defines_agent: bool = False
    agent_from: str | None = None
    """The module that `Agent` comes from, if the file only imports it."""
    only_imports: bool = False
    has_player: bool = False
    """Whether it has a class that could be an agent's or, if it has a problem, speaks of one."""
    definitions: bytes = b""
    """A digest of its classes and functions, which a notebook shares with its export."""
    problem: str | None = None
    """Why the file cannot be read or parsed, with `{}` for its name."""

    def problem_in(self, name: str) -> str:
        return (self.problem or "").replace("{}", name, 1)


_remembered: dict[tuple[bytes, bool], Scan] = {}


def scan(path: str) -> Scan:
    """A file is parsed once for as long as its contents stay the same."""
    notebook = is_notebook(path)
    limit = MAX_NOTEBOOK_BYTES if notebook else MAX_SOURCE_BYTES
    # Opening a pipe or a device could wait for ever.
    if not os.path.isfile(path):
        return Scan(problem="{} is not an ordinary file. Put the code itself in its place.")
    try:
        with open(path, "rb") as file:
            if (size := os.fstat(file.fileno()).st_size) > limit:
                advice = "Clear its output." if notebook else "Keep data in a file of its own."
                return Scan(has_player=True, problem=f"{{}} is over {limit >> 20} MiB. {advice}")
            content = file.read(size)
    except OSError as error:
        return Scan(has_player=True, problem=f"{{}} cannot be read: {error.strerror}.")
    if (key := (sha256(content).digest(), notebook)) not in _remembered:
        if len(_remembered) >= _MAX_REMEMBERED:
            _remembered.clear()
        try:
            _remembered[key] = _scan_source(script_of(content) if notebook else content)
        except NotebookError as error:
            _remembered[key] = _unusable(content, f"{{}} {error}")
    return _remembered[key]


def _scan_source(source: bytes) -> Scan:
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _unusable(source, "{} is saved as UTF-16, which Python refuses. Save it as UTF-8.")
    if len(source) > MAX_PARSED_BYTES:
        return _skim(source)
    try:
        return _scan_tree(_parse(source), source)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        return _unusable(source, f"{type(error).__name__} in {{}}{line}: {error.msg}")
    except ValueError as error:
        return _unusable(source, f"{{}} cannot be parsed: {error}")
    except RecursionError, MemoryError:
        return _unusable(source, "{} is nested too deeply to be parsed.")


def _parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _unusable(source: bytes, problem: str) -> Scan:
    return Scan(has_player=bool(_PLAYER.search(source.replace(b"\0", b""))), problem=problem)


def _skim(source: bytes) -> Scan:
    """Parses only the imports. Any syntax error shows when the agent's own process loads it."""
    source = source.removeprefix(codecs.BOM_UTF8)
    body: list[ast.stmt] = []
    for line in {found[1] for found in islice(_IMPORT_LINE.finditer(source), _MAX_SKIMMED)}:
        try:
            body += [node for node in _parse(line).body if _is_import(node)]
        except SyntaxError, ValueError, RecursionError, MemoryError:
            continue
    found = _scan_tree(ast.Module(body, []), b"")
    texts = {quoted[1] for quoted in islice(_QUOTED.finditer(source), _MAX_SKIMMED)}
    # Past that many, they are a table's keys, among which only a file's name has an ending.
    named = (q[1] for q in _QUOTED.finditer(source) if q[1].rpartition(b".")[2][:1].isalpha())
    texts.update(islice((text for text in named if b"." in text), _MAX_SKIMMED))
    strings = frozenset(text.decode() for text in texts)
    assigns_agent = bool(_AGENT_LINE.search(source))
    return found._replace(
        strings=strings,
        patterns=frozenset(filter(None, map(pattern_of, strings))),
        defines_agent=assigns_agent or found.defines_agent,
        agent_from=None if assigns_agent else found.agent_from,
        only_imports=False,
        has_player=b"def fireShot" in source,
        definitions=sha256(source).digest(),
    )


def _scan_tree(tree: ast.Module, source: bytes) -> Scan:
    imports: list[Import] = []
    texts: set[str] = set()
    templates: set[str] = set()
    has_player = False
    for node in _nodes(tree):
        match node:
            case ast.Constant(value=str(text)):
                texts.add(text)
            case ast.JoinedStr() | ast.BinOp(op=ast.Add()):
                templates.add(template_of(node))
            case ast.FunctionDef(name="fireShot") | ast.ClassDef(bases=[ast.Name(id="Player")]):
                has_player = True
            case ast.Call() | ast.Import() | ast.ImportFrom():
                imports += _imports(node)
    origins = list(_origins_of_agent(tree))
    lines = source.splitlines()
    code = (
        line.rstrip()
        for node in tree.body
        if isinstance(node, ast.ClassDef | ast.FunctionDef)
        for line in lines[node.lineno - 1 : node.end_lineno]
    )
    return Scan(
        imports=tuple(dict.fromkeys(imports)),
        strings=frozenset(filter(could_name_file, texts)),
        patterns=frozenset(
            [*filter(None, map(pattern_of, texts | templates)), *filter(is_prefix_glob, texts)]
        ),
        defines_agent=bool(origins),
        agent_from=origins[0] if origins and None not in origins else None,
        only_imports=all(_is_import(node) or _is_docstring(node) for node in tree.body),
        has_player=has_player,
        definitions=sha256(b"\n".join(code)).digest(),
    )


def _nodes(tree: ast.AST) -> list[ast.AST]:
    """`ast.walk` without the names and operators, which are most of a tree. It is twice as fast."""
    nodes = [tree]
    for node in nodes:
        for value in node.__dict__.values():
            if type(value) is list:
                nodes += [child for child in value if type(child) in _TELLING]
            elif type(value) in _TELLING:
                nodes.append(value)
    return nodes


_TELLING = frozenset(
    kind
    for kind in vars(ast).values()
    if isinstance(kind, type) and issubclass(kind, ast.AST) and kind._fields
) - {ast.Name, ast.alias}


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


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


def _origins_of_agent(tree: ast.Module) -> Iterator[str | None]:
    """For each binding of `Agent`: the module that it is imported from, or else `None`."""
    waiting: list[ast.AST] = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                if node.name == "Agent":
                    yield None
            case ast.Name(id="Agent", ctx=ast.Store()):
                yield None
            case ast.ImportFrom(module=module, names=names):
                for alias in names:
                    if (alias.asname or alias.name) == "Agent":
                        yield (module or "") if alias.name == "Agent" else None
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                waiting += node.orelse
            case _:
                waiting.extend(ast.iter_child_nodes(node))
