"""Python code without its comments, its layout, and the names that its author chose."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from battlepy.loading.hooks import HOOKS

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_IMPORTS = (ast.Import, ast.ImportFrom)
_UNSAID = ("annotation", "returns", "type_comment", "type_ignores", "kind", "ctx")


class Trimmer(ast.NodeTransformer):
    """Drops what plays no part: docstrings, `pass`, the agent's name, and a `__main__` block."""

    def visit(self, node: ast.AST) -> ast.AST | None:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                return None
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()]), orelse=[]):
                return None
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return self.visit(ast.Assign([target], value))
            case ast.Assign(targets=[ast.Name(id="Agent")], value=ast.Name() | ast.Attribute()):
                return None
            case ast.Assign(
                targets=[ast.Name(id="name") | ast.Attribute(attr="name")],
                value=ast.Constant(value=str()),
            ):
                return None
        node = self.generic_visit(node)
        match node:
            case ast.FunctionDef(name="initPlayer" | "__init__", body=[]):
                return None
            case ast.FunctionDef(
                name="initPlayer" | "__init__",
                body=[ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")))))],
            ):
                return None
        return node


def only_imports(tree: ast.Module) -> bool:
    """Whether a trimmed file does no more than import, and subclass with nothing added."""
    return all(
        isinstance(node, _IMPORTS) or (isinstance(node, ast.ClassDef) and not node.body)
        for node in tree.body
    )


def normal_form(trees: Sequence[ast.Module], modules: Iterable[str]) -> str:
    """Of an entry's trimmed files, the main one first. `modules` are their own names."""
    own = {name for tree in trees for name in _chosen_names(tree)} - {*HOOKS, "__init__"}
    parameters = {n.arg for tree in trees for n in ast.walk(tree) if isinstance(n, ast.arg)}
    writer = _Writer(own | set(modules), parameters)
    return "\n".join(map(writer.write, [trees[0], *sorted(trees[1:], key=_shape)]))


def _chosen_names(tree: ast.AST) -> Iterator[str]:
    """All but a function's variables."""
    yield from _variables(tree)
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.Attribute(_, name, ast.Store()) | ast.alias(asname=str(name)):
                yield name
            case ast.Global(names):
                yield from names


def _shape(node: ast.AST) -> tuple[str, ...]:
    """An order for definitions that does not depend on their names."""
    name = getattr(node, "name", "")
    return (name if name in HOOKS else "", *(type(part).__name__ for part in ast.walk(node)))


class _Writer:
    """Numbers the `own` names as they come: a function's variables apart from all the others."""

    def __init__(self, own: set[str], parameters: set[str]) -> None:
        self._own, self._parameters = own, parameters
        self._numbers: dict[tuple[int, str], int] = {}
        self._scopes: list[tuple[int, set[str]]] = []

    def write(self, node: object) -> str:
        if isinstance(node, list):
            return f"[{','.join(map(self.write, node))}]"
        if not isinstance(node, ast.AST):
            return repr(node)
        if is_scope := isinstance(node, _FUNCTIONS + _COMPREHENSIONS):
            self._scopes.append((id(node), _variables(node)))
        fields = [self._field(node, *pair) for pair in ast.iter_fields(node)]
        if is_scope:
            self._scopes.pop()
        return f"{type(node).__name__}({','.join(fields)})"

    def _field(self, node: ast.AST, field: str, value: object) -> str:
        if field in _UNSAID:
            return ""
        if isinstance(node, ast.Module | ast.ClassDef) and field == "body":
            return self._body(node.body)
        if isinstance(node, ast.Global | ast.Nonlocal):
            return ",".join(map(self._variable, node.names))
        if not isinstance(value, str) or isinstance(node, ast.Constant):
            return self.write(value)
        if isinstance(node, ast.keyword):
            return "" if value in self._parameters else value
        if isinstance(node, ast.Name | ast.arg | ast.ExceptHandler):
            return self._variable(value)
        return ".".join(self._number(0, part) for part in value.split("."))

    def _body(self, body: list[ast.stmt]) -> str:
        """Definitions and imports may stand in any order. Which of them are there still counts."""
        definitions = sorted((node for node in body if isinstance(node, _DEFINITIONS)), key=_shape)
        rest = [node for node in body if not isinstance(node, _DEFINITIONS + _IMPORTS)]
        imports = (node for node in body if isinstance(node, _IMPORTS))
        return self.write([*definitions, *rest]) + "".join(sorted(map(self.write, imports)))

    def _variable(self, name: str) -> str:
        scopes = (scope for scope, variables in reversed(self._scopes) if name in variables)
        return self._number(next(scopes, 0), name)

    def _number(self, scope: int, name: str) -> str:
        if not scope and name not in self._own:
            return name.replace("battlePy", "battlepy")
        return f"#{self._numbers.setdefault((scope, name), len(self._numbers))}"


def _variables(scope: ast.AST) -> set[str]:
    """Those that a file, a function or a comprehension binds itself."""
    bound, outer = set[str](), set[str]()
    waiting = list(ast.iter_child_nodes(scope))
    for node in waiting:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(name=str(name)):
                bound.add(name)
            case ast.Global(names) | ast.Nonlocal(names):
                outer.update(names)
        if not isinstance(node, _FUNCTIONS + _COMPREHENSIONS):
            waiting += ast.iter_child_nodes(node)
    return bound - outer
