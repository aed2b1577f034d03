"""The starts that k-means offers, and the rows that they need."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from .._base.arguments import one_of
from .._base.messages import InputError, counted
from .._distances import squared_distances
from ..core import Matrix
from ..core.kmeans import distinct_rows, plus_plus_start, random_start
from ._seeding import PAGE, plus_plus_starts


def starts_for(X: Matrix, k: int, init: str, rng: Generator, count: int) -> Iterator[Matrix]:
    """Yield so many starts of a named kind."""
    if one_of(init, "init", ("k-means++", "random")) == "random":
        yield from (random_start(X, k, rng) for _ in range(count))
        return
    for batch in np.diff([*range(0, count, 10), count]):
        state = rng.bit_generator.state
        if len(X) > 2 * PAGE and (starts := plus_plus_starts(X, k, rng, batch)) is not None:
            yield from starts
        else:
            rng.bit_generator.state = state
            yield from (plus_plus_start(X, k, rng, squared_distances) for _ in range(batch))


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
