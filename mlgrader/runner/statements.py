"""Split a cell into its statements, so that one can fail and leave the others to run."""

import ast
import asyncio
import contextlib
import copy
import inspect
import re
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any

from mlgrader.runner.shell import Shell, outputs

# These run the rest of the cell as one piece, and change only what is printed.
WRAPPERS = re.compile(r"\A(\s*%%(time|capture)\b.*)+")
IMPORTING = "__importing__"  # the name under which a student's code finds `importing`

Statement = ast.stmt | ast.Module  # or a whole cell, which stands or falls as one


def split(cell: str, shell: Shell, *, literal: bool) -> tuple[Sequence[Statement], str]:
    """A cell's statements, and a file name for tracebacks.

    A `literal` cell is left in one piece, so that it stops where it would in Jupyter.
    """
    source = shell.transform_cell(WRAPPERS.sub("", cell))
    file = shell.compile.cache(source)
    return [ast.parse(source, "<cell>")] if literal else readable(source, "<cell>"), file


def readable(source: str, file: str) -> list[ast.stmt]:
    """The statements that this Python can read, with their imports made optional."""
    lines = source.split("\n")
    while True:
        try:
            return _OptionalImports().visit(ast.parse("\n".join(lines), file)).body
        except SyntaxError as error:
            outputs.report(error)
            if not _blank_out(lines, min(error.lineno or 1, len(lines)) - 1):
                raise


@contextlib.contextmanager
def importing(handled: bool) -> Iterator[None]:
    """Note a failed import and carry on. It is no error if the student's `try` has `handled` it."""
    try:
        yield
    except ImportError as error:
        (outputs.note_cause if handled else outputs.report)(error)


def _blank_out(lines: list[str], at: int) -> bool:
    """Empty the unindented line at or above a place, and what is indented below it."""
    starts = [i for i, line in enumerate(lines) if re.match(r"[^\s#]", line)]
    first = max((i for i in starts if i <= at), default=0)
    end = min((i for i in starts if i > at), default=len(lines))
    found = any(lines[first:end])
    lines[first:end] = [""] * (end - first)
    return found


class _OptionalImports(ast.NodeTransformer):
    """Guard each imported name apart: a library that is missing here costs only its uses."""

    def visit_Try(self, node: ast.Try) -> ast.Try:
        """A failed import still reaches the student's handler, after the others have been tried."""
        body, node.body = node.body, []
        self.generic_visit(node)
        imports = [line for line in body if isinstance(line, ast.Import | ast.ImportFrom)]
        rest = [guarded for line in imports for guarded in self.visit_Import(line, True)]
        handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [*rest, ast.Raise()])
        node.body = [ast.copy_location(ast.Try(body, [handler], [], []), node)]
        return ast.fix_missing_locations(node)

    def visit_Import(
        self, node: ast.Import | ast.ImportFrom, handled: bool = False
    ) -> list[ast.stmt]:
        if getattr(node, "module", "") == "__future__":
            return [node]
        guarded: list[ast.stmt] = []
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            call = ast.Call(ast.Name(IMPORTING, ast.Load()), [ast.Constant(handled)], [])
            block = ast.copy_location(ast.With([ast.withitem(call)], [single]), node)
            guarded.append(ast.fix_missing_locations(block))
        return guarded

    visit_ImportFrom = visit_Import


def compiled(statement: Statement, file: str, shell: Shell, *, shown: bool) -> CodeType:
    """Compile it as IPython does. If it is `shown` and has a value, that will be displayed."""
    tree: Any = statement
    if isinstance(statement, ast.stmt):
        is_value = shown and isinstance(statement, ast.Expr)
        tree = ast.Interactive([statement]) if is_value else ast.Module([statement], [])
    with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
        return shell.compile(tree, file, "exec" if isinstance(tree, ast.Module) else "single")


def execute(code: CodeType, scope: dict[str, Any]) -> None:
    if inspect.iscoroutine(pending := eval(code, scope)):
        asyncio.run(pending)
