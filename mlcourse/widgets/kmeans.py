"""Lloyd's algorithm, with assignment and update as separate frames."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .._inputs import Codes, Data, numeric_table, one_of, whole_number
from ..cluster.kmeans import KMeansStep, fit_kmeans
from ..core.kmeans import nearest_centroid
from ..distances import squared_distances
from .geometry import voronoi_cells
from .scene import Axis, Frames, Mark, Panel, Scene, progress
from .stepper import Choice, Stepper
from .view import View, named_tables, view_of
from .wording import counted, number

MOST_CLUSTERS = 56  # as many as colour and shape can tell apart
MOST_STEPS = 30  # a longer run shows its first steps and its last
STARTS = {
    "best of 10": "the best of ten starts chosen by k-means++",
    "k-means++": "rows chosen by k-means++, which favours rows far from those already chosen",
    "random": "rows picked at random",
    "crowded": "rows crowded together at one edge of the data, a bad start",
}


def kmeans_stepper(X: Data, k: int, *, start: Data = "best of 10", seed: int = 0) -> Stepper:
    """Step through k-means: assign the points, move the centroids, and watch the SSE fall.

    A run of more than 30 steps shows its first 29 and its last.

    Parameters
    ----------
    X : table, or dict of DataFrames
        The points. A dict adds a control that chooses among its tables.
    k : int
        The number of clusters, at most 56. A control offers its neighbours too.
    start : {"best of 10", "k-means++", "random", "crowded"} or k × p array
        The first centroids. The default replays the run that `fit_kmeans` keeps. In Jupyter, a
        click on the plot moves the nearest starting centroid there.
    seed : int

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.kmeans_stepper([[0, 0], [0, 2], [9, 0], [9, 2]], 2)
    >>> stepper.scene.steps[-1].sse
    4.0
    """
    views = {name: view_of(numeric_table(table)) for name, table in named_tables(X).items()}
    k = whole_number(k, "k", high=MOST_CLUSTERS)
    if isinstance(start, str):
        ks = nearby_ks(k, views.values())
        starts = Choice("Start", list(STARTS), one_of(start, "start", STARTS))
    else:
        ks, starts = Choice("k", [k]), Choice("Start", {"yours": start, **{s: s for s in STARTS}})

    def scene(data: View, k: int, start: Data) -> Scene:
        return _scene(data, k, start, seed)

    return Stepper(
        "k-means, half a step at a time", scene, data=Choice("Data", views), k=ks, start=starts
    )


def nearby_ks(k: int, views: Iterable[View]) -> Choice:
    """Return a control that offers k, and those of its neighbours that can be drawn."""
    most = min(MOST_CLUSTERS, *(len(view.table.values) for view in views))
    return Choice("k", [j for j in (k - 1, k, k + 1) if j == k or 1 < j <= most], k)


@dataclass(frozen=True, eq=False)
class _Half:
    """Half a step: the centroids of step `t`, with the labels and cells of step `assigned`."""

    t: int
    assigned: int
    labels: Codes
    sse: float
    caption: str


def _scene(view: View, k: int, start: Data, seed: int) -> Scene:
    fit = fit_kmeans(view.table.values, k, seed=seed, **_arguments(view, k, start))
    steps = fit.steps
    last = len(steps) - 1
    halves = list(_halves(view, steps, [*range(1, min(last, MOST_STEPS)), last]))
    skipped = f"The frames jump from step {MOST_STEPS - 1} to the last, step {last:,}."
    origin = STARTS[start] if isinstance(start, str) else "the places that you gave"
    opening = f"Start with {counted(k, 'centroid')}, at {origin}. No point has a cluster yet."
    path = np.array([view.place(step.centroids) for step in steps])
    times = [0, *(half.t for half in halves)]
    groups = np.arange(k)
    colors = Frames(["muted", *(half.labels for half in halves)])
    marks = [
        Mark("points", view.xy, colors, view.dot, 0.8, labels=view.names),
        Mark(
            "lines",
            list(path.swapaxes(0, 1)),
            size=1.4,
            trail=Frames(t + 1 for t in times),
            legend="trail",
        ),
        Mark(
            "points", Frames(path[t] for t in times), groups, 7.5, style="bold", legend="centroid"
        ),
    ]
    if view.faithful:
        cells = {t: voronoi_cells(path[t], view.x, view.y) for t in {h.assigned for h in halves}}
        shown = Frames([[], *(cells[half.assigned] for half in halves)])
        marks.insert(0, Mark("regions", shown, groups, 1, 0.09, legend="nearest to a centroid"))

    def restart(x: float, y: float) -> Scene:
        moved = steps[0].centroids.copy()
        j = nearest_centroid(np.array([[x, y]]), path[0])[0]
        moved[j] = view.lift(np.array([x, y]))
        return _scene(view, k, moved, seed)

    return Scene(
        [view.panel("Points and centroids", marks, restart), _sse_panel(halves)],
        [opening, *(half.caption for half in halves)],
        [steps[t] for t in times],
        note=f"{view.note} {skipped}".strip() if last > MOST_STEPS else view.note,
        hint="Click the plot to move the nearest starting centroid there.",
    )


def _arguments(view: View, k: int, start: Data) -> dict[str, Data]:
    """Return the arguments that make `fit_kmeans` begin as asked."""
    if not isinstance(start, str):
        return {"init": numeric_table(start, like=view.table.columns, name="start").values}
    if start == "crowded":
        X = view.table.values[view.rows]
        distances = squared_distances(X, X[[view.xy[:, 0].argmin()]])[:, 0]
        return {"init": X[np.argsort(distances, kind="stable")[:k]]}
    return {} if start == "best of 10" else {"init": start, "restarts": 1}


def _halves(view: View, steps: tuple[KMeansStep, ...], shown: list[int]) -> Iterator[_Half]:
    X = view.table.values
    labels = nearest_centroid(X, steps[0].centroids)
    caption = f"Assign: each of the {len(X):,} points joins its nearest centroid."
    caption += f" The SSE is {number(steps[0].sse, 5)}."
    yield _Half(0, 0, labels[view.rows], steps[0].sse, caption)
    for t in shown:
        before, step = steps[t - 1], steps[t]
        if t > MOST_STEPS:  # the step before was skipped
            labels = nearest_centroid(X, before.centroids)
        sse = float(np.sum((X - step.centroids.take(labels, axis=0)) ** 2))
        caption = (
            f"Update {t}: each centroid moves to the mean of its points. {_fall(before.sse, sse)}"
        )
        if empty := len(step.centroids) - int(np.count_nonzero(np.bincount(labels))):
            caption += f" {counted(empty, 'centroid')} had none, and restarted at a far point."
        yield _Half(t, t - 1, labels[view.rows], sse, caption)
        labels = nearest_centroid(X, step.centroids)
        if step.changed:
            caption = (
                f"Assign {t}: {counted(step.changed, 'point')} changed cluster, "
                f"to a centroid that is now nearer. {_fall(sse, step.sse)}"
            )
        else:
            caption = (
                f"Assign {t}: no point changes cluster, so no centroid would move again. "
                f"k-means stops, with an SSE of {number(step.sse, 5)}."
            )
        yield _Half(t, t, labels[view.rows], step.sse, caption)


def _fall(before: float, after: float) -> str:
    old, new = number(before, 5), number(after, 5)
    return f"The SSE stays at about {new}." if old == new else f"The SSE falls from {old} to {new}."


def _sse_panel(halves: list[_Half]) -> Panel:
    sse = np.array([half.sse for half in halves])
    frames = np.array([half.t + half.assigned + 1 for half in halves])
    counts = range(len(sse) + 1)
    line, dots, head = progress(frames, sse, counts)
    styles = Frames("bold" if count % 2 else "hollow" for count in counts)
    marks = [
        line,
        Mark("points", dots.xy, "ink", dots.size, first=dots.first, legend="after assigning"),
        Mark(
            "points",
            dots.xy[1::2],
            "ink",
            dots.size,
            style="hollow",
            first=Frames(c // 2 for c in counts),
            legend="after updating",
        ),
        replace(head, style=styles),
    ]
    x = Axis.around("half-step", 0, frames, whole=True)
    return Panel("The SSE never rises", x, Axis.around("sum of squared errors", 0, sse), marks, 0.6)
