"""What makes Lloyd's algorithm fast: after a few steps, hardly any point changes cluster.

`Margins` looks only at the points that might, and `Totals` only at those that did. Their methods
mean what the functions of the same names in `core.kmeans` mean, and each serves one run.
"""

import numpy as np

from ..blocks import blocks
from ..core import Codes, Matrix, Vector
from ..core.kmeans import restart_empty
from ..distances import squared_distances


class Margins:
    """How much nearer each point is to its own centroid than to any other.

    By the triangle inequality a step takes no more from a margin than that centroid's move plus
    the longest other move, and while some margin is left the point keeps its label.
    """

    def __init__(self, X: Matrix, centroids: Matrix) -> None:
        self.labels, self.margins = np.zeros(len(X), dtype=np.intp), np.zeros(len(X))
        self.centroids, self.xx = centroids, squared_distances(X[:1], X)[0]

    def nearest_centroid(self, X: Matrix, centroids: Matrix) -> Codes:
        moves = np.linalg.norm(centroids - self.centroids, axis=1)
        second, longest = np.sort([0, *moves])[-2:]
        self.margins -= (moves + np.where(moves < longest, longest, second)).take(self.labels)
        self.centroids, self.labels = centroids, self.labels.copy()
        due = np.flatnonzero(self.margins <= 0)
        everyone = len(due) > len(X) / 2  # then picking the rows out costs more than it saves
        for block in blocks(len(X if everyone else due), len(centroids)):
            rows = block if everyone else due[block]
            x = X[block] if everyone else X.take(due[block], axis=0)
            self.labels[rows], self.margins[rows] = self._measure(x, self.xx[rows], X[0])
        return self.labels

    def _measure(self, x: Matrix, xx: Vector, o: Vector) -> tuple[Codes, Vector]:
        """Find labels and margins from one matrix product, allowing for its rounding.

        With x and μ measured from o, ‖x − μ‖² = ‖x‖² − 2x·μ + ‖μ‖². An origin among the points
        keeps these terms small. The first, xx, is added last.
        """
        mu = self.centroids - o
        (k, p), mm = mu.shape, np.vecdot(mu, mu)
        squares = (-2 * mu) @ x.T
        squares += (mm + 2 * mu @ o)[:, None]
        # NumPy's argmin is slow on many short columns, and its min and max are not.
        first, numbers = squares.min(axis=0), np.arange(k, dtype=np.min_scalar_type(k))
        labels = (numbers[:, None] * (squares == first)).max(axis=0).astype(np.intp)
        squares.ravel()[labels * len(x) + np.arange(len(x))] = np.inf
        second = squares.min(axis=0)
        rounding = 1e-15 * (p + 10) * (xx + (mm + 2 * abs(mu) @ abs(o)).max())
        margins = np.sqrt(np.maximum(second + xx - rounding, 0)) - np.sqrt(first + xx + rounding)
        if (unsure := margins <= 0).any():
            labels[unsure] = squared_distances(x[unsure], self.centroids).argmin(axis=1)
        return labels, margins


class Totals:
    """The size, mean and scatter of k clusters, kept up to date as points move between them.

    The totals are of offsets from one point of each cluster, its anchor, so they stay accurate
    however far the cluster lies from zero or from the others.
    """

    def __init__(self, n: int, k: int) -> None:
        self.k, self.labels = k, np.full(n, -1)
        self.peak = np.zeros(k)  # each sum of squares at its largest since the last recount

    def total_error(self, X: Matrix, labels: Codes, centroids: Matrix) -> float:
        self._follow(X, labels)
        gaps = self.anchors - centroids + self.offsets  # the centroid identity gives the rest
        return float((self.scatter + self.sizes * np.vecdot(gaps, gaps)).sum())

    def cluster_means(self, X: Matrix, labels: Codes, k: int) -> Matrix:
        self._follow(X, labels)
        means = self.anchors + self.offsets
        return means if self.sizes.all() else restart_empty(X, labels, means)

    def _follow(self, X: Matrix, labels: Codes) -> None:
        if labels is self.labels:
            return
        moved = np.flatnonzero(labels != self.labels)
        previous, self.labels = self.labels, labels
        if len(moved) <= len(X) / 4:
            points = X.take(moved, axis=0)
            joined = self.totals + self._totals(points, labels[moved])
            self.peak = np.maximum(self.peak, joined[:, -1])
            self._keep(joined - self._totals(points, previous[moved]))
            if (self.scatter >= 1e-3 * self.peak).all():  # or else three digits have cancelled
                return
        members = np.zeros(self.k, dtype=np.intp)
        members[labels] = np.arange(len(X))
        self.anchors = X[members]
        self._keep(self._totals(X, labels))
        self.peak = self.totals[:, -1]

    def _totals(self, points: Matrix, labels: Codes) -> Matrix:
        """A row for each cluster: its size, the sum of its offsets, and that of their squares."""
        totals = np.zeros((self.k, points.shape[1] + 2))
        totals[:, 0] = np.bincount(labels, minlength=self.k)
        for block in blocks(len(points), max(totals.shape)):
            offsets = points[block] - self.anchors.take(labels[block], axis=0)
            members = (np.arange(self.k)[:, None] == labels[block]).astype(float)
            totals[:, 1:-1] += members @ offsets
            totals[:, -1] += (members @ np.square(offsets, out=offsets)).sum(axis=1)
        return totals

    def _keep(self, totals: Matrix) -> None:
        self.totals, self.sizes, sums = totals, totals[:, 0], totals[:, 1:-1]
        self.offsets = sums / np.maximum(totals[:, :1], 1)  # from each anchor to its mean
        self.scatter = totals[:, -1] - np.vecdot(sums, self.offsets)
