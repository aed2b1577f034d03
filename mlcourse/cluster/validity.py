"""How good a clustering is: by its own geometry, and against known groups."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from .._base.blocks import blocks
from .._base.messages import InputError
from .._inputs import Data, Table, group_labels, numeric_table, row_index
from ..core import Codes, Matrix, Vector
from ..distances import chosen_metric, given_distances, points_for, squared_distances


def cluster_labels(
    labels: Data, rows: Table | pd.Index | None, *, name: str = "labels"
) -> tuple[Codes, pd.Index]:
    """Return each row's position among the clusters' names, or −1 for noise, and those names."""
    checked = group_labels(labels, rows, name=name)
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

    def between(first: slice, second: slice) -> Matrix:
        if metric == "precomputed":
            return values[first, second]
        squares = squared_distances(values[first], values[second])
        # Cosine and correlation distance are half the square, and a factor cancels.
        return np.sqrt(squares, out=squares) if metric == "euclidean" else squares

    a, b = _mean_distances(between, codes[rows])
    larger = np.maximum(a, b)
    defined = (np.bincount(codes[rows])[codes[rows]] > 1) & (larger > 0)
    widths = np.zeros(len(codes))
    widths[rows[defined]] = (b - a)[defined] / larger[defined]
    return pd.Series(widths, table.index, name="silhouette")


def _mean_distances(between: Callable[..., Matrix], labels: Codes) -> tuple[Vector, Vector]:
    """Return a and b for rows sorted by cluster, computing each distance once."""
    n, sizes = len(labels), np.bincount(labels)
    ends = sizes.cumsum()
    a, b = np.zeros(n), np.full(n, np.inf)
    carried = np.zeros(n)  # each row's sum so far over a cluster that runs on into the next tile

    def tally(distances: Matrix, rows: slice, columns: slice) -> None:
        clusters = np.arange(labels[columns][0], labels[columns][-1] + 1)
        sums = (clusters[:, None] == labels[columns]).astype(float) @ distances.T
        sums[0] += carried[rows]
        carried[rows] = 0
        if ends[clusters[-1]] > columns.stop:
            carried[rows], sums, clusters = sums[-1], sums[:-1], clusters[:-1]
        own = clusters[:, None] == labels[rows]
        a[rows] += np.where(own, sums, 0).sum(axis=0)
        means = np.where(own, np.inf, sums / sizes[clusters, None])
        b[rows] = np.minimum(b[rows], means.min(axis=0, initial=np.inf))

    for first, second in combinations_with_replacement(blocks(n, width=192), 2):
        distances = between(first, second)
        tally(distances, first, second)
        if first != second:
            tally(distances.T, second, first)
    return a / np.maximum(sizes[labels] - 1, 1), b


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
    u, _ = cluster_labels(labels, None)
    v, _ = cluster_labels(other, row_index(labels), name="other")
    in_u, in_v, in_both = _pairs(u), _pairs(v), _pairs(u * (v.max() + 2) + v)
    if in_u == in_v == in_both:  # the same grouping; the formula can give 0/0 here
        return 1.0
    expected = in_u * in_v / (len(u) * (len(u) - 1) // 2)
    return (in_both - expected) / ((in_u + in_v) / 2 - expected)


def _pairs(codes: Codes) -> int:
    """How many pairs of rows share a code."""
    sizes = np.unique(codes, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())
