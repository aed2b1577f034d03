"""Split a cell into its statements, so that one can fail and leave the others to run."""

import ast
import asyncio
import inspect
import re
from collections.abc import Sequence
from types import CodeType
from typing import Any

from mlgrader.runner.imports import OptionalImports
from mlgrader.runner.shell import Shell, outputs

# These magics would run a cell as one piece. They change only what is printed, so they are dropped.
WRAPPERS = re.compile(r"\A(\s*%%(time|capture)\b.*)+")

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
            return OptionalImports().visit(ast.parse("\n".join(lines), file)).body
        except SyntaxError as error:
            outputs.report(error)
            if not _blank_out(lines, min(error.lineno or 1, len(lines)) - 1):
                raise


def _blank_out(lines: list[str], at: int) -> bool:
    """Empty the unindented line at or above a place, and what is indented below it."""
    starts = [i for i, line in enumerate(lines) if re.match(r"[^\s#]", line)]
    first = max((i for i in starts if i <= at), default=0)
    end = min((i for i in starts if i > at), default=len(lines))
    found = any(lines[first:end])
    lines[first:end] = [""] * (end - first)
    return found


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
