"""Name what an answer takes from libraries, whatever the student imported it as."""

import ast
import contextlib
import inspect
import sys
import textwrap
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType

from mlgrader.runner.imports import NotInstalled
from mlgrader.runner.modules import OwnFiles
from mlgrader.runner.variables import Origin, Scope, reads


def library_names(origins: Iterable[Origin], scope: Scope, own: OwnFiles) -> list[str]:
    """Such as ``numpy.linalg.eigh``, from these statements and the student's files behind them."""
    waiting = [(origin.statement, _only(scope, origin.names)) for origin in origins]
    found, followed = set[str](), set[FunctionType]()
    while waiting:
        for name, value in _mentions(*waiting.pop()):
            functions = [f for f in _functions(value) if f.__code__.co_filename in own]
            for function in set(functions) - followed:
                followed.add(function)
                with contextlib.suppress(OSError, SyntaxError):  # a lambda may be part of a line
                    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
                    waiting.append((tree, _only(function.__globals__, reads(function.__code__))))
            if not isinstance(value, NotInstalled):
                found.add(name)
    theirs = own.names() | {"", "__main__"}
    return sorted({_public(name) for name in found if name.partition(".")[0] not in theirs})


def _public(name: str) -> str:
    """Libraries define in private modules what they offer from public ones."""
    top, *parts = name.split(".")
    return ".".join([top, *(part for part in parts if not part.startswith("_"))])


def _only(scope: Scope, names: set[str]) -> Scope:
    """Leave out the names that some code never looks up, such as those of its own arguments."""
    return {name: scope[name] for name in names & scope.keys()}


def _functions(value: object) -> list[FunctionType]:
    """A function itself, or the methods of a class."""
    members = vars(value).values() if isinstance(value, type) else [value]
    return [member for member in members if isinstance(member, FunctionType)]


def _mentions(tree: ast.AST, scope: Scope) -> Iterator[tuple[str, object]]:
    """The full name and the value of each ``a.b.c`` that begins with a module or its member."""
    imported = imports(tree)
    inner = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in (node for node in ast.walk(tree) if node not in inner):
        path: list[str] = []
        while isinstance(node, ast.Attribute):
            path.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name) and node.id in imported:
            path = [*imported[node.id].split("."), *path]
            yield _follow(sys.modules.get(path[0]), path[1:])
        elif isinstance(node, ast.Name) and node.id in scope:
            yield _follow(scope[node.id], path)


def imports(tree: ast.AST) -> dict[str, str]:
    """The full name behind each name that the code imports for itself, as a function may."""
    names: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names |= {one.asname or one.name: f"{node.module}.{one.name}" for one in node.names}
        elif isinstance(node, ast.Import):
            for one in node.names:
                top = one.name.partition(".")[0]
                names[one.asname or top] = one.name if one.asname else top
    return names


def _follow(value: object, path: list[str]) -> tuple[str, object]:
    """Go down through modules to a member. The name is "" for mere data, such as an array."""
    name = ""
    while isinstance(value, ModuleType) and path:
        name, value, path = f"{value.__name__}.{path[0]}", vars(value).get(path[0]), path[1:]
    if callable(value) and (not name or not name.startswith(_home(value).partition(".")[0])):
        name = f"{_home(value)}.{getattr(value, '__name__', type(value).__name__)}"
    return name, value


def _home(value: object) -> str:
    return str(getattr(value, "__module__", None) or type(value).__module__)
