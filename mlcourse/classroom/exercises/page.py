"""Run an exercise for the site: what a notebook's kernel does with the cell and its last line."""

import io
import json
import linecache
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import numpy as np

from ...widgets.encoding import playable
from ..probing import Answer, Mistake, describe, require
from . import TITLE, outcome
from .loops import EndlessLoop, time_limit

FILE = "your code"
MOST_PRINTED = 2000  # characters
ONLY_NUMPY = "\nThe page has NumPy, but not the other libraries."


class _Printed(io.StringIO):
    """Keeps the start of what is printed, of which a loop can make any amount."""

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else text[:room] + "\n…")
        return len(text)


def answer(request: str) -> str:
    """Take {name, code, functions} as JSON, and return {verdict, printed, picture}."""
    task, picture = json.loads(request), None
    with redirect_stdout(_Printed()) as printed:
        try:
            functions = _define(task["code"], task["functions"])
            verdict, picture = outcome(task["name"], functions, partial(playable, TITLE))
        except (Mistake, EndlessLoop) as mistake:
            verdict = f"✗ {task['name']}: {mistake}"
    if "ModuleNotFoundError" in verdict:
        verdict += ONLY_NUMPY
    return json.dumps({"verdict": verdict, "printed": printed.getvalue(), "picture": picture})


def _define(code: str, names: list[str]) -> list[Answer]:
    """Run the code, and return the functions of these names."""
    linecache.cache[FILE] = (len(code), None, code.splitlines(keepends=True), FILE)
    try:
        program = compile(code, FILE, "exec")
    except SyntaxError as error:
        where = f"\n    line {error.lineno}: {error.text.strip()}" if error.text else ""
        raise Mistake(f"Python cannot read your code: {error.msg}.{where}") from None
    namespace: dict[str, Any] = {"__name__": "__main__", "np": np}
    try:
        with time_limit({FILE}):
            exec(program, namespace)
    except (Exception, SystemExit) as error:
        raise Mistake(describe(error)) from None
    for name in names:
        require(name in namespace, f"There is no function called {name}. Keep the name as it was.")
    return [namespace[name] for name in names]
