"""The silhouette's mean distances, from one small tile of the table of distances at a time.

It buys memory that grows as n, not n², and half the time: a tile serves its mirror image too.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np

from .._base.blocks import blocks
from ..core import Codes, Matrix, Vector


def mean_distances(between: Callable[..., Matrix], labels: Codes) -> tuple[Vector, Vector]:
    """Return a and b for rows sorted by cluster, where `between(rows, columns)` gives a tile."""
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
