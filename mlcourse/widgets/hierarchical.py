"""Agglomerative clustering: each merge on the points and on the dendrogram."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
import scipy

from .._inputs import Codes, Data, Matrix, numeric_table, one_of
from ..blocks import blocks
from ..cluster.hierarchical import LINKAGES, Hierarchy, fit_hierarchical
from ..distances import squared_distances
from .scene import Axis, Frames, Mark, Panel, Scene, pairs
from .stepper import Choice, Stepper
from .view import View, named_tables, view_of
from .wording import counted, number

MOST_LEAVES = 30  # a larger table starts from the cut with this many clusters
MOST_NAMED = 10  # more names would collide
MOST_LINKED = 6  # rows of each cluster whose pairs are drawn for average linkage
MOST_COMPARED = 2000  # past this many rows, one tree is enough to wait for
MEASURES = {
    "single": ("nearest pair", "Their nearest points are {} apart"),
    "complete": ("farthest pair", "Their farthest points are {} apart"),
    "average": ("pairs averaged", "Their points are {} apart on average"),
    "ward": ("between the means", "Their Ward distance is {}"),
    "centroid": ("between the means", "Their means are {} apart"),
}


@dataclass(frozen=True, eq=False)
class Level:
    """The state after a merge: how many clusters are left, and the height of that merge."""

    k: int
    height: float


def hierarchical_stepper(X: Data, *, linkage: str = "complete") -> Stepper:
    """Step through agglomerative clustering: merge the closest clusters, and grow the dendrogram.

    Past 30 rows, the frames show the last 29 merges.

    Parameters
    ----------
    X : table, or dict of DataFrames
        The points, at most 20,000. A dict adds a control that chooses among its tables.
    linkage : {"single", "complete", "average", "ward", "centroid"}
        As in `fit_hierarchical`. Up to 2,000 rows, a control offers the others too.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.hierarchical_stepper([0, 1, 5, 7])
    >>> [(level.k, level.height) for level in stepper.scene.steps]
    [(4, 0.0), (3, 1.0), (2, 2.0), (1, 7.0)]
    """
    one_of(linkage, "linkage", LINKAGES)
    views = {name: view_of(numeric_table(table)) for name, table in named_tables(X).items()}
    few = all(len(view.table.values) <= MOST_COMPARED for view in views.values())
    return Stepper(
        "Hierarchical clustering, merge by merge",
        _scene,
        keep_step=True,
        view=Choice("Data", views),
        linkage=Choice("Linkage", LINKAGES if few else [linkage], linkage),
    )


@dataclass(frozen=True, eq=False)
class _Cut:
    """One frame: each row's cluster, and the rows of the two clusters that have just merged."""

    level: Level
    labels: Codes
    merged: tuple[Codes, ...]


def _cuts(tree: Hierarchy) -> Iterator[_Cut]:
    """Yield the cuts from the top down. The larger part of a split keeps its number and colour."""
    n = len(tree.index)
    heights, last = np.append(0.0, tree.heights), min(n, MOST_LEAVES)
    labels = np.zeros(n, dtype=np.intp)
    for k in range(1, last):
        finer = tree.cut(k + 1).to_numpy()
        first_rows = np.unique(finer, return_index=True)[1]
        parents = labels[first_rows]
        parts = np.flatnonzero(parents == np.bincount(parents).argmax())
        larger, smaller = sorted((np.flatnonzero(finer == j) for j in parts), key=len, reverse=True)
        yield _Cut(Level(k, float(heights[n - k])), labels, (larger, smaller))
        labels = labels.copy()
        labels[smaller] = k
    yield _Cut(Level(last, float(heights[n - last])), labels, ())


def _scene(view: View, linkage: str) -> Scene:
    tree = fit_hierarchical(view.table.values, linkage=linkage)
    cuts = list(_cuts(tree))[::-1]
    n, notes = len(tree.index), [view.note]
    if n > MOST_LEAVES:
        notes.append(f"Each leaf is one of the {MOST_LEAVES} clusters left when the frames begin.")
    if linkage == "average" and any(len(rows) > MOST_LINKED for c in cuts for rows in c.merged):
        notes.append(f"Pairs are drawn for at most {MOST_LINKED} points of each cluster.")
    return Scene(
        [_points_panel(view, cuts, linkage), _tree_panel(view, cuts, tree)],
        [_opening(n, cuts[0].level), *_captions(view, cuts, linkage)],
        [cut.level for cut in cuts],
        note=" ".join(notes).strip(),
        still=-2 if n > 2 else -1,
    )


def _name(view: View, rows: Codes) -> str:
    if view.names is None or len(rows) > 4:
        return "a single point" if len(rows) == 1 else f"a cluster of {len(rows):,}"
    names = ", ".join(map(str, view.table.index[rows]))
    return names if len(rows) == 1 else f"{{{names}}}"


def _opening(n: int, level: Level) -> str:
    if n == level.k:
        return f"Start with {n} clusters, one for each point, at height 0."
    return (
        f"After {counted(n - level.k, 'merge')}, the last at height {number(level.height, 3)}, "
        f"{level.k} clusters are left. Any point that is still alone is grey."
    )


def _captions(view: View, cuts: list[_Cut], linkage: str) -> Iterator[str]:
    for before, cut in pairwise(cuts):
        k, height = cut.level.k, cut.level.height
        larger, smaller = (_name(view, rows) for rows in cut.merged)
        joined = "another" if larger == smaller == "a single point" else larger
        text = f"Merge {len(cut.labels) - k:,}: {smaller} joins {joined}. "
        text += MEASURES[linkage][1].format(number(height, 3))
        if linkage == "ward":
            text += f", so the SSE rises by {number(height**2 / 2, 3)}"
        text += ". One cluster holds every point." if k == 1 else f". That leaves {k} clusters."
        if height < before.level.height * (1 - 1e-9):
            text += (
                f" An inversion: the merge before was higher, at {number(before.level.height, 3)}."
            )
        yield text


def _colors(labels: Codes, shown: Codes) -> list[int | str]:
    """Return the colours of some clusters. A row that is still alone is grey."""
    sizes = np.bincount(labels)
    return [int(j) if sizes[j] > 1 else "muted" for j in shown]


def _points_panel(view: View, cuts: list[_Cut], linkage: str) -> Panel:
    groups = np.arange(cuts[0].level.k)
    hulls = Frames([_hull(view.xy[cut.labels[view.rows] == j]) for j in groups] for cut in cuts)
    colors = Frames(_colors(cut.labels, cut.labels[view.rows]) for cut in cuts)
    links = [[view.place(ends) for ends in _links(view, cut, linkage)] for cut in cuts]
    named = view.names is not None and len(view.rows) <= MOST_NAMED
    width, opacity = (1.1, 0.6) if linkage == "average" else (2.2, 1)
    marks = [
        Mark("regions", hulls, groups, 1.5, 0.13),
        Mark("lines", Frames(links), "ink", width, opacity, legend=MEASURES[linkage][0]),
        Mark("points", view.xy, colors, 5.5 if named else view.dot, labels=view.names),
    ]
    if linkage in ("ward", "centroid"):
        means = Frames(ends[0] if ends else [] for ends in links)
        marks.append(Mark("points", means, "ink", 3.5, style="hollow"))
    if named:
        marks.append(Mark("text", view.xy, labels=view.names, offset=(0, 15)))
    return Panel("The clusters", view.x, view.y, marks, equal=True)


def _hull(xy: Matrix) -> Matrix:
    """Return the smallest convex polygon around some points."""
    if len(xy) > 3:
        around = (xy - xy.min(axis=0)) / (np.ptp(xy, axis=0).max() or 1)
        corners = scipy.spatial.ConvexHull(around, qhull_options="QJ").vertices  # QJ: may be flat
        return xy[np.roll(corners, -corners.argmin())]
    return xy if len(xy) > 1 else xy[:0]


def _links(view: View, cut: _Cut, linkage: str) -> list[Matrix]:
    """Return the segments that the linkage measured between the two clusters."""
    if not cut.merged:
        return []
    A, B = (view.table.values[rows] for rows in cut.merged)
    if linkage in ("ward", "centroid"):
        return [np.array([A.mean(axis=0), B.mean(axis=0)])]
    if linkage == "average":
        spread = (rows[:: 1 + (len(rows) - 1) // MOST_LINKED] for rows in (A, B))
        return [np.array(ends) for ends in product(*spread)]
    sign = 1 if linkage == "single" else -1
    best = [(sign * squared_distances(A[rows], B)).min(axis=1) for rows in blocks(len(A), len(B))]
    a = A[[np.concatenate(best).argmin()]]
    return [np.array([a[0], B[(sign * squared_distances(a, B)).argmin()]])]


def _tree_panel(view: View, cuts: list[_Cut], tree: Hierarchy) -> Panel:
    labels = cuts[0].labels
    leaves = tree.order[np.diff(labels[tree.order], prepend=-1) != 0]  # a row from each leaf
    tops = {labels[row]: (float(x), 0.0) for x, row in enumerate(leaves)}
    brackets, members = [], []
    for before, cut in pairwise(cuts):
        kept, absorbed = (before.labels[rows[0]] for rows in cut.merged)
        (x, y), (u, v), height = tops[kept], tops[absorbed], cut.level.height
        brackets.append(pairs([x, x, u, u], [y, height, height, v]))
        members.append(cut.merged[0][0])
        tops[kept] = (x + u) / 2, height

    heights = [cut.level.height for cut in cuts]
    names = [_name(view, np.flatnonzero(labels == labels[row])) for row in leaves]
    named = view.names is not None and len(leaves) <= MOST_NAMED
    ticks = {float(x): name for x, name in enumerate(names) if named}
    across = Axis("" if named else "leaves", -0.8, len(leaves) - 0.2, ticks=ticks)
    level = Frames([pairs([across.low, across.high], height)] for height in heights)
    branches = Frames(cut.labels[members] for cut in cuts)
    colors = Frames(_colors(cut.labels, cut.labels[leaves]) for cut in cuts)
    marks = [
        Mark("lines", level, "muted", 1, style="dashed", legend="height of this merge"),
        Mark("lines", brackets, branches, 2, first=Frames(range(len(cuts)))),
        Mark("points", pairs(range(len(leaves)), 0), colors, 5 if named else 3.2, labels=names),
    ]
    return Panel("The dendrogram", across, Axis.around("height", 0, heights), marks, 0.8)
