"""Checks and pictures for the exercises of Part III, on clustering."""

from functools import partial

import numpy as np

from ...core import Codes, Matrix, Vector, kmeans
from ...core.distances import squared_distances
from ...widgets.scene import Axis, Mark, Panel, Scene, pairs
from ...widgets.scenes import yours
from ...widgets.scenes.yours import Picture
from ...widgets.wording import number
from ..probing import Answer, Mistake, NotAttempted, call, close, expect, numbers, require

TABLES = [np.random.default_rng(p).normal(size=(n, p)) for n, p in ((9, 2), (14, 5))]


def lloyd(assign: Answer, update: Answer) -> None:
    for X, k in zip(TABLES, (3, 4), strict=True):
        centroids = X[:k] / 2
        D2, labels = squared_distances(X, centroids), kmeans.nearest_centroid(X, centroids)
        added_first = (X[:, None] - centroids).sum(axis=2) ** 2
        city_blocks = abs(X[:, None] - centroids).sum(axis=2)
        slips = {
            "assign picks the furthest centroid. Use argmin.": D2.argmax(axis=1),
            "assign returns distances. Return their positions, with argmin.": D2.min(axis=1),
            "assign counts the clusters from 1. Count from 0.": labels + 1,
            "Square each difference before adding.": added_first.argmin(axis=1),
            "Add the squared differences, not their sizes.": city_blocks.argmin(axis=1),
        }
        expect(call(assign, X, centroids), labels, "the labels", slips)
        labels = np.arange(len(X)) % (k + 1) % k
        means = kmeans.cluster_means(X, labels, k)
        sums = np.bincount(labels)[:, None] * means
        slips = {
            "update returns sums. Divide each by its cluster's size.": sums,
            "update divides by n. Divide by each cluster's own size.": sums / len(X),
        }
        try:
            expect(call(update, X, labels, k), means, "the centroids", slips)
        except NotAttempted:
            raise Mistake("assign is right so far, but update returns nothing.") from None


def plus_plus(chances: Answer) -> None:
    for X, m in zip([*TABLES, TABLES[0]], (3, 2, 1), strict=True):
        squares = squared_distances(X, X[:m])
        D2, D = squares.min(axis=1), np.sqrt(squares.min(axis=1))
        slips = {
            "These must add up to 1. Divide by their sum.": D2,
            "You used the distances. Use their squares.": D / D.sum(),
            "This is the furthest centroid. Use min.": squares.max(1) / squares.max(1).sum(),
            "Measure to the nearest centroid only.": squares.sum(axis=1) / squares.sum(),
            "Measure to the nearest centroid, not the last.": squares[:, -1] / squares[:, -1].sum(),
        }
        expect(call(chances, X, X[:m]), _chances(X, X[:m]), "the chances", slips)


def _chances(X: Matrix, chosen: Matrix) -> Vector:
    D2 = squared_distances(X, chosen).min(axis=1)
    return D2 / D2.sum()


def silhouette(width: Answer) -> None:
    twins = np.array([[0.0], [1], [0], [4], [3], [3]])  # equal rows, in one cluster and in two
    for X, k in zip([*TABLES, twins], (3, 4, 2), strict=True):
        labels = np.arange(len(X)) % k
        for i, d in enumerate(np.sqrt(squared_distances(X, X))):
            means, own = np.bincount(labels, d) / np.bincount(labels), labels == labels[i]
            a, b = _a_and_b(d, labels, i)
            slips = {
                "Your a counts row i's distance to itself. Leave it out.": _s(means[labels[i]], b),
                "Your b averages over all other clusters. Take the nearest.": _s(a, d[~own].mean()),
                "Your b is to the nearest row. Take a cluster's mean.": _s(a, d[~own].min()),
                "Your b includes row i's own cluster. Leave it out.": _s(a, means.min()),
                "Divide by the larger of a and b.": (b - a) / min(a, b),
                "Leave out row i alone. A row equal to it counts.": _s(d[own & (d > 0)].mean(), b),
            }
            expect(call(width, X, labels, i), _s(a, b), f"the width of row {i}", slips)


def _a_and_b(d: Vector, labels: Codes, i: int) -> tuple[float, float]:
    totals, sizes, own = np.bincount(labels, d), np.bincount(labels), labels[i]
    return totals[own] / (sizes[own] - 1), np.delete(totals / sizes, own).min()


def _s(a: float, b: float) -> float:
    return (b - a) / max(a, b)


def _widths(width: Answer) -> Picture:
    x, labels = np.array([0.0, 1, 2, 3, 6, 7, 8, 9, 10]), np.repeat([0, 1], [5, 4])
    s = numbers([call(width, x[:, None], labels, i) for i in range(len(x))], x.shape, "the widths")
    bars = [pairs(at, [0, height]) for at, height in zip(x, s, strict=True)]
    marks = [Mark("lines", bars, labels, 3), Mark("points", pairs(x, s), labels, 5)]
    y = Axis.around("width", -1, 1, s)
    panel = Panel("Two clusters on a line", Axis("x", -1, 11), y, marks, 0.4)
    right = [_s(*_a_and_b(abs(x - at), labels, i)) for i, at in enumerate(x)]
    caption = f"The point 6 is in the wrong cluster. You give it {number(s[4], 2)}, "
    caption += f"and the book {number(right[4], 2)}."
    return Picture(Scene([panel], [caption], [s]), close(s, right))


def average_linkage(merged_row: Answer) -> None:
    for X, a, b in zip(TABLES, (0, 6), (2, 3), strict=True):
        D, sizes = np.sqrt(squared_distances(X, X)), np.arange(1, len(X) + 1)
        row = call(merged_row, D, sizes, a, b)
        row = np.delete(row, [a, b]) if np.shape(row) == (len(D),) else row
        two, weights = np.delete(D[[a, b]], [a, b], axis=1), sizes[[a, b]]
        slips = {
            "The larger cluster has more pairs. Weight each by its size.": two.mean(axis=0),
            "This is single linkage. Average the two distances.": two.min(axis=0),
            "This is complete linkage. Average the two distances.": two.max(axis=0),
            "Divide by the size of the new cluster.": weights @ two,
            "The two weights are swapped.": weights[::-1] @ two / weights.sum(),
        }
        expect(row, weights @ two / weights.sum(), "the distances to the other clusters", slips)


def _merged_row(D: Matrix, sizes: Codes, a: int, b: int) -> Vector:
    return np.average(D[[a, b]], axis=0, weights=sizes[[a, b]])


def core_points(is_core: Answer) -> None:
    for X, eps, m in [(TABLES[1], 3, 5), (np.array([[0.0], [2], [4], [6], [7], [7.5]]), 2, 3)]:
        D2 = squared_distances(X, X)
        counts = (eps**2 >= D2).sum(axis=1)
        slips = {
            "A core point needs at least m points, counting itself.": counts > m,
            "A point at exactly eps is a neighbour. Use <=.": (eps**2 > D2).sum(axis=1) >= m,
            "You compare squared distances with eps.": (eps >= D2).sum(axis=1) >= m,
            "These are the counts. Compare them with m.": counts,
        }
        core = call(is_core, X, eps, m)
        listed = np.array_equal(core, np.flatnonzero(counts >= m))
        require(not listed, "These are the core points' rows. Return True or False for every row.")
        expect(core, counts >= m, "the core points", slips)


def responsibilities(answer: Answer) -> None:
    two = [0.0, 1, 3], [0.7, 0.3], [0.0, 3], [1.5, 0.8]
    three = [-2.0, 0.5, 1, 4, 6], [0.2, 0.5, 0.3], [-1.0, 1, 5], [2, 0.6, 1.5]
    for x, weights, means, sds in (map(np.array, case) for case in (two, three)):
        bells = np.exp(-(((x[:, None] - means) / sds) ** 2) / 2)
        joint = weights * bells / (sds * np.sqrt(2 * np.pi))
        unshared = {
            "Multiply each density by its component's weight.": bells / sds,
            "A density has the factor 1 / σ, which differs between components.": weights * bells,
            "The exponent is −z² / 2, with z = (x − μ) / σ. Halve it.": joint * bells,
            "sds holds σ, not σ². The exponent divides by 2σ².": weights * bells**sds / sds,
            "sds holds σ, not the variance.": weights * bells**sds / np.sqrt(sds),
            "These are hard labels. Share each row out.": joint == joint.max(1, keepdims=True),
        }
        slips = {slip: _shares(table) for slip, table in unshared.items()} | {
            "Divide each row by its total, so that it adds up to 1.": joint,
            "Each column adds up to 1. Each row should: sum with axis=1.": joint / joint.sum(0),
            "The whole table adds up to 1. Each row should: sum with axis=1.": joint / joint.sum(),
        }
        expect(call(answer, x, weights, means, sds), _shares(joint), "the responsibilities", slips)


def _shares(table: Matrix) -> Matrix:
    return table / table.sum(axis=1, keepdims=True)


EXERCISES = {
    lloyd: yours.kmeans,
    plus_plus: partial(yours.plus_plus, book=_chances),
    silhouette: _widths,
    average_linkage: partial(yours.linkage, book=_merged_row),
    core_points: yours.dbscan,
    responsibilities: None,
}
