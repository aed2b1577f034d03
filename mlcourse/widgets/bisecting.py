"""Bisecting k-means, with the choice of a cluster and its split as separate frames."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._inputs import Codes, Data, Matrix, Vector, numeric_table, whole_number
from ..cluster.bisecting import BisectingStep, bisecting_labels, fit_bisecting_kmeans
from ..cluster.kmeans import fit_kmeans
from ..core.kmeans import nearest_centroid
from .geometry import winning_regions
from .kmeans import MOST_CLUSTERS, nearby_ks
from .scene import Axis, Frames, Mark, Panel, Scene, pairs
from .stepper import Choice, Stepper
from .view import View, named_tables, view_of
from .wording import counted, number


def bisecting_stepper(X: Data, k: int, *, seed: int = 0) -> Stepper:
    """Step through bisecting k-means: choose the cluster with the largest SSE, and split it.

    The last frame rings the points that the splits have cut off from their nearest centroid.

    Parameters
    ----------
    X : table, or dict of DataFrames
        The points. A dict adds a control that chooses among its tables.
    k : int
        The number of clusters, from 2 to 56. A control offers its neighbours too.
    seed : int

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.bisecting_stepper([0, 1, 10, 14], 3)
    >>> stepper.scene.steps[-1].sse
    0.5
    """
    views = {name: view_of(numeric_table(table)) for name, table in named_tables(X).items()}
    k = whole_number(k, "k", low=2, high=MOST_CLUSTERS)
    return Stepper(
        "Bisecting k-means, split by split",
        lambda data, k: _scene(data, k, seed),
        data=Choice("Data", views),
        k=nearby_ks(k, views.values()),
    )


@dataclass(frozen=True, eq=False)
class _Stage:
    """A step, with the labels of the rows that are drawn and each cluster's size and SSE."""

    step: BisectingStep
    labels: Codes
    sizes: Codes
    errors: Vector


def _scene(view: View, k: int, seed: int) -> Scene:
    X = view.table.values
    fit = fit_bisecting_kmeans(X, k, seed=seed)
    stages = list(_stages(view, fit.steps))
    stranded = nearest_centroid(X, fit.steps[-1].centroids) != fit.labels.to_numpy()
    polished = fit_kmeans(X, k, init=fit.steps[-1].centroids).sse

    # Each stage takes two frames. The second marks the cluster to split next, or else sums up.
    times = [t for t in range(k) for _ in range(2)]
    chosen = [j for step in fit.steps[1:] for j in (None, step.split)] + [None, None]
    frames = list(zip(times, chosen, strict=True))
    groups = np.arange(k)
    faded = Frames(
        0.8 if j is None else np.where(stages[t].labels == j, 0.9, 0.2) for t, j in frames
    )
    colors = Frames(stages[t].labels for t in times)
    centroids = view.place(_with_unborn(fit.steps))
    rings = view.xy[stranded[view.rows]]
    marks = [
        Mark("points", view.xy, colors, view.dot, faded, labels=view.names),
        Mark(
            "points",
            Frames(centroids[t] for t in times),
            groups,
            Frames(np.where(groups <= t, 7.5, 0) for t in times),
            style="bold",
            legend="centroid",
        ),
    ]
    if len(rings):
        last = Frames([0] * (2 * k - 1) + [len(rings)])
        size = view.dot + 2.4
        marks.insert(
            0, Mark("points", rings, "ink", size, style="hollow", first=last, legend="stranded")
        )
    if view.faithful:
        cells = list(_cells(fit.steps, view.x, view.y))
        shown = Frames(cells[t] for t in times)
        marks.insert(0, Mark("regions", shown, Frames(groups[: t + 1] for t in times), 1, 0.09))

    return Scene(
        [view.panel("Points and centroids", marks), _sse_panel(stages, frames)],
        [*_captions(stages), _verdict(stages[-1], int(stranded.sum()), polished)],
        [fit.steps[t] for t in times],
        note=view.note,
    )


def _stages(view: View, steps: Sequence[BisectingStep]) -> Iterator[_Stage]:
    X = view.table.values
    for t, step in enumerate(steps):
        labels = bisecting_labels(X, steps[: t + 1])
        squares = np.sum((X - step.centroids[labels]) ** 2, axis=1)
        errors = np.bincount(labels, squares).astype(float)
        yield _Stage(step, labels[view.rows], np.bincount(labels), errors)


def _with_unborn(steps: Sequence[BisectingStep]) -> Matrix:
    """Return all k centroids at each step. One yet to be made waits on its parent's."""
    path = [list(step.centroids) for step in steps]
    for t, centroids in enumerate(path):
        for later in steps[t + 1 :]:
            centroids.append(centroids[later.split])
    return np.array(path)


def _cells(steps: Sequence[BisectingStep], x: Axis, y: Axis) -> Iterator[list[Matrix]]:
    """Yield each step's polygons. A split adds one wall, halfway between its two centroids."""
    corner = np.array([x.low, y.low])  # measured from here, the products below lose no digits
    box = Axis("", 0, x.high - x.low), Axis("", 0, y.high - y.low)

    def inside(walls: list[Vector]) -> Matrix:
        linear = np.array([np.zeros(3), *walls])  # where zero wins, every wall is negative
        return winning_regions(linear[:, :2], linear[:, 2], *box)[0] + corner

    walls: list[list[Vector]] = [[]]
    cells = [inside([])]
    yield cells
    for new, step in enumerate(steps[1:], start=1):
        j = step.split
        a, b = step.centroids[[j, new]] - corner
        wall = np.append(b - a, (a - b) @ (a + b) / 2)
        walls.append([*walls[j], -wall])
        walls[j].append(wall)
        cells = [*cells[:j], inside(walls[j]), *cells[j + 1 :], inside(walls[new])]
        yield cells


def _captions(stages: list[_Stage]) -> Iterator[str]:
    first = stages[0]
    yield (
        f"Start with all {first.sizes[0]:,} points in one cluster, with its centroid at their "
        f"mean. The SSE is {number(first.step.sse, 5)}."
    )
    for t, after in enumerate(stages[1:], start=1):
        before, j = stages[t - 1], after.step.split
        total = number(before.step.sse, 5)
        if t == 1:
            yield f"Choose 1: the only cluster holds the whole SSE of {total}, so it is split."
        else:
            yield (
                f"Choose {t}: the cluster with the largest SSE has {before.sizes[j]:,} points, and "
                f"holds {number(before.errors[j], 5)} of the total {total}."
            )
        yield (
            f"Split {t}: 2-means divides it into {after.sizes[j]:,} and "
            f"{counted(after.sizes[t], 'point')}. "
            f"The total SSE falls from {total} to {number(after.step.sse, 5)}."
        )


def _verdict(last: _Stage, stranded: int, polished: float) -> str:
    done = f"Stop at {len(last.sizes)} clusters, with an SSE of {number(last.step.sse, 5)}."
    if not stranded:
        return f"{done} Every point is with its nearest centroid, so k-means would change nothing."
    return (
        f"{done} The cuts left {counted(stranded, 'point')} stranded, nearer to another cluster's "
        f"centroid. Running k-means from here gives {number(polished, 5)}."
    )


def _sse_panel(stages: list[_Stage], frames: list[tuple[int, int | None]]) -> Panel:
    """Stack the clusters' SSEs in a bar for each step."""

    def block(t: int, j: int) -> Matrix:
        low, high = stages[t].errors[:j].sum(), stages[t].errors[: j + 1].sum()
        return pairs(
            t + 1 + np.array([-0.38, 0.38, 0.38, -0.38, -0.38]), [low, low, high, high, low]
        )

    parts = [(t, j) for t in range(len(stages)) for j in range(t + 1)]
    blocks, groups = [block(t, j) for t, j in parts], np.array([j for _, j in parts])
    counts = Frames((t + 1) * (t + 2) // 2 for t, _ in frames)
    total = stages[0].step.sse
    roomy = np.array([stages[t].errors[j] > 0.04 * total for t, j in parts]) & (len(stages) < 13)
    middles = np.array([corners[:4].mean(axis=0) for corners in blocks])
    outline = Frames([] if j is None else [block(t, j)] for t, j in frames)
    marks = [
        Mark("regions", blocks, groups, 1, 0.4, first=counts),
        Mark("points", middles, groups, np.where(roomy, 3.2, 0), first=counts),
        Mark("lines", outline, "ink", 2.2, legend="largest: split next"),
    ]
    x = Axis("number of clusters", 0.4, len(stages) + 0.6, whole=True)
    return Panel("Each cluster's share of the SSE", x, Axis("SSE", 0, 1.04 * total), marks, 0.6)
