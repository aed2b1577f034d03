"""Bisecting k-means: split one cluster in two, until there are k."""

from dataclasses import dataclass

import pandas as pd
from numpy.random import Generator

from .._base.arguments import whole_number
from .._distances import points_for, squared_distances
from .._inputs import Data, numeric_table
from ..core import Matrix
from ..core.bisecting import TRIALS, BisectingStep, bisecting_labels, bisecting_steps
from ..iteration import Stuck, run, warn_unconverged
from ._bookkeeping import best_of
from .kmeans import Partition
from .starts import require_distinct, starts_for


@dataclass(frozen=True, eq=False, repr=False)
class BisectingKMeans(Partition[BisectingStep]):
    """The clusters left by a series of splits.

    Attributes
    ----------
    centroids : DataFrame
        A row for each cluster.
    labels : Series
        Each row's cluster, from 0 to k − 1.
    sse : float
        The sum of squared distances from rows to their own clusters' centroids.
    steps : Trace
        The single first cluster, then each split. Each has `centroids`, `sse` and `split`.
    converged : bool
        Whether every split settled.
    stop_reason : str
        Why the splitting ended.
    """


def fit_bisecting_kmeans(X: Data, k: int, *, seed: int = 0) -> BisectingKMeans:
    """Find k clusters by splitting the one with the largest SSE, again and again.

    Each split is the best of ten runs of 2-means. To polish the result, pass its `centroids`
    to `fit_kmeans` as `init`.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_bisecting_kmeans([0, 0, 0, 0, 10, 11], k=3)
    >>> sorted(fit.centroids["x1"]), fit.sse
    ([0.0, 10.0, 11.0], 0.0)
    """
    table = numeric_table(X)
    points = points_for(table)
    k = whole_number(k, "k")
    require_distinct(points, k)
    steps = bisecting_steps(points, k, whole_number(seed, "seed", low=0), halve=_two_means)
    result = run(steps, max_steps=k)
    warn_unconverged(result)
    last = result.steps[-1]
    centroids = pd.DataFrame(last.centroids.copy(), columns=table.columns).rename_axis("cluster")
    labels = pd.Series(bisecting_labels(points, result.steps), table.index, name="cluster")
    return BisectingKMeans(**vars(result), centroids=centroids, labels=labels, sse=last.sse)


def _two_means(X: Matrix, rng: Generator) -> Matrix:
    """Do what the core's `two_means` does, by the runs that `fit_kmeans` makes."""
    best = best_of(X, starts_for(X, 2, "k-means++", rng, TRIALS), squared_distances)
    if not best.converged:
        raise Stuck(f"A split did not settle. {best.stop_reason}")
    return best.steps[-1].centroids
