"""The starts that k-means offers, and the rows that they need."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._inputs import InputError, Matrix
from ..core.kmeans import distinct_rows, plus_plus_start, random_start
from ..distances import squared_distances
from ..messages import counted

STARTS: dict[str, Callable[..., Matrix]] = {
    "k-means++": partial(plus_plus_start, squares=squared_distances),
    "random": random_start,
}


def require_distinct(X: Matrix, k: int, what: str = "row") -> None:
    """Refuse to make more clusters than there are different rows."""
    for rows in (X[: 10 * k], X):  # the first few usually settle it
        # A number so small that squared differences would vanish counts as 0.
        if (found := len(distinct_rows(rows * (np.abs(rows) >= 1e-140), k))) == k:
            return
    raise InputError(
        f"k is {k}, but X has only {counted(found, 'distinct ' + what)}, and each cluster needs "
        f"its own. Choose k ≤ {found}."
    )
