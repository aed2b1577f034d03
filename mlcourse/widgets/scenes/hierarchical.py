"""Agglomerative clustering: each merge on the points and on the dendrogram."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from ..._base.blocks import blocks
from ..._base.messages import counted
from ...cluster.tree import cut_tree, dendrogram
from ...core import Codes, Matrix
from ...core.distances import squared_distances
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs
from ..wording import number
from .geometry import hull
from .view import View

MOST_LEAVES = 30  # a larger table starts from the cut with this many clusters
MOST_NAMED = 10  # more names would collide
MOST_LINKED = 6  # rows of each cluster whose pairs are drawn for average linkage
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


@dataclass(frozen=True, eq=False)
class _Cut:
    """One frame: each row's cluster, and the rows of the two clusters that have just merged."""

    level: Level
    labels: Codes
    merged: tuple[Codes, ...]


def _cuts(tree: Matrix, k: int | None) -> list[_Cut]:
    """Return the last cuts. The larger part of a merge keeps its number, and so its colour.

    Clusters are numbered from the top down, except that k of them go by their first rows.
    """
    n = len(tree) + 1
    first, heights = max(n - MOST_LEAVES, 0), np.append(0.0, tree[:, 2]).tolist()
    top = cut_tree(tree, np.arange(n - 1) < first)
    members = {node: np.flatnonzero(top == node) for node in np.unique(top).tolist()}
    merges = []
    for t in range(first, n - 1):
        parts = (members[int(node)] for node in tree[t, :2])
        merges.append(tuple(sorted(parts, key=lambda rows: (-len(rows), rows[0]))))
        members[n + t] = np.sort(np.concatenate(merges[-1]))
    labels, cuts = np.zeros(n, dtype=np.intp), []
    for left, merged in enumerate([*merges[::-1], ()], start=1):
        cuts.append(_Cut(Level(left, heights[n - left]), labels, merged))
        labels = labels.copy()
        labels[merged[1] if merged else []] = left
    numbers = np.arange(len(cuts))
    if k is not None:
        numbers[:k] = np.unique(cuts[k - 1].labels, return_index=True)[1].argsort().argsort()
    return [_Cut(cut.level, numbers[cut.labels], cut.merged) for cut in cuts[::-1]]


def scene(
    view: tuple[View, Mapping[str, Matrix]],
    linkage: str,
    k: int | None = None,
    squares: Callable[[Matrix, Matrix], Matrix] = squared_distances,
) -> Scene:
    """Replay the last merges. `view` is the table, with a tree for each linkage."""
    table, tree = view[0], view[1][linkage]
    cuts, n, notes = _cuts(tree, k), len(table.X), [table.note]
    links = [[*map(table.place, _links(table, cut, linkage, squares))] for cut in cuts]
    if n > MOST_LEAVES:
        notes.append(f"Each leaf is one of the {MOST_LEAVES} clusters left when the frames begin.")
    if linkage == "average" and any(len(rows) > MOST_LINKED for c in cuts for rows in c.merged):
        notes.append(f"Pairs are drawn for at most {MOST_LINKED} points of each cluster.")
    return Scene(
        [_points_panel(table, cuts, links, linkage), _tree_panel(table, cuts, tree)],
        [_opening(n, cuts[0].level), *_captions(table, cuts, linkage)],
        [cut.level for cut in cuts],
        note=" ".join(notes).strip(),
        still=-(k or min(2, n - 1)),
    )


def _name(view: View, rows: Codes) -> str:
    if view.names is None or len(rows) > 4:
        return "a single point" if len(rows) == 1 else f"a cluster of {len(rows):,}"
    names = ", ".join(view.names[i] for i in rows)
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


def _points_panel(view: View, cuts: list[_Cut], links: list[list[Matrix]], linkage: str) -> Panel:
    groups = np.arange(cuts[0].level.k)
    hulls = Frames(_hulls(view, cuts))
    colors = Frames(_colors(cut.labels, cut.labels[view.rows]) for cut in cuts)
    named = view.names is not None and len(view.rows) <= MOST_NAMED
    width, opacity = (1.1, 0.6) if linkage == "average" else (2.2, 1)
    marks = [
        Mark("regions", hulls, groups, 1.5, 0.13),
        Mark("lines", Frames(links), "ink", width, opacity, legend=MEASURES[linkage][0]),
        Mark("points", view.xy, colors, 5.5 if named else view.dot, labels=view.drawn_names),
    ]
    if linkage in ("ward", "centroid"):
        means = Frames(ends[0] if ends else [] for ends in links)
        marks.append(Mark("points", means, "ink", 3.5, style="hollow"))
    if named:
        marks.append(Mark("text", view.xy, labels=view.drawn_names, offset=(0, 15)))
    return Panel("The clusters", *view.axes, marks, equal=True)


def _hulls(view: View, cuts: list[_Cut]) -> Iterator[list[Matrix]]:
    """Yield each cut's outlines, by cluster. A merge wraps the two outlines that it joins."""
    drawn = cuts[0].labels[view.rows]
    corners = [hull(view.xy[drawn == j]) for j in range(cuts[0].level.k)]
    for before, cut in zip([cuts[0], *cuts], cuts, strict=False):
        if cut.merged:
            kept, absorbed = (before.labels[rows[0]] for rows in cut.merged)
            corners[kept] = hull(np.vstack([corners[kept], corners[absorbed]]))
            corners[absorbed] = np.empty((0, 2))
        yield [outline if len(outline) > 1 else outline[:0] for outline in corners]


def _links(
    view: View, cut: _Cut, linkage: str, squares: Callable[[Matrix, Matrix], Matrix]
) -> list[Matrix]:
    """Return the segments that the linkage measured between the two clusters."""
    if not cut.merged:
        return []
    A, B = (view.X[rows] for rows in cut.merged)
    if linkage in ("ward", "centroid"):
        return [np.array([A.mean(axis=0), B.mean(axis=0)])]
    if linkage == "average":
        spread = (rows[:: 1 + (len(rows) - 1) // MOST_LINKED] for rows in (A, B))
        return [np.array(ends) for ends in product(*spread)]
    sign = 1 if linkage == "single" else -1
    best = [(sign * squares(A[rows], B)).min(axis=1) for rows in blocks(len(A), len(B))]
    a = A[[np.concatenate(best).argmin()]]
    return [np.array([a[0], B[(sign * squares(a, B)).argmin()]])]


def _tree_panel(view: View, cuts: list[_Cut], tree: Matrix) -> Panel:
    labels, n = cuts[0].labels, len(view.X)
    nodes, brackets = dendrogram(tree, len(cuts))
    top = cut_tree(tree, np.arange(n - 1) < n - len(cuts))
    leaves = np.array([np.argmax(top == node) for node in nodes])  # a row from each leaf
    members = [cut.merged[0][0] for cut in cuts[1:]]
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
