"""The chapters' "Write it yourself" exercises, which run alike in Jupyter and on the site.

Each Part's file maps its checks to their pictures in ``EXERCISES``. Both take the reader's
functions, and a check's name is its exercise's.
"""

import inspect
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ...widgets.scene import Scene
from ...widgets.scenes.yours import Picture
from ..probing import Answer
from ..verdicts import judge
from . import clustering, logistic, pca
from .calls import Calls
from .loops import EndlessLoop, time_limit

TITLE = "What your code does"
# Part of an error's message that tells a beginner nothing, and what it usually means.
RIDDLES = {
    "bitwise_xor": "In Python a power is written **, not ^.",
    "for ^: ": "In Python a power is written **, not ^.",
    "converted to Python scalars": "math's functions take one number. For arrays use NumPy's.",
    "'ellipsis'": "Some dots, ..., are still to be replaced.",
}
EXERCISES: dict[str, tuple[Callable[..., None], Callable[..., Picture] | None]] = {
    check.__name__: (check, picture)
    for part in (logistic, pca, clustering)
    for check, picture in part.EXERCISES.items()
}


def attempt(name: str, *functions: Answer) -> None:
    """Try your answer to a chapter's exercise: print the verdict, and show what the code does.

    An error in the answer is reported, not raised, and an endless loop is stopped.

    Examples
    --------
    >>> from mlcourse.classroom import attempt
    >>> attempt("sigmoid", lambda z: ...)
    ✗ sigmoid: not attempted (the function returns nothing).
    """
    from IPython.display import display

    from ...widgets.stepper import Stepper

    text, stepper = outcome(name, functions, lambda scene: Stepper(TITLE, lambda: scene))
    print(text)
    if stepper:
        display(stepper)


def explained(message: str) -> str:
    """Add what an error's message usually means, if it is one that puzzles beginners."""
    return message + "".join(f"\n{advice}" for part, advice in RIDDLES.items() if part in message)


def outcome(
    name: str, functions: Sequence[Answer], draw: Callable[[Scene], Any]
) -> tuple[str, Any]:
    """Return the verdict, which begins with ✓ or ✗, and the picture as drawn, or else None."""
    if name not in EXERCISES:
        return f"✗ There is no exercise called {name!r}. There are: {', '.join(EXERCISES)}.", None
    check, picture = EXERCISES[name]
    files = {inspect.getfile(function) for function in functions if inspect.isfunction(function)}
    calls = Calls()
    try:
        with time_limit(files):
            sign, sentence = judge(check, *map(calls.watched, functions))
    except EndlessLoop as loop:
        return f"✗ {name}: {loop}", None
    sentence = explained(sentence) + {"✓": calls.warning, "✗": calls.latest, "○": ""}[sign]
    drawn = None
    if picture and sign != "○":  # of a wrong answer too, unless it is too wrong to draw
        quietly = warnings.catch_warnings(action="ignore")
        with suppress(Exception, EndlessLoop), quietly, time_limit(files):
            scene, looks_right = picture(*map(calls.watched, functions))
            if looks_right == (sign == "✓"):  # a mistake need not show on the picture's table
                drawn = draw(scene)
    return f"{'✓' if sign == '✓' else '✗'} {name}: {sentence}", drawn
