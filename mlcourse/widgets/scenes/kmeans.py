"""Lloyd's algorithm, with assignment and update as separate frames."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..._base.messages import InputError, counted
from ...cluster._bookkeeping import best_of
from ...core import Codes, Matrix, Vector
from ...core.distances import squared_distances
from ...core.kmeans import (
    KMeansStep,
    distinct_rows,
    nearest_centroid,
    plus_plus_start,
    random_start,
    total_error,
)
from ..hands import UNTOUCHED, ByHand, Handle, Move
from ..scene import Axis, Frames, LazyFrames, Mark, Panel, Scene, progress
from ..wording import fixed, number
from .geometry import box, voronoi_cells
from .view import View, with_row

MOST_STEPS = 30  # a longer run shows its first steps and its last
MOST_LISTED = 400  # numbers in the table of centroids
STARTS = {
    "best of 10": "the best of ten starts chosen by k-means++",
    "k-means++": "rows chosen by k-means++, which favours rows far from those already chosen",
    "random": "rows picked at random",
    "crowded": "rows crowded together at one edge of the data, a bad start",
}


def lloyd(X: Matrix, k: int, init: str | Matrix, restarts: int, seed: int) -> Sequence[KMeansStep]:
    """Return the steps of the run that `fit_kmeans` keeps, given the same arguments."""
    if not isinstance(init, str):
        return best_of(X, [init], squared_distances).steps
    rng, choose = np.random.default_rng(seed), random_start if init == "random" else plus_plus_start
    return best_of(X, [choose(X, k, rng) for _ in range(restarts)], squared_distances).steps


def scene(
    data: View,
    k: int,
    start: str | Matrix,
    seed: int = 0,
    by_hand: ByHand = UNTOUCHED,
    find_steps: Callable[..., Sequence[KMeansStep]] = lloyd,
    assign: Callable[[Matrix, Matrix], Codes] = nearest_centroid,
) -> Scene:
    """Run k-means from a named or a given start. The last two arguments may be quicker ones."""
    view, init = data.painted(by_hand), by_hand.get("start", start)
    if (found := len(distinct_rows(view.X, k))) < k:
        return _too_few(view, k, found, by_hand)
    origin = STARTS[init] if isinstance(init, str) else "the places that you gave"
    if not isinstance(init, str) and len(init) != k:
        raise InputError(
            f"The start that you gave has {counted(len(init), 'centroid')}, and k is {k}. "
            "Choose another Start."
        )
    restarts = 10 if origin == STARTS["best of 10"] else 1
    steps = find_steps(view.X, k, _init(view, k, init), restarts, seed)
    return picture(view, steps, origin, assign)


def _init(view: View, k: int, start: str | Matrix) -> str | Matrix:
    if not isinstance(start, str) or start == "random":
        return start
    if start != "crowded":
        return "k-means++"
    X = view.X[view.rows]
    distances = squared_distances(X, X[[view.xy[:, 0].argmin()]])[:, 0]
    return X[np.argsort(distances, kind="stable")[:k]]


def _too_few(view: View, k: int, found: int, by_hand: ByHand) -> Scene:
    problem = f"k is {k}, but there {'is' if found == 1 else 'are'} only"
    if "data" not in by_hand:
        raise InputError(f"{problem} {counted(found, 'distinct row')}. Choose k ≤ {found}.")
    problem = f"{problem} {counted(found, 'point')}" if found else "There are no points"
    panel = view.panel("Points and centroids", [view.points("muted")], tools=view.brushes())
    return Scene([panel, _sse_panel([])], [f"{problem}. Paint some more, or press Reset."], [None])


@dataclass(frozen=True, eq=False)
class _Half:
    """Half a step: the centroids of step `t`, with the labels and cells of step `assigned`."""

    t: int
    assigned: int
    labels: Codes
    sizes: Codes
    sse: float
    caption: str


def picture(
    view: View, steps: Sequence[KMeansStep], origin: str, assign: Callable[[Matrix, Matrix], Codes]
) -> Scene:
    """Draw a run that began at `origin`, and whose labels `assign` gives."""
    start, last = steps[0].centroids, len(steps) - 1
    halves = list(_halves(view, steps, assign))
    if len(start) == 1 and origin.startswith("rows"):
        origin = origin.replace("rows", "a row", 1).replace("crowded together ", "")
    opening = f"Start with {counted(len(start), 'centroid')}, at {origin}."
    path = np.array([view.place(step.centroids) for step in steps])
    times, groups = [0, *(half.t for half in halves)], np.arange(len(start))
    heads, trail = Frames(path[t] for t in times), Frames(t + 1 for t in times)
    colors = Frames(["muted", *(half.labels for half in halves)])
    sizes = Frames([[""] * len(start), *([f"{n:,}" for n in half.sizes] for half in halves)])
    marks = [
        view.points(colors, opacity=0.8),
        Mark("lines", list(path.swapaxes(0, 1)), size=1.4, trail=trail, legend="trail"),
        Mark("points", heads, groups, 7.5, style="bold", legend="centroid and size"),
        Mark("text", heads, size=13, labels=sizes, offset=(0, 21)),
    ]
    if view.faithful:
        assigned = [None, *(half.assigned for half in halves)]
        shown = LazyFrames(
            lambda t: [] if t is None else voronoi_cells(path[t], box(*view.axes)), assigned
        )
        marks.insert(0, Mark("regions", shown, groups, 1, 0.09, legend="nearest to a centroid"))

    def drag(move: Move) -> ByHand:
        return {"start": with_row(start, move.item, view.slide(start[move.item], move.xy))}

    handles = [Handle("Starting centroid", path[0], drag)]
    tools = view.brushes(start=start)  # or each dab would draw a new start
    table = None
    if start.size <= MOST_LISTED:
        spread = np.ptp(view.X[view.rows], axis=0)
        columns = groups, sizes, LazyFrames(lambda t: _listed(steps[t].centroids, spread), times)
        table = "Centroids and cluster sizes", ["cluster", "size", *view.columns], columns
    skipped = f" The frames jump from step {MOST_STEPS - 1} to the last, step {last:,}."
    panel = view.panel("Points and centroids", marks, handles=handles, tools=tools)
    return Scene(
        [panel, _sse_panel(halves)],
        [f"{opening} No point has a cluster yet.", *(half.caption for half in halves)],
        [steps[t] for t in times],
        note=(view.note + skipped * (last > MOST_STEPS)).strip(),
        hint="Drag a purple ring to move where that centroid starts.",
        table=table,
    )


def _halves(
    view: View, steps: Sequence[KMeansStep], assign: Callable[[Matrix, Matrix], Codes]
) -> Iterator[_Half]:
    X, k, last = view.X, len(steps[0].centroids), len(steps) - 1

    def half(t: int, assigned: int, sse: float, caption: str) -> _Half:
        return _Half(t, assigned, labels[view.rows], np.bincount(labels, minlength=k), sse, caption)

    labels = assign(X, steps[0].centroids)
    caption = f"Assign: each of the {len(X):,} points joins its nearest centroid."
    yield half(0, 0, steps[0].sse, f"{caption} The SSE is {number(steps[0].sse, 5)}.")
    for t in (t for t in range(1, last + 1) if t < MOST_STEPS or t == last):
        before, step = steps[t - 1], steps[t]
        if t > MOST_STEPS:  # the step before was skipped
            labels = assign(X, before.centroids)
        sse = total_error(X, labels, step.centroids)
        caption = f"Update {t}: each centroid moves to the mean of its points. "
        caption += _fall(before.sse, sse)
        if empty := k - int(np.count_nonzero(np.bincount(labels))):
            caption += f" {counted(empty, 'centroid')} had none, and restarted at a far point."
        yield half(t, t - 1, sse, caption)
        labels = assign(X, step.centroids)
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
        yield half(t, t, step.sse, caption)


def _fall(before: float, after: float) -> str:
    old, new = number(before, 5), number(after, 5)
    change = f"{'falls' if after < before else 'rises'} from {old} to"
    return f"The SSE {'stays at about' if old == new else change} {new}."


def _listed(centroids: Matrix, spread: Vector) -> list[str]:
    """Write each centroid as a line of a table, to three digits of each column's spread."""
    decimals = (2 - np.floor(np.log10(spread + (spread == 0)) - 0.01)).astype(int).tolist()

    def line(centroid: list[float]) -> str:
        entries = zip(centroid, decimals, strict=True)
        return "\t".join(fixed(value, d) if 0 <= d < 7 else number(value) for value, d in entries)

    return [*map(line, centroids.tolist())]


def _sse_panel(halves: list[_Half]) -> Panel:
    sse = np.array([half.sse for half in halves])
    frames = np.array([half.t + half.assigned + 1 for half in halves])
    counts = range(len(sse) + 1)
    line, dots, head = progress(frames, sse, counts)
    updates = replace(dots, xy=dots.xy[1::2], first=Frames(count // 2 for count in counts))
    marks = [
        line,
        replace(dots, legend="after assigning"),
        replace(updates, style="hollow", legend="after updating"),
        replace(head, style=Frames("bold" if count % 2 else "hollow" for count in counts)),
    ]
    title = "The SSE never rises" if (sse[1:] <= sse[:-1] * (1 + 1e-9)).all() else "The SSE"
    x = Axis.around("half-step", 0, 1, frames, whole=True)
    return Panel(title, x, Axis.around("sum of squared errors", 0, sse), marks, 0.6)
