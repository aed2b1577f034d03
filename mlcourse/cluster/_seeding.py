"""k-means++ for all the restarts at once, so that a long table is read once for each centroid.

It buys from two to three fifths of the time of k-means on 200,000 × 10.
"""

import numpy as np
from numpy.random import Generator

from ..core import Codes, Matrix, Vector

PAGE = 2048  # rows


def plus_plus_starts(X: Matrix, k: int, rng: Generator, count: int) -> Matrix | None:
    """Return what so many calls of `plus_plus_start` would, or None if rounding is in the way.

    Each row is held as (x, 1, ‖x‖²), so that one matrix product gives ‖x‖² − 2x·μ + ‖μ‖². Rows of
    zeros fill the last page, and are never drawn.
    """
    (n, p), tries, each = X.shape, 2 + int(np.log(k)), np.arange(count)
    pages = np.zeros((-(-n // PAGE), p + 2, PAGE))
    for page, rows in zip(pages, np.split(X, range(PAGE, n, PAGE)), strict=True):
        x = np.subtract(rows.T, X[:1].T, out=page[:p, : len(rows)])
        page[p, : len(rows)], page[-1, : len(rows)] = 1, np.einsum("ji,ji->i", x, x)

    def factors(rows: Codes) -> Matrix:
        mu = X[rows.ravel()] - X[0]
        return np.column_stack([-2 * mu, np.vecdot(mu, mu), np.ones(len(mu))])

    luck = [(rng.integers(n), rng.random((k - 1, tries))) for _ in each]
    chosen, least = [np.array([first for first, _ in luck])], 1e-6 * pages[:, -1].sum()
    D2 = np.full((len(pages), count, PAGE), np.inf)
    for shares in np.stack([later for _, later in luck], axis=1):
        latest, after = factors(chosen[-1]), np.zeros((count, tries))
        for page, d2 in zip(pages, D2, strict=True):
            np.minimum(d2, latest @ page, out=d2)
        drawn = np.array([_drawn(D2[:, i], shares[i]) for i in each])
        tried = factors(drawn)
        for page, d2 in zip(pages, D2, strict=True):
            squares = (tried @ page).reshape(count, tries, PAGE)
            after += np.minimum(squares, d2[:, None], out=squares) @ np.ones(PAGE)
        if after.min() <= least:  # six digits have cancelled
            return None
        chosen.append(drawn[each, after.argmin(axis=1)])
    return X[np.transpose(chosen)]


def _drawn(D2: Matrix, shares: Vector) -> Codes:
    """Return the rows at which the running sum of D² passes these shares: first find the page."""
    before = np.append(0, D2.sum(axis=1).cumsum())
    marks = shares * before[-1]
    page = before.searchsorted(marks, side="right") - 1
    return PAGE * page + (D2[page].cumsum(axis=1) > (marks - before[page])[:, None]).argmax(axis=1)
