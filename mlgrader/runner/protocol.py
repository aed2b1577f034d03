"""The terms that the runner and the grader share."""

from dataclasses import dataclass
from typing import Any

Message = dict[str, Any]
Time = tuple[float, float]  # seconds of the processor, and by the clock
PASSED, FAILED, TIMED_OUT, CRASHED = OUTCOMES = "passed", "failed", "timed out", "crashed"


@dataclass(frozen=True)
class Test:
    """What the runner may know of a test from the start: nothing that is hidden."""

    __test__ = False  # or pytest would collect it

    name: str
    visible: str = ""
    check: str = ""  # "pca.deflate", if the visible part is ``check("pca.deflate", deflate)``
    subject: str = ""  # and then "deflate", the variable that is checked
    imports: str = ""  # the import statements of the assignment's cells above the test
    asked: tuple[str, ...] = ()  # the answers that it looks at
    defined: tuple[str, ...] = ()  # the names that the assignment itself defines
