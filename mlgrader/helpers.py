"""Tell the helpers in a student's added cells from the scratch work round them."""

import ast
import builtins
import re
import symtable
import threading
import warnings
from dataclasses import dataclass
from functools import lru_cache

IMPORTS = ast.Import, ast.ImportFrom
DEFINITIONS = ast.FunctionDef, ast.ClassDef
SHOWING = {"print", "display", "check", "help"}
PARSING = threading.Lock()  # Python 3.11 can lose count when two threads parse at once
warnings.filterwarnings("ignore", module="<student>")  # their invalid escapes are not our news


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement, with the global names that it reads, binds and changes in place.

    `lends` holds the names in a call that is made for its effect, and so might change them.
    """

    code: str
    reads: frozenset[str]
    binds: frozenset[str]
    changes: frozenset[str]
    lends: frozenset[str]
    is_import: bool
    is_definition: bool


def statements(source: str) -> list[Statement]:
    """A cell's statements, without its magics. A cell that does not parse has none."""
    return [Statement(*fields) for fields in _analyse(source)]


def bound_names(source: str) -> set[str]:
    return {name for statement in statements(source) for name in statement.binds}


def read_names(source: str) -> set[str]:
    return {name for statement in statements(source) for name in statement.reads}


def find_helpers(added: list[Statement], wanted: set[str], owned: set[str]) -> set[Statement]:
    """The imports, and the statements that the `wanted` names depend on.

    A statement that rebinds or changes an `owned` name (the assignment's data, or an answer)
    is scratch work, whatever else it does.
    """
    helpers = {statement for statement in added if statement.is_import}
    modules = {name for statement in helpers for name in statement.binds}
    makers: dict[str, list[Statement]] = {}
    for statement in added:
        written = statement.binds | statement.changes
        if written.isdisjoint(owned):
            for name in written - modules:
                makers.setdefault(name, []).append(statement)
    names = list(wanted)
    while names:
        for statement in makers.pop(names.pop(), []):
            if statement not in helpers:
                helpers.add(statement)
                names += statement.reads
    return helpers


def may_matter(added: list[Statement], helpers: set[Statement], wanted: set[str]) -> bool:
    """Whether a statement that is not a helper could affect a name that is in use."""
    used = wanted.union(*(s.reads | s.binds for s in helpers))
    return any(used & (s.binds | s.changes | s.lends) for s in added if s not in helpers)


@lru_cache(maxsize=512)
def _analyse(source: str) -> list[tuple]:
    source = re.sub(r"(?m)^([ \t]*)%time +", r"\1", source)
    source = re.sub(r"(?m)^([ \t]*)(%%?[a-z]|![a-z]|[\w.]+\?+$).*", r"\1pass", source)
    try:
        with PARSING:
            return [_describe(node) for node in ast.parse(source, "<student>").body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _describe(node: ast.stmt) -> tuple:
    code = ast.unparse(node)
    table = symtable.symtable(code, "<student>", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    inner = [symbol for scope in table.get_children() for symbol in _globals(scope)]
    changes = {symbol.get_name() for symbol in inner if symbol.is_assigned()}
    reads = {symbol.get_name() for symbol in _globals(table) if symbol.is_referenced()}
    lends: set[str] = set()
    for part in [] if isinstance(node, DEFINITIONS) else ast.walk(node):
        match part:
            case ast.For(target=counter):
                binds -= _names(counter)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                changes.add(_root(part))
            case ast.Expr(ast.Call(function)) if _root(function) not in SHOWING:
                lends |= _names(part) - set(dir(builtins))
                if isinstance(function, ast.Attribute):  # such as rows.append(row)
                    changes.add(_root(function))
    names = map(frozenset, (reads, binds, changes, lends))
    return code, *names, isinstance(node, IMPORTS), isinstance(node, DEFINITIONS)


def _globals(table: symtable.SymbolTable) -> list[symtable.Symbol]:
    own = [symbol for symbol in table.get_symbols() if symbol.is_global()]
    return own + [symbol for scope in table.get_children() for symbol in _globals(scope)]


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _root(node: ast.expr) -> str:
    """The ``X`` of ``X.loc[0]``."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
