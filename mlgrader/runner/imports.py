"""Let a notebook run without a library that its student has and this machine lacks."""

import ast
import copy
import sys
from types import FunctionType
from typing import Any

from mlgrader.runner.shell import Stream, outputs

STAND_IN = "__stand_in__"  # the name under which a student's code finds `stand_in`


class NotInstalled:
    """Stands for a missing library, or any part of one. Calling it does nothing, and says so.

    So ``sns.set_theme()`` and ``@njit`` do no harm, but no number can be had from it.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> "NotInstalled":
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return self

    def __call__(self, *args: object, **kwargs: object) -> object:
        outputs.failed = True  # so that a marker also sees the figure that the student saved
        if isinstance(sys.stdout, Stream) and repr(self) not in sys.stdout.getvalue():
            print(f"{self!r} A call to it was passed over.")
        return args[0] if len(args) == 1 and isinstance(args[0], FunctionType) else self

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"NotInstalled: {self._name}."


def stand_in(name: str, is_handled: bool) -> object:
    """Note the import that has just failed, and return what its name held before, if anything."""
    error: Any = sys.exception()
    (outputs.note_cause if is_handled else outputs.report)(error)
    return sys._getframe(1).f_globals.get(name, NotInstalled(error.name or name))


class OptionalImports(ast.NodeTransformer):
    """Import each name apart, and give it a stand-in if that fails."""

    def visit_Try(self, node: ast.Try) -> ast.Try:
        """A failed import still reaches the student's handler, after the others have been tried."""
        body, node.body = node.body, []
        self.generic_visit(node)
        imports = [line for line in body if isinstance(line, ast.Import | ast.ImportFrom)]
        rest = [guarded for line in imports for guarded in _optional(line, is_handled=True)]
        node.body = [_catching(body, [*rest, ast.Raise()])]
        return ast.fix_missing_locations(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        if getattr(node, "module", "") == "__future__":
            return [node]
        return _optional(node, is_handled=False)

    visit_ImportFrom = visit_Import


def _optional(node: ast.Import | ast.ImportFrom, *, is_handled: bool) -> list[ast.stmt]:
    guarded = []
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        name = alias.asname or alias.name.partition(".")[0]
        arguments: list[ast.expr] = [ast.Constant(name), ast.Constant(is_handled)]
        call = ast.Call(ast.Name(STAND_IN, ast.Load()), arguments, [])
        handler = ast.Expr(call) if name == "*" else ast.Assign([ast.Name(name, ast.Store())], call)
        guarded.append(_catching([single], [handler]))
    return guarded


def _catching(body: list[ast.stmt], handler: list[ast.stmt]) -> ast.stmt:
    """``try: body``, and ``except ImportError: handler``."""
    clause = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, handler)
    return ast.fix_missing_locations(ast.copy_location(ast.Try(body, [clause], [], []), body[0]))
