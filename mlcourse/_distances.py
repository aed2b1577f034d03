"""Distances between rows: Euclidean, cosine and correlation, or the caller's own table of them.

The first three are Euclidean underneath. For rows u and v of length 1,
‖u − v‖² = 2(1 − cos θ), and the correlation of two rows is their cosine once each is centred.
"""

import numpy as np
import scipy

from ._base.arguments import one_of
from ._base.messages import InputError
from ._inputs import Table
from .core import Matrix

METRICS = ("euclidean", "cosine", "correlation", "precomputed")


def chosen_metric(table: Table, metric: str | None, offered: tuple[str, ...] = METRICS) -> str:
    """Return the metric asked for. The default is Euclidean, unless X looks like distances."""
    if metric is not None:
        return one_of(metric, "metric", offered)
    if not _fault(D := _in_row_order(table), lopsided=0.25) and D.any():
        raise InputError(
            "X looks like a table of distances: it is square, with zeros down its diagonal. If it "
            "is one, pass metric='precomputed'. If its rows are observations, pass "
            "metric='euclidean'."
        )
    return "euclidean"


def given_distances(table: Table) -> Matrix:
    """Return the caller's distances as a full, symmetric table. One triangle is enough."""
    if fault := _fault(D := _in_row_order(table), lopsided=1e-6):
        raise InputError(f"metric='precomputed' needs a table of distances, but X {fault}.")
    D = np.maximum(D, D.T)
    np.fill_diagonal(D, 0)
    return D.clip(min=0, out=D)  # 1 − r can round to just below 0


def _in_row_order(table: Table) -> Matrix:
    """Return the values, with the columns in the rows' order if both bear the same names.

    Columns numbered 0, 1, 2, … only seem to bear the names of shuffled rows. The diagonal tells.
    """
    D = table.values
    if len(table.index) != len(table.columns) or set(table.index) != set(table.columns):
        return D
    return min(D, D[:, table.columns.get_indexer(table.index)], key=lambda A: abs(A.trace()))


def _fault(D: Matrix, lopsided: float) -> str:
    """Say why D is no table of distances, if its halves may differ by the share `lopsided`."""
    if D.shape[0] != D.shape[1]:
        return "is not square. SciPy's squareform(X) unfolds what pdist returns"
    rounding = 1e-6 * np.abs(D).max()
    if np.abs(D.diagonal()).max() > rounding:
        return "is not 0 down its diagonal. If it holds correlations or similarities, pass 1 - X"
    if D.min() < -rounding:
        return "holds a negative number"
    triangle = len(D) > 2 and not (np.triu(D, 1).any() and np.tril(D, -1).any())
    if not (triangle or np.allclose(D, D.T, lopsided, rounding)):
        return "is not symmetric. To replace both directions by their mean, pass (X + X.T) / 2"
    return ""


def points_for(table: Table, metric: str = "euclidean") -> Matrix:
    """Return the points whose Euclidean distances give the metric. Do not write to them."""
    X = table.values
    if metric == "euclidean":
        return np.ascontiguousarray(X)
    if metric == "correlation":
        flat = np.ptp(X, axis=1) <= 4 * np.finfo(float).eps * np.abs(X[:, 0])
        fault, X = "the same value in every column", X - X.mean(axis=1, keepdims=True)
    else:
        fault, flat = "only zeros", ~X.any(axis=1)
    if flat.any():
        raise InputError(
            f"The {metric} distance is undefined for a row that holds {fault}. {flat.sum():,} of "
            f"the {len(X):,} rows do, first the row {table.index[flat].tolist()[0]!r}. "
            "Drop them, or use metric='euclidean'."
        )
    return unit_rows(X)


def unit_rows(X: Matrix) -> Matrix:
    """Scale each row to length 1. A row of zeros, which any direction suits, takes the first."""
    largest = np.abs(X).max(axis=1, keepdims=True)  # dividing by it keeps the squares in range
    U = np.ascontiguousarray(X / np.where(largest > 0, largest, 1))
    U[largest[:, 0] == 0, 0] = 1
    return U / np.linalg.norm(U, axis=1, keepdims=True)


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """Return what the core's function of this name does, by SciPy's compiled loop."""
    return scipy.spatial.distance.cdist(A, B, "sqeuclidean")
