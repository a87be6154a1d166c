"""Spotting a hook that was pasted where the engine cannot find it."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from battlepy.loading.hooks import HOOKS

_MOST_BYTES = 200_000
_WRITTEN = re.compile(rf"def +({'|'.join(HOOKS)})\b".encode())


def stray_hooks(path: str, agent_class: type) -> list[str]:
    """A hint for each hook in this file that is outside its class, or is written again below."""
    with suppress(OSError, SyntaxError, ValueError, RecursionError):
        if Path(path).stat().st_size > _MOST_BYTES:
            return []
        code = Path(path).read_bytes()
        names = [name.decode() for name in _WRITTEN.findall(code)]
        # Nearly every file ends here, which saves parsing it in every match.
        if all(names.count(name) == 1 and name in vars(agent_class) for name in names):
            return []
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        return [*_outside_a_class(tree), *_replaced(tree)]
    return []


def _hooks_in(body: list[ast.stmt]) -> list[ast.FunctionDef]:
    functions = (node for node in body if isinstance(node, ast.FunctionDef))
    return [node for node in functions if node.name in HOOKS and not node.decorator_list]


def _outside_a_class(tree: ast.Module) -> Iterator[str]:
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for parent in ast.walk(tree):
        if isinstance(parent, ast.Module | ast.FunctionDef):
            place = "outside the class" if parent is tree else "inside another function"
            for hook in _hooks_in(parent.body):
                if hook.name not in used and [a.arg for a in hook.args.args[:1]] == ["self"]:
                    yield (
                        f"`{hook.name}` on line {hook.lineno} is never called, because it is "
                        f"{place}. Put it among the class's methods, indented as they are."
                    )


def _replaced(tree: ast.Module) -> Iterator[str]:
    for parent in ast.walk(tree):
        if isinstance(parent, ast.ClassDef):
            hooks = _hooks_in(parent.body)
            last = {hook.name: hook.lineno for hook in hooks}
            for hook in hooks:
                if hook.lineno != last[hook.name]:
                    yield (
                        f"`{hook.name}` on line {hook.lineno} is never called, because the one on "
                        f"line {last[hook.name]} replaces it. Delete one of them."
                    )
