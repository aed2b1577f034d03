"""What each task may use, read from the line of its text that tells the students."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from mlgrader.publishing.assignment import Assignment, grade_id, is_test

STATEMENT = re.compile(r"^\W*May use:(.*)", re.MULTILINE)
HEADING = re.compile(r"^#+ ", re.MULTILINE)
NAME = re.compile(r"`([\w.]+)`")
ALIASES = {"np": "numpy", "pd": "pandas", "ml": "mlcourse"}
# None of these can do a task's work.
ALWAYS = {
    *sys.stdlib_module_names,
    *("IPython", "matplotlib", "seaborn", "tqdm", "mlcourse.classroom", "mlcourse.datasets"),
}


@dataclass(frozen=True)
class Allowed:
    """A task's libraries, less the `barred` parts of them. A name covers all that lies under it."""

    libraries: frozenset[str]
    barred: frozenset[str]

    def excess(self, calls: Iterable[str]) -> list[str]:
        """Those of an answer's calls that the task does not allow."""
        allowed = self.libraries | ALWAYS
        return [call for call in calls if _within(call, self.barred) or not _within(call, allowed)]


def read_allowed(assignment: Assignment) -> dict[str, Allowed]:
    """By test, the rule that stands between it and the heading above it, if there is one."""
    rules, rule = {}, None
    for cell in assignment.blank.cells:
        if cell.cell_type == "markdown":
            text = HEADING.split(cell.source)
            if statement := STATEMENT.search(text[-1]):
                libraries, _, barred = statement[1].partition(" not ")
                rule = Allowed(_names(libraries), _names(barred))
            elif len(text) > 1:
                rule = None
        elif rule and is_test(cell):
            rules[grade_id(cell)] = rule
    return rules


def _names(text: str) -> frozenset[str]:
    parts = (name.partition(".") for name in NAME.findall(text))
    return frozenset(ALIASES.get(top, top) + dot + rest for top, dot, rest in parts)


def _within(call: str, names: Iterable[str]) -> bool:
    return any(f"{call}.".startswith(f"{name}.") for name in names)
