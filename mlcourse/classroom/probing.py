"""Call a student's function safely, and compare what it returns with what is expected."""

import copy
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Answer = Callable[..., Any]


class NotAttempted(Exception):
    """There is no answer yet."""


class Mistake(Exception):
    """The answer is wrong, and the message says how."""


def require(condition: object, message: str) -> None:
    """Report a mistake unless the condition holds.

    Examples
    --------
    >>> from mlcourse.classroom import require
    >>> require(sum([0.25, 0.75]) == 1, "The probabilities must add up to 1.")
    """
    if not condition:
        raise Mistake(message)


def call(function: Answer, *arguments: object) -> Any:
    """Call a function on copies of the arguments, which it must leave as they were.

    An error in it is reported as a mistake, and a result of None as not attempted.

    Examples
    --------
    >>> from mlcourse.classroom import call
    >>> call(max, 2, 5)
    5
    """
    require(callable(function), "A function is needed here: give its name, without brackets.")
    copies = copy.deepcopy(arguments)
    try:
        result = function(*copies)
    except Mistake:  # from a function that the check itself passed in
        raise
    except (Exception, SystemExit) as error:
        raise Mistake(describe(error)) from error
    if result is None or result is ...:
        raise NotAttempted(" (the function returns nothing)")
    require(
        all(map(unchanged, arguments, copies)),
        "Your function changes one of its arguments, and so the caller's data. "
        "Work on a copy, and write a = a - b in place of a -= b.",
    )
    return result


def describe(error: BaseException) -> str:
    """Say what was raised, and at which line of the student's own file or cell."""
    _, *calls = traceback.walk_tb(error.__traceback__)
    frames = traceback.StackSummary.extract(
        call for call in calls if "mlcourse." not in call[0].f_globals.get("__name__", "")
    )
    own = [frame for frame in frames if frame.filename == frames[0].filename and frame.line]
    where = f"\n    line {own[-1].lineno}: {own[-1].line}" if own else ""
    return f"Your code raised {type(error).__name__}: {error}{where}"


def unchanged(before: Any, after: Any) -> bool:
    """Tell whether an array or a table is as it was. Anything else counts as unchanged."""
    if isinstance(before, np.ndarray):
        return np.array_equal(before, after, equal_nan=True)
    return before.equals(after) if hasattr(before, "equals") else True


def pair(result: Any, names: str) -> tuple[Any, Any]:
    """Unpack the two things that a function should return."""
    try:
        first, second = result
    except (TypeError, ValueError):
        raise Mistake(f"Return two things: {names}.") from None
    if first is None and second is None:
        raise NotAttempted
    return first, second


def numbers(value: Any, shape: tuple[int, ...] | None, what: str) -> np.ndarray:
    """Turn a number, list, array or pandas object into a finite array of the given shape."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Mistake(f"I cannot read {what} as numbers: I got {value!r:.60}.") from None
    if shape is not None and array.shape != shape:
        wanted = f"an array of shape {shape}" if shape else "a single number"
        hint = " Is it transposed?" if array.shape == shape[::-1] else ""
        raise Mistake(f"Wrong shape for {what}: expected {wanted}, got shape {array.shape}.{hint}")
    require(
        np.isfinite(array).all(),
        f"There is a nan or an inf in {what}. Look for a division by zero, the logarithm of "
        "zero, or a nan carried over from the input.",
    )
    return array


def close(a: ArrayLike, b: ArrayLike, atol: float = 1e-6) -> bool:
    """Tell whether two arrays agree to the precision at which expected values are stored."""
    return np.allclose(a, b, rtol=1e-5, atol=atol)


def expect(
    value: Any,
    expected: Any,
    what: str,
    slips: Mapping[str, Any] | None = None,
    atol: float = 1e-6,
) -> None:
    """Require the expected value. ``slips`` maps a diagnosis to the value that it would give.

    Examples
    --------
    >>> from mlcourse.classroom import expect
    >>> expect([-1, 1], [-1.0, 1.0], "the centred values", {"You added the mean.": [3, 5]})
    """
    expected = np.asarray(expected, dtype=float)
    got = numbers(value, expected.shape, what)
    if close(got, expected, atol):
        return
    for diagnosis, symptom in {**(slips or {}), f"A sign is lost in {what}.": -expected}.items():
        require(not close(got, symptom, atol), diagnosis)
    raise Mistake(
        f"On the check's small case, {what} should be\n{expected.round(6)}\n"
        f"but you have\n{got.round(6)}"
    )
