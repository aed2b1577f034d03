"""How good a clustering is: by its own geometry, and against known groups."""

import numpy as np
import pandas as pd

from .._base.messages import InputError
from .._distances import chosen_metric, given_distances, points_for, squared_distances
from .._inputs import Data, Table, group_labels, numeric_table
from ..core import Codes, Matrix
from ._search import squares_by_product
from ._tiles import mean_distances


def cluster_labels(labels: Data, rows: Table) -> tuple[Codes, pd.Index]:
    """Return each row's position among the clusters' names, or −1 for noise, and those names."""
    checked = group_labels(labels, rows)
    real = ~checked.classes.isin([-1])
    return np.where(real, real.cumsum() - 1, -1)[checked.codes], checked.classes[real]


def silhouette(X: Data, labels: Data, *, metric: str | None = None) -> pd.Series:
    """Return each row's silhouette width, (b − a) / max(a, b), from −1 to 1.

    Here a is the row's mean distance to the rest of its cluster, and b its mean distance to the
    nearest other cluster. A row alone in its cluster has width 0. So has noise, labelled −1,
    which is no cluster and counts in no row's a or b: calling rows noise pulls the mean width
    towards 0. Time grows as n², and memory as n.

    Parameters
    ----------
    X : table
    labels : sequence
        Each row's cluster.
    metric : {"euclidean", "cosine", "correlation", "precomputed"}, optional
        As for `fit_hierarchical`.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.silhouette([0, 1, 5, 6], [0, 0, 1, 1]).round(2).tolist()
    [0.82, 0.78, 0.78, 0.82]
    """
    table = numeric_table(X)
    codes, names = cluster_labels(labels, table)
    metric = chosen_metric(table, metric)
    values = given_distances(table) if metric == "precomputed" else points_for(table, metric)
    if len(names) < 2:
        raise InputError(
            "A silhouette compares at least 2 clusters, not counting noise (−1), and labels has "
            f"{len(names)}. Fit again with a larger k or another eps."
        )
    rows = codes.argsort(kind="stable")[np.count_nonzero(codes < 0) :]
    values = values[np.ix_(rows, rows)] if metric == "precomputed" else values[rows]
    measure = squares_by_product if values.shape[1] > 4 else squared_distances  # the quicker

    def between(first: slice, second: slice) -> Matrix:
        if metric == "precomputed":
            return values[first, second]
        squares = measure(values[first], values[second])
        # Cosine and correlation distance are half the square, and a factor cancels.
        return np.sqrt(squares, out=squares) if metric == "euclidean" else squares

    a, b = mean_distances(between, codes[rows])
    larger = np.maximum(a, b)
    defined = (np.bincount(codes[rows])[codes[rows]] > 1) & (larger > 0)
    widths = np.zeros(len(codes))
    widths[rows[defined]] = (b - a)[defined] / larger[defined]
    return pd.Series(widths, table.index, name="silhouette")


def adjusted_rand_index(labels: Data, other: Data) -> float:
    """Measure how well two groupings agree: 1 if they are the same, about 0 by chance.

    It counts the pairs of rows that are together in both, so the groups' names do not matter.
    Noise (−1) counts as one more group.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.adjusted_rand_index([0, 0, 1, 1], ["b", "b", "a", "a"])
    1.0
    >>> round(ml.adjusted_rand_index([0, 0, 1, 1], [0, 0, 1, 2]), 3)
    0.571
    """
    first = group_labels(labels, None)
    u, v = first.codes, group_labels(other, first.index, name="other").codes
    in_u, in_v, in_both = _pairs(u), _pairs(v), _pairs(u * (v.max() + 1) + v)
    if in_u == in_v == in_both:  # the same grouping; the formula can give 0/0 here
        return 1.0
    expected = in_u * in_v / (len(u) * (len(u) - 1) // 2)
    return (in_both - expected) / ((in_u + in_v) / 2 - expected)


def _pairs(codes: Codes) -> int:
    """How many pairs of rows share a code."""
    sizes = np.unique(codes, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())
