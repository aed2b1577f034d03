"""Bisecting k-means: split one cluster in two, until there are k."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from . import Codes, Matrix
from .kmeans import best_run, nearest_centroid, plus_plus_start, squared_errors

TRIALS = 10  # runs of 2-means for each split


@dataclass(frozen=True, eq=False)
class BisectingStep:
    """The clusters after a split.

    Attributes
    ----------
    centroids : ndarray
        A row for each cluster so far.
    sse : float
        The sum of squared distances from each point to its own cluster's centroid.
    split : int
        The cluster that was split; −1 at the start. One half keeps that number, and the other
        is the last cluster.
    """

    centroids: Matrix
    sse: float
    split: int


def two_means(X: Matrix, rng: Generator) -> Matrix:
    """Return the two centroids of the best of several runs of 2-means."""
    starts = [plus_plus_start(X, 2, rng) for _ in range(TRIALS)]
    return best_run(X, starts)[-1].centroids


def bisecting_steps(
    X: Matrix,
    k: int,
    seed: int = 0,
    halve: Callable[..., Matrix] = two_means,
) -> Iterator[BisectingStep]:
    """Split the cluster with the largest SSE by 2-means, until there are k.

    Examples
    --------
    >>> import mlcourse as ml
    >>> import numpy as np
    >>> X = np.array([[0.0], [1.0], [10.0], [14.0]])
    >>> [step.sse for step in ml.bisecting_steps(X, k=3)]
    [140.75, 8.5, 0.5]
    """
    rng = np.random.default_rng(seed)
    labels, centroids = np.zeros(len(X), dtype=int), np.array([X.mean(axis=0)])
    j = -1  # nothing has been split yet
    while True:
        sse = np.bincount(labels, squared_errors(X, labels, centroids))  # by cluster
        yield BisectingStep(centroids, float(sse.sum()), split=j)
        if len(centroids) >= k:
            return
        j = int(sse.argmax())
        a, b = halve(X[labels == j], rng)
        centroids = np.array([*centroids[:j], a, *centroids[j + 1 :], b])
        labels = split_labels(X, labels, centroids, j)


def split_labels(X: Matrix, labels: Codes, centroids: Matrix, j: int) -> Codes:
    """Share the rows of cluster j between its centroid and the last, and move no other."""
    pair, labels = np.array([j, len(centroids) - 1]), labels.copy()
    labels[labels == j] = pair[nearest_centroid(X[labels == j], centroids[pair])]
    return labels


def bisecting_labels(X: Matrix, steps: Sequence[BisectingStep]) -> Codes:
    """Replay the splits on X. For the labels at step t, pass `steps[: t + 1]`.

    A point never leaves the half that a split gave it, so its label need not be that of its
    nearest centroid.
    """
    labels = np.zeros(len(X), dtype=np.intp)
    for step in steps[1:]:
        labels = split_labels(X, labels, step.centroids, step.split)
    return labels
