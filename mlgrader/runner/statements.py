"""Split a cell into its statements, so that one can fail and leave the others to run."""

import ast
import asyncio
import copy
import inspect
import re
from collections.abc import Sequence
from types import CodeType
from typing import Any

from mlgrader.runner.shell import Shell, outputs

# These run the rest of the cell as one piece, and change only what is printed.
WRAPPERS = re.compile(r"\A(\s*%%(time|capture)\b.*)+")
IMPORTING = "__importing__"

Statement = ast.stmt | ast.Module  # or a whole cell, which stands or falls as one


def split(cell: str, shell: Shell, *, literal: bool) -> tuple[Sequence[Statement], str, bool]:
    """A student's statements, a file name for tracebacks, and whether all could be read.

    A `literal` cell is left in one piece, so that it stops where it would in Jupyter.
    """
    source = shell.transform_cell(WRAPPERS.sub("", cell))
    if literal:
        return [ast.parse(source, "<cell>")], shell.compile.cache(source), True
    lines = source.split("\n")
    while True:
        try:
            tree = ast.parse("\n".join(lines), "<cell>")
        except SyntaxError as error:
            outputs.report(error)
            if not _blank_out(lines, min(error.lineno or 1, len(lines)) - 1):
                raise
        else:
            whole = "\n".join(lines) == source
            return _OptionalImports().visit(tree).body, shell.compile.cache(source), whole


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
        return node  # the student has their own plan for a failure

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        if getattr(node, "module", "") == "__future__":
            return node
        guarded = []
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            guard = ast.withitem(ast.Call(ast.Name(IMPORTING, ast.Load()), [], []))
            block = ast.copy_location(ast.With([guard], [single]), node)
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
