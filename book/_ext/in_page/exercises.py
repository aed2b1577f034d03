"""Answer a press of Run, in a chapter's exercise or an assignment's task."""

import io
import json
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from mlcourse.classroom.exercises import TITLE, explained, outcome
from mlcourse.classroom.exercises.loops import EndlessLoop, time_limit
from mlcourse.classroom.probing import Mistake, require
from mlcourse.classroom.verdicts import CHECKS, judge
from mlcourse.widgets.encoding import playable

from .kernel import Kernel, libraries_restored

FILE = "your code"
MOST_PRINTED = 2000  # characters
ABSENT = ("ml", "pd", "plt")  # libraries that a notebook imports in its first cell
ONLY_NUMPY = "\nThe page has NumPy, as np, but not the other libraries or the notebook's data."


class _Printed(io.StringIO):
    """Keeps the start of what is printed, of which a loop can make any amount."""

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else text[:room] + "\n…")
        return len(text)


def answer(request: str) -> str:
    """Take a task as JSON, and return {verdict, printed, picture}.

    An exercise is {name, code, functions}. An assignment's task is {code, checks, earlier}, where
    `checks` pairs each check with the name that it tries, and `earlier` each title with its code.
    """
    task, picture = json.loads(request), None
    with redirect_stdout(_Printed()) as printed:
        try:
            with libraries_restored():
                verdict, picture = _task(task) if "checks" in task else _exercise(task)
        except (Mistake, EndlessLoop) as mistake:
            verdict = f"✗ {explained(str(mistake))}"
    if "ModuleNotFoundError" in verdict or any(f"name '{n}' is" in verdict for n in ABSENT):
        verdict += ONLY_NUMPY
    return json.dumps({"verdict": verdict, "printed": printed.getvalue(), "picture": picture})


def _exercise(task: dict[str, Any]) -> tuple[str, Any]:
    kernel = Kernel()
    kernel.run(task["code"], FILE)
    functions = [_defined(kernel, name, "function") for name in task["functions"]]
    return outcome(task["name"], functions, partial(playable, TITLE))


def _task(task: dict[str, Any]) -> tuple[str, None]:
    kernel, broken, lines = Kernel(), [], []
    for number, (title, code) in enumerate(task["earlier"]):
        try:
            with redirect_stdout(_Printed()):
                kernel.run(code, f"answer {number}")
        except (Mistake, EndlessLoop):  # as in a notebook, the later cells may not need it
            broken.append(f"Your answer to {title} does not run, so its names may be missing.")
    kernel.run(task["code"], FILE)
    for check, name in task["checks"]:
        with time_limit(kernel.files):
            sign, sentence = judge(CHECKS[check], _defined(kernel, name, "answer"))
        lines.append(f"{'✓' if sign == '✓' else '✗'} {check}: {explained(sentence)}")
    passed = sum(line.startswith("✓") for line in lines)
    if len(lines) > 1:
        lines.insert(0, f"{'✓' if passed == len(lines) else '✗'} {passed} of {len(lines)} passed.")
    return "\n".join(lines + broken), None


def _defined(kernel: Kernel, name: str, kind: str) -> Any:
    require(name in kernel.names, f"There is no {kind} called {name}. Keep the name as it was.")
    return kernel.names[name]
