"""What makes Lloyd's algorithm fast: after a few steps, hardly any point changes cluster.

`Margins` looks only at the points that might, and `Totals` only at those that did. Their methods
mean what the functions of the same names in `core.kmeans` mean, and each serves one run.
"""

import numpy as np

from ..blocks import blocks
from ..core import Codes, Matrix, Vector
from ..core.kmeans import restart_empty
from ..distances import squared_distances


class Sketch:
    """The points in single precision, which is quick, and enough to label nearly all of them.

    Each is held as (x, 1, ‖x‖²), so that one matrix product gives ‖x‖² − 2x·μ + ‖μ‖². An origin
    among the points, and their own scale, keep those terms near 1.
    """

    def __init__(self, X: Matrix) -> None:
        self.origin = np.median(X[:: 1 + len(X) // 20], axis=0)
        xx = squared_distances(self.origin[None], X)[0]
        self.unit = np.sqrt(xx.max()) or 1.0
        self.rows = np.ones((len(X), X.shape[1] + 2), dtype=np.float32)
        self.rows[:, -1] = xx / self.unit**2
        for block in blocks(*X.shape):
            self.rows[block, :-2] = (X[block] - self.origin) / self.unit

    @np.errstate(all="ignore")  # a centroid may lie too far out for single precision
    def measure(self, due: Codes, centroids: Matrix) -> tuple[Codes, Vector]:
        """Return some rows' labels and margins. A label is sure only if its margin is positive."""
        mu, x = (centroids - self.origin) / self.unit, self.rows.take(due, axis=0)
        k, p = mu.shape
        squares = np.column_stack([-2 * mu, np.vecdot(mu, mu), np.ones(k)]).astype(x.dtype) @ x.T
        # NumPy's argmin is slow on many short columns, and its min is not. Floats sort as their
        # bits do, so each square carries its cluster's number in its last bits.
        bits, last = squares.view(np.int32), 2 ** (k - 1).bit_length() - 1
        bits &= ~last
        bits |= np.arange(k, dtype=np.int32)[:, None]
        least = bits.min(axis=0)
        bits -= least + 1  # unsigned, the least is now the greatest
        following = bits.view(np.uint32).min(axis=0).view(np.int32) + least + 1
        error = 1.2e-7 * (p + 10 + last)  # a share of each square, and of 4‖x‖²
        rounding = 4 * error * x[:, -1] + 1e-35
        margins = np.sqrt(following.view(x.dtype) * (1 - error) - rounding)
        margins -= np.sqrt(least.view(x.dtype) * (1 + error) + rounding)
        return least & last, self.unit * np.fmax(margins, 0)


class Margins:
    """How much nearer each point is to its own centroid than to any other.

    By the triangle inequality a step takes no more from a margin than the two longest moves of
    the centroids. So a point keeps its label until these add up to its `deadline`.
    """

    def __init__(self, sketch: Sketch, centroids: Matrix) -> None:
        self.sketch, self.centroids, self.moved = sketch, centroids, 0.0
        self.labels = np.zeros(len(sketch.rows), dtype=np.min_scalar_type(-len(centroids)))
        self.deadline = np.zeros(len(sketch.rows))

    def nearest_centroid(self, X: Matrix, centroids: Matrix) -> Codes:
        self.moved += np.sort(np.linalg.norm(centroids - self.centroids, axis=1))[-2:].sum()
        self.centroids, self.labels = centroids, self.labels.copy()
        due = np.flatnonzero(self.deadline <= self.moved * (1 + 1e-12))
        for block in blocks(len(due), 1 + sum(centroids.shape) // 8):
            rows = due[block]
            labels, margins = self.sketch.measure(rows, centroids)
            if len(unsure := np.flatnonzero(margins == 0)):
                labels[unsure] = squared_distances(X[rows[unsure]], centroids).argmin(axis=1)
            self.labels[rows], self.deadline[rows] = labels, self.moved + margins
        return self.labels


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
