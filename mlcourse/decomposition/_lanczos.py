"""A few leading eigenpairs of a large matrix, from its products with vectors alone.

It buys PCA of a sparse table without filling it in, and spares kernel PCA the n³ operations of
finding every eigenpair.

One run of Lanczos iteration sees each distinct eigenvalue once, so it can miss the copies of a
repeated one, such as dummy columns with equal counts have. What it found is therefore subtracted,
and the rest is searched again until nothing larger is left.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from ..core import Matrix, Vector

PRECISION = 1e-13


def lanczos(
    times: Callable[[Vector], Vector], size: int, m: int, restarts: int
) -> tuple[Vector, Matrix] | None:
    """Return the m largest eigenvalues and their vectors, or None if the iteration stalls.

    `times(v)` is Sv, for a symmetric S whose eigenvalues lie from 0 to 1.
    """
    rng = np.random.default_rng(0)
    values, V = np.empty(0), np.empty((size, 0))
    rest = scipy.sparse.linalg.LinearOperator(
        (size, size), lambda v: times(v) - V @ (values * (V.T @ v)), dtype=float
    )

    def search(k: int, **options: Any) -> tuple[Vector, Matrix]:
        start = rng.normal(size=size)
        try:
            return scipy.sparse.linalg.eigsh(
                rest, k, which="LA", v0=start, maxiter=restarts, **options
            )
        except scipy.sparse.linalg.ArpackNoConvergence as stalled:
            return stalled.eigenvalues, stalled.eigenvectors
        except scipy.sparse.linalg.ArpackError:
            return values[:0], V[:, :0]

    while True:
        enough = len(values) >= m
        # Usually a rough look shows that the rest is far smaller.
        if enough and (search(1, tol=0.05, ncv=12)[0] < values[m - 1] / 1.5).any():
            break
        more, W = search(max(m - len(values), 1), tol=PRECISION)
        if not more.size:
            return None
        if enough and more[0] <= values[m - 1] + 100 * PRECISION * values[0]:
            break
        values, V = np.append(values, more), np.hstack([V, W])
        order = np.argsort(-values, kind="stable")
        values, V = values[order], V[:, order]
    return values[:m], V[:, :m].copy()
