"""Bisecting k-means, with the choice of a cluster and its split as separate frames."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..._base.messages import InputError, counted
from ...core import Codes, Matrix, Vector
from ...core.bisecting import BisectingStep, split_labels
from ...core.kmeans import KMeansStep, nearest_centroid, squared_errors
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs
from ..wording import number
from .geometry import box, voronoi_cells
from .kmeans import lloyd
from .view import View


@dataclass(frozen=True, eq=False)
class _Stage:
    """A step, with each row's label and each cluster's size and SSE."""

    step: BisectingStep
    labels: Codes
    sizes: Codes
    errors: Vector


def scene(
    data: tuple[View, Sequence[BisectingStep]],
    k: int,
    find_steps: Callable[..., Sequence[KMeansStep]] = lloyd,
) -> Scene:
    """Replay the first k − 1 splits of a fit. `find_steps` runs plain k-means after them."""
    view, steps = data[0], data[1][:k]
    if len(steps) < k:
        raise InputError(f"k is {k}, but there are only {len(steps)} distinct rows.")
    stages = list(_stages(view, steps))
    stranded = nearest_centroid(view.X, steps[-1].centroids) != stages[-1].labels
    polished = find_steps(view.X, k, steps[-1].centroids, 1, 0)[-1].sse

    # Each stage takes two frames. The second marks the cluster to split next, or else sums up.
    times = [t for t in range(k) for _ in range(2)]
    chosen = [j for step in steps[1:] for j in (None, step.split)] + [None, None]
    frames = list(zip(times, chosen, strict=True))
    groups = np.arange(k)
    drawn = [stage.labels[view.rows] for stage in stages]
    faded = Frames(0.8 if j is None else np.where(drawn[t] == j, 0.9, 0.2) for t, j in frames)
    colors = Frames(drawn[t] for t in times)
    centroids = view.place(_with_unborn(steps))
    rings = view.xy[stranded[view.rows]]
    heads = Frames(centroids[t] for t in times)
    sizes = Frames(np.where(groups <= t, 7.5, 0) for t in times)
    marks = [
        view.points(colors, opacity=faded),
        Mark("points", heads, groups, sizes, style="bold", legend="centroid"),
    ]
    if len(rings):
        last, size = Frames([0] * (2 * k - 1) + [len(rings)]), view.dot + 2.4
        ringed = Mark("points", rings, "ink", size, style="hollow", first=last, legend="stranded")
        marks.insert(0, ringed)
    if view.faithful:
        cells = list(_cells(steps, box(*view.axes)))
        shown = Frames(cells[t] for t in times)
        marks.insert(0, Mark("regions", shown, Frames(groups[: t + 1] for t in times), 1, 0.09))

    return Scene(
        [view.panel("Points and centroids", marks), _sse_panel(stages, frames)],
        [*_captions(stages), _verdict(stages[-1], int(stranded.sum()), polished)],
        [steps[t] for t in times],
        note=view.note,
    )


def _stages(view: View, steps: Sequence[BisectingStep]) -> Iterator[_Stage]:
    labels = np.zeros(len(view.X), dtype=np.intp)
    for t, step in enumerate(steps):
        labels = split_labels(view.X, labels, step.centroids, step.split) if t else labels
        errors = np.bincount(labels, squared_errors(view.X, labels, step.centroids)).astype(float)
        yield _Stage(step, labels, np.bincount(labels), errors)


def _with_unborn(steps: Sequence[BisectingStep]) -> Matrix:
    """Return all k centroids at each step. One yet to be made waits on its parent's."""
    path = [list(step.centroids) for step in steps]
    for t, centroids in enumerate(path):
        for later in steps[t + 1 :]:
            centroids.append(centroids[later.split])
    return np.array(path)


def _cells(steps: Sequence[BisectingStep], whole: Matrix) -> Iterator[list[Matrix]]:
    """Yield each step's polygons. A split adds one wall, halfway between its two centroids."""
    yield (cells := [whole])
    for step in steps[1:]:
        j = step.split
        kept, new = voronoi_cells(step.centroids[[j, -1]], cells[j])
        yield (cells := [*cells[:j], kept, *cells[j + 1 :], new])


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
        across = t + 1 + 0.38 * np.array([-1, 1, 1, -1, -1])
        return pairs(across, [low, low, high, high, low])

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
