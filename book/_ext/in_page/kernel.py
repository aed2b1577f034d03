"""Run a reader's code as a notebook's kernel runs a cell, but leave no trace for the next run."""

import ast
import linecache
import re
import sys
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from mlcourse.classroom.exercises.loops import time_limit
from mlcourse.classroom.probing import Mistake, describe, require

# What the checks and the usual answers rely on. The worker imports each only once.
LIBRARIES = {"builtins", "copy", "functools", "itertools", "json", "math", "numpy", "random"}
# What to type for the characters that come with text pasted from a formula or a document.
PLAIN = {
    "a space": "\u00a0\u2009\u202f",
    "-": "−–—‐",
    '"': "“”",
    "'": "‘’",
    "*": "×·⋅∗",
    "/": "÷∕",
    "**2": "²",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
}


class Kernel:
    """The `names` that the cells so far have defined, and the `files` that they go by."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {"__name__": "__main__", "np": np}
        self.files: set[str] = set()

    def run(self, code: str, file: str) -> None:
        """Run a cell, and print the value of its last line. Raise `Mistake` if it fails."""
        self.files.add(file)
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        try:
            body = [line for line in ast.parse(code, file).body if not _asks_for_verdict(line)]
            last = body[-1] if body else None
            if isinstance(last, ast.Expr) and not code.rstrip().endswith(";"):
                shown = ast.Call(ast.Name("__show__", ast.Load()), [last.value], [])
                last.value = ast.copy_location(shown, last)
            program = compile(ast.fix_missing_locations(ast.Module(body, [])), file, "exec")
        except SyntaxError as error:
            where = f"\n    line {error.lineno}: {error.text.strip()}" if error.text else ""
            raise Mistake(f"Python cannot read your code: {_cause(error)}{where}") from None
        self.names["__show__"] = _show
        with libraries_restored(), time_limit(self.files):
            try:
                exec(program, self.names)
            except (Exception, SystemExit) as error:
                failure = error
            else:
                return
        raise Mistake(describe(failure))


def _asks_for_verdict(statement: ast.stmt) -> bool:
    """Tell a notebook's `attempt("name", …)` or `check("name", …)`. In the page, Run does that."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("attempt" | "check"), [ast.Constant(str()), *_])):
            return True
    return False


def _show(value: object) -> None:
    if value is not None and value is not ...:
        print(repr(value))


def _cause(error: SyntaxError) -> str:
    """Return Python's message, unless it names a character by its code point."""
    point = re.search(r"U\+([0-9A-F]+)", error.msg)
    if not point:
        return f"{error.msg}."
    character = chr(int(point[1], 16))
    name = unicodedata.name(character, "control character").lower()
    shown = f" ({character})" if character.isprintable() else ""
    plain = [f"Type {typed} in its place." for typed, like in PLAIN.items() if character in like]
    advice = plain[0] if plain else "Type that part again."
    return f"character {error.offset} of this line is not Python's: {name}{shown}. {advice}"


@contextmanager
def libraries_restored() -> Iterator[None]:
    """Undo changes to the libraries' settings and names, and report a name that was replaced."""
    before = {
        name: (vars(module), vars(module).copy())
        for name, module in list(sys.modules.items())
        if module and name.partition(".")[0] in LIBRARIES
    }
    replaced = []
    try:
        with np.errstate(), np.printoptions(), warnings.catch_warnings():
            yield
    finally:
        for module, (names, old) in before.items():
            lost = {key: old[key] for key in old if key not in names or names[key] is not old[key]}
            names.update(lost)
            replaced += [f"{module}.{key}" for key in lost if key[0] != "_"]
    require(
        not replaced,
        f"Your code replaces {', '.join(replaced)}, which other code needs, so it has been put "
        "back. To call a function, write brackets after it, with no = sign.",
    )
