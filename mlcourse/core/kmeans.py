"""k-means: Lloyd's algorithm, and where to start it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from . import Codes, Matrix, Vector
from .distances import squared_distances


@dataclass(frozen=True, eq=False)
class KMeansStep:
    """The state of Lloyd's algorithm just after an assignment.

    Attributes
    ----------
    centroids : ndarray
        k × p.
    sse : float
        The sum of squared distances from each point to the nearest of these centroids.
    changed : int
        How many labels differ from the previous step's; n at the start.
    """

    centroids: Matrix
    sse: float
    changed: int


def nearest_centroid(X: Matrix, centroids: Matrix) -> Codes:
    """Assign: label each row with the number of its nearest centroid."""
    return squared_distances(X, centroids).argmin(axis=1)


def cluster_means(X: Matrix, labels: Codes, k: int) -> Matrix:
    """Update: put each centroid at the mean of its rows."""
    centroids, occupied = np.zeros((k, X.shape[1])), np.unique(labels)
    for j in occupied:
        centroids[j] = X[labels == j].mean(axis=0)
    return centroids if len(occupied) == k else restart_empty(X, labels, centroids)


def restart_empty(X: Matrix, labels: Codes, centroids: Matrix) -> Matrix:
    """Move any centroid that has no rows onto the row with the largest error."""
    centroids, errors = centroids.copy(), squared_errors(X, labels, centroids)
    for j in np.setdiff1d(range(len(centroids)), labels):
        centroids[j] = X[errors.argmax()]
        # Rows near it now have small errors, so the next one goes elsewhere.
        errors = np.minimum(errors, ((X - centroids[j]) ** 2).sum(axis=1))
    return centroids


def squared_errors(X: Matrix, labels: Codes, centroids: Matrix) -> Vector:
    """Return each row's squared distance to its own centroid."""
    return ((X - centroids.astype(float)[labels]) ** 2).sum(axis=1)


def total_error(X: Matrix, labels: Codes, centroids: Matrix) -> float:
    """Return the SSE."""
    return float(squared_errors(X, labels, centroids).sum())


def kmeans_steps(
    X: Matrix,
    centroids: Matrix,
    assign: Callable[..., Codes] = nearest_centroid,
    update: Callable[..., Matrix] = cluster_means,
    sse: Callable[..., float] = total_error,
) -> Iterator[KMeansStep]:
    """Lloyd's algorithm: assign and update, until no label changes.

    Examples
    --------
    >>> import mlcourse as ml
    >>> import numpy as np
    >>> X = np.array([[0.0], [1.0], [10.0], [11.0]])
    >>> [round(step.sse, 1) for step in ml.kmeans_steps(X, X[:2])]
    [181.0, 21.6, 1.0]
    """
    labels = np.full(len(X), -1)  # no row has a cluster yet
    while True:
        old, labels = labels, assign(X, centroids)
        changed = int(np.count_nonzero(labels != old))
        yield KMeansStep(centroids, sse(X, labels, centroids), changed)
        if changed == 0:
            return
        centroids = update(X, labels, len(centroids))


def best_run(X: Matrix, starts: Iterable[Matrix]) -> list[KMeansStep]:
    """Run from each start, and keep the run that ends with the lowest SSE."""
    runs = (list(kmeans_steps(X, start)) for start in starts)
    return min(runs, key=lambda steps: steps[-1].sse)


def plus_plus_start(
    X: Matrix,
    k: int,
    rng: Generator,
    squares: Callable[..., Matrix] = squared_distances,
) -> Matrix:
    """Choose k rows, each likely to lie far from those chosen before it."""
    tries = 2 + int(np.log(k))  # as scikit-learn has it
    chosen = [rng.integers(len(X))]
    D2 = squares(X[chosen], X)[0]  # from each row to the nearest chosen row
    for _ in range(k - 1):
        # Draw a few rows, with chances in proportion to D²...
        drawn = rng.choice(len(X), tries, p=D2 / D2.sum())
        # ...and keep the one that would leave the smallest SSE.
        after = np.minimum(D2, squares(X[drawn], X))
        best = after.sum(axis=1).argmin()
        chosen.append(drawn[best])
        D2 = after[best]
    return X[chosen]


def random_start(X: Matrix, k: int, rng: Generator) -> Matrix:
    """Choose k different rows at random."""
    return X[distinct_rows(X, k, rng.permutation(len(X)))]


def distinct_rows(X: Matrix, k: int, order: Iterable[int] | None = None) -> list[int]:
    """Return the positions of the first k different rows, or of as many as there are."""
    first: dict[tuple[float, ...], int] = {}
    for i in range(len(X)) if order is None else order:
        first.setdefault(tuple(X[i].tolist()), i)  # a repeat keeps its first position
        if len(first) == k:
            break
    return list(first.values())
