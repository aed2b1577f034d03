"""Keep the checks by name, run them, and say what came of it."""

import warnings
from collections.abc import Callable
from typing import Any

from .probing import Mistake, NotAttempted

Check = Callable[[Any], None]
CHECKS: dict[str, Check] = {}
_passing: set[str] = set()


def self_check(name: str) -> Callable[[Check], Check]:
    """Make a function the check that ``check(name, answer)`` runs.

    The function takes the answer, and tries it with `call`, `expect` and `require`. Students can
    read it, so it should hold expected values and never a solution.

    Examples
    --------
    >>> from mlcourse.classroom import call, check, expect, self_check
    >>> @self_check("example.variance")
    ... def _(answer):
    ...     slips = {"You divided by n. Divide by n − 1.": 1}
    ...     expect(call(answer, [1, 3]), 2, "the variance", slips)
    >>> check("example.variance", lambda x: (x[0] - x[1]) ** 2 / 4)
    ✗ example.variance: You divided by n. Divide by n − 1.
    """

    def keep(function: Check) -> Check:
        CHECKS[name] = function
        return function

    return keep


def judge(test: Callable[..., None], *answers: object) -> tuple[str, str]:
    """Run a check, and return a sign and a sentence. The sign is ✓, ✗, or ○ for no answer."""
    try:
        if any(answer is None or answer is ... for answer in answers):
            raise NotAttempted
        with warnings.catch_warnings(action="ignore"):
            test(*answers)
    except NotAttempted as reason:
        return "○", f"not attempted{reason}."
    except Mistake as mistake:
        return "✗", str(mistake)
    except Exception as error:  # a result so odd that the check itself trips over it
        return "✗", f"I cannot make sense of this result ({error}). Compare it with the task."
    return "✓", "passed."


def check(name: str, answer: object) -> None:
    """Try an answer to an assignment's task, and print the verdict.

    An error in the answer is reported, not raised, so the rest of the notebook still runs.

    Parameters
    ----------
    name
        The assignment and the task, such as ``"logistic.loss"``.
    answer
        The function, or the value, that the task asks for.

    Examples
    --------
    >>> from mlcourse.classroom import check
    >>> check("pca.eigenvalues", None)
    ○ pca.eigenvalues: not attempted.
    >>> check("pca.eigenvalues", [1, 2, 3])
    ✗ pca.eigenvalues: Your eigenvalues add up to 6, but they must add up to the trace, 18.
    """
    if name not in CHECKS:
        print(f"There is no check called {name!r}. The checks are: {', '.join(CHECKS)}.")
        return
    _passing.discard(name)
    sign, sentence = judge(CHECKS[name], answer)
    if sign == "✓":
        _passing.add(name)
    print(f"{sign} {name}: {sentence}")


def passed(*names: str) -> bool:
    """Tell whether these checks passed when last run, and if not, say what is missing.

    It guards a cell that analyses data with the student's functions.

    Examples
    --------
    >>> from mlcourse.classroom import check, passed
    >>> check("logistic.loss", None)
    ○ logistic.loss: not attempted.
    >>> passed("logistic.loss")
    This cell is waiting for a check to pass: logistic.loss.
    False
    """
    waiting = [name for name in names if name not in _passing]
    if waiting:
        others = f", and {len(waiting) - 1} more" if waiting[1:] else ""
        print(f"This cell is waiting for a check to pass: {waiting[0]}{others}.")
    return not waiting
