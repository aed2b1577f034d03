"""What makes Lloyd's algorithm fast: after a few steps, hardly any point changes cluster.

It buys time: on a long table a late step costs a small part of a full one.

`Margins` looks only at the points that might, and `Totals` only at those that did. Their methods
mean what the functions of the same names in `core.kmeans` mean, and each serves one run.
It needs only NumPy, so that a stepper has it in the browser too.
"""

from collections.abc import Callable, Iterable

import numpy as np

from .._base.blocks import blocks
from ..core import Codes, Matrix, Vector
from ..core.kmeans import KMeansStep, kmeans_steps, restart_empty
from ..iteration import Run, run

MAX_STEPS = 5000


def best_of(
    X: Matrix,
    starts: Iterable[Matrix],
    squares: Callable[[Matrix, Matrix], Matrix],
    place: Callable[[Matrix], Matrix] = np.asarray,
) -> Run[KMeansStep]:
    """Do what the core's `best_run` does. `place` turns the clusters' means into centroids."""
    sketch = Sketch(X, squares)

    def run_from(start: Matrix) -> Run[KMeansStep]:
        margins, totals = Margins(sketch, start), Totals(len(X), len(start))

        def update(X: Matrix, labels: Codes, k: int) -> Matrix:
            return place(totals.cluster_means(X, labels, k))

        return run(
            kmeans_steps(X, start, margins.nearest_centroid, update, totals.total_error),
            max_steps=MAX_STEPS,
            settled=lambda _, step: step.changed == 0,
            advice="Try another seed or a smaller k.",
        )

    runs = map(run_from, starts)
    best = next(runs)
    for other in runs:
        # Runs that find the same clusters differ by rounding, which must not pick the winner.
        if other.steps[-1].sse < best.steps[-1].sse * (1 - 1e-12):
            best = other
    return best


class Sketch:
    """The points in single precision, which is quick, and enough to label nearly all of them.

    Each is a column (x, 1, ‖x‖²), so that one matrix product gives ‖x‖² − 2x·μ + ‖μ‖². An origin
    among the points, and their own unit, keep those terms near 1. `squares` measures exactly.
    """

    def __init__(self, X: Matrix, squares: Callable[[Matrix, Matrix], Matrix]) -> None:
        self.origin, self.squares = np.median(X[:: 1 + len(X) // 20], axis=0), squares
        xx = squares(self.origin[None], X)[0]
        self.unit = np.sqrt(xx.max()) or 1.0
        self.points = np.ones((X.shape[1] + 2, len(X)), dtype=np.float32)
        self.points[-1] = xx / self.unit**2
        for block in blocks(*X.shape):
            offsets = np.subtract(X[block].T, self.origin[:, None], order="C")
            np.multiply(offsets, 1 / self.unit, out=self.points[:-2, block])


class Margins:
    """How much nearer each point is to its own centroid than to any other, in the sketch's unit.

    By the triangle inequality a step takes no more from a margin than the two longest moves of
    the centroids. So a point keeps its label until these add up to its `deadline`.
    """

    def __init__(self, sketch: Sketch, centroids: Matrix) -> None:
        self.sketch, self.centroids, self.moved = sketch, centroids, 0.0
        self.deadline = np.zeros_like(sketch.points[0])
        self.labels = np.zeros(len(self.deadline), dtype=np.min_scalar_type(-len(centroids)))

    @np.errstate(all="ignore")  # a centroid may lie too far out for single precision
    def nearest_centroid(self, X: Matrix, centroids: Matrix) -> Codes:
        points, unit = self.sketch.points, self.sketch.unit
        moves = np.linalg.norm(centroids - self.centroids, axis=1) / unit
        self.moved += float(np.sort(moves)[-2:].sum())
        self.centroids, self.labels = centroids, self.labels.copy()
        mu = (centroids - self.sketch.origin) / unit
        factors = np.column_stack([-2 * mu, np.vecdot(mu, mu), np.ones(len(mu))]).astype(np.float32)
        is_due = self.deadline <= self.moved * (1 + 1e-6)
        every = np.count_nonzero(is_due) > 0.4 * len(X)  # then picking them out does not pay
        due = np.arange(len(X)) if every else np.flatnonzero(is_due)
        for block in blocks(len(due), 1 + sum(centroids.shape) // 8):
            rows = block if every else due[block]
            x = points[:, block] if every else points.take(due[block], axis=1, mode="wrap")
            labels, margins = _measure(factors, x)
            if len(unsure := np.flatnonzero(~(margins > 0))):
                squares = self.sketch.squares(X[due[block][unsure]], centroids)
                labels[unsure], margins[unsure] = squares.argmin(axis=1), 0
            self.labels[rows], self.deadline[rows] = labels, self.moved + margins
        return self.labels


def _measure(factors: np.ndarray, x: np.ndarray) -> tuple[Codes, Vector]:
    """Return some points' labels and margins. A label is sure only if its margin is positive."""
    # NumPy's argmin is slow on many short columns, and its min is not. Floats sort as their
    # bits do, so each square carries its cluster's number in its last bits.
    bits, last = (factors @ x).view(np.int32), 2 ** (len(factors) - 1).bit_length() - 1
    bits &= ~last
    bits |= np.arange(len(factors), dtype=np.int32)[:, None]
    least = bits.min(axis=0)
    bits -= least + 1  # unsigned, the least is now the greatest
    following = bits.view(np.uint32).min(axis=0).view(np.int32) + least + 1
    error = 1.2e-7 * (len(x) + 8 + last)  # a share of each square, and of 4‖x‖²
    rounding = 4 * error * x[-1] + 1e-35
    margins = np.sqrt(following.view(x.dtype) * (1 - error) - rounding)
    margins -= np.sqrt(least.view(x.dtype) * (1 + error) + rounding)
    return least & last, margins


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
            totals[:, -1] += members @ (np.square(offsets, out=offsets) @ np.ones(points.shape[1]))
        return totals

    def _keep(self, totals: Matrix) -> None:
        self.totals, self.sizes, sums = totals, totals[:, 0], totals[:, 1:-1]
        self.offsets = sums / np.maximum(totals[:, :1], 1)  # from each anchor to its mean
        self.scatter = totals[:, -1] - np.vecdot(sums, self.offsets)
