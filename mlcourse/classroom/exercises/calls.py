"""Watch a check's calls of a reader's functions, so that the verdict can speak of them."""

import copy
from typing import Any

import numpy as np

from ..probing import Answer, require, unchanged

MOST_LISTED = 16  # entries of an array; a larger one is given by its shape


class Calls:
    """Lines for a verdict: the input of the `latest` call, and a `warning` if one was changed."""

    latest = warning = ""

    def watched(self, function: Answer) -> Answer:
        """Return a stand-in for the function, which lets it work in place on copies."""
        if not hasattr(function, "__code__"):
            return function
        names = function.__code__.co_varnames[: function.__code__.co_argcount]

        def stand_in(*arguments: Any) -> Any:
            named = list(zip(names, arguments, strict=False))
            given = ", ".join(filter(None, (_written(*argument) for argument in named)))
            self.latest = f"\nThe check called {function.__name__} with {given}." * bool(given)
            copies = copy.deepcopy(arguments)
            result = function(*copies)
            if result is None or result is ...:
                return result
            # `beta -= step; return beta` is an update in place, which a caller expects.
            returned = id(result), id(getattr(result, "base", None))
            for (name, before), after in zip(named, copies, strict=False):
                if id(after) not in returned and not unchanged(before, after):
                    self.warning = f"\nIt changes its argument {name}, and so the caller's data."
                    require(
                        np.allclose(_flat(result), _flat(function(*copies)), equal_nan=True),
                        f"Your function changes its argument {name}, so a second call gives "
                        "another result. Work on a copy.",
                    )
            return result

        return stand_in


def _flat(result: Any) -> Any:
    return np.hstack([*map(np.ravel, result)]) if isinstance(result, tuple) else result


def _written(name: str, value: Any) -> str:
    array = np.asarray(value)
    if array.size > MOST_LISTED:
        return f"{name} of shape {array.shape}"
    return "" if array.dtype == object else f"{name} = {array.round(3).tolist()}"
