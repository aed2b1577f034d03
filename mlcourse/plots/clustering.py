"""Pictures of clusterings: the points, the tree, and aids to choosing k and eps."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from .._base.arguments import at_most, real_number
from .._base.groups import MOST_GROUPS
from .._base.messages import InputError
from .._inputs import Data, Table, group_labels, numeric_table
from ..cluster.dbscan import DBSCAN
from ..cluster.hierarchical import Hierarchy
from ..cluster.kmeans import Partition
from ..cluster.tree import dendrogram as laid_out
from ..cluster.validity import cluster_labels
from .style import INK, MUTED, axes_or_new, expect, group_style, literal

MAX_NAMED_GROUPS = 16  # with more, a legend or a list of ticks would crowd out the picture
MAX_NAMED_LEAVES = 80
GUIDE: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1}


def clusters(X: Data, labels: Data, ax: Axes | None = None) -> Axes:
    """Draw the rows, with a colour and a shape for each cluster. Noise is a grey cross.

    Parameters
    ----------
    X : table
        One or two columns. For wider data, pass two columns of its principal component scores.
    labels : sequence or fit
        Each row's cluster. A k-means fit adds its centroids, if it has X's columns and Euclidean
        distance; a DBSCAN fit draws its border points hollow.

    Examples
    --------
    >>> import mlcourse as ml
    >>> X = [[0, 0], [0, 1], [5, 5], [6, 5]]
    >>> ax = ml.plots.clusters(X, ml.fit_kmeans(X, 2))
    """
    table = numeric_table(X)
    n, p = table.values.shape
    at_most(p, 2, "X has {} columns", "Choose two, or pass ml.fit_pca(X, 2).scores.")
    if isinstance(labels, Hierarchy):
        raise InputError("A tree has no labels until it is cut. Pass, say, tree.cut(k=3).")
    fit = labels if isinstance(labels, Partition | DBSCAN) else None
    codes, names = cluster_labels(labels if fit is None else fit.labels, table)
    hollow = np.zeros(n, dtype=bool)
    if isinstance(fit, DBSCAN):
        kind = group_labels(fit.kind, table)
        hollow = (kind.classes == "border")[kind.codes]

    ax = axes_or_new(ax)
    x, y = table.values[:, 0], table.values[:, 1] if p == 2 else codes
    size = float(np.clip(8000 / n, 4, 28))
    styles = np.where(codes < 0, -1, codes % MOST_GROUPS)
    key = {}
    for group in np.unique(styles):
        look: dict[str, Any] = {**group_style(group), "s": size}
        solid, ring = (styles == group) & ~hollow, (styles == group) & hollow
        key[group] = ax.scatter(x[solid], y[solid], linewidths=0.8 if group < 0 else 0, **look)
        if ring.any():
            ax.scatter(x[ring], y[ring], facecolors="white", linewidths=0.8, **look)

    entries = []
    if len(names) <= MAX_NAMED_GROUPS:
        entries += [(key[group], literal(name)) for group, name in enumerate(names)]
    if hollow.any():
        entries.append((ax.scatter([], [], size, facecolors="white", edgecolors=INK), "border"))
    if -1 in key:
        entries.append((key[-1], "noise"))
    if isinstance(fit, Partition) and _has_centroids_in(fit, table):
        at = fit.centroids[table.columns].to_numpy()
        height = at[:, 1] if p == 2 else np.arange(len(at))
        marks = ax.scatter(at[:, 0], height, 110, INK, marker="X", edgecolors="white", zorder=3)
        entries.append((marks, "centroid"))
    if entries:
        legend = ax.legend(*zip(*entries, strict=True), loc="upper left", bbox_to_anchor=(1, 1))
        for handle in legend.legend_handles:
            handle.set(sizes=[40])  # type: ignore[union-attr]

    ax.set(xlabel=literal(table.columns[0]), ylabel=literal(table.columns[-1]))
    if p == 1:
        ax.set(ylabel="Cluster", yticks=[])
    elif np.ptp(x) < 5 * np.ptp(y) and np.ptp(y) < 5 * np.ptp(x):
        ax.set_aspect("equal", adjustable="datalim")  # so that what looks near is near
    return ax


def _has_centroids_in(fit: Partition, table: Table) -> bool:
    """Whether the centroids are the means of these points, and not of a rescaled copy."""
    if not table.columns.isin(fit.centroids.columns).all():
        return False
    means = pd.DataFrame(table.values).groupby(cluster_labels(fit.labels, table)[0]).mean()
    at = fit.centroids[table.columns].to_numpy()
    close = 1e-6 * np.ptp(table.values, axis=0)
    return means.shape == at.shape and np.allclose(means, at, rtol=1e-12, atol=close)


def dendrogram(
    tree: Hierarchy,
    ax: Axes | None = None,
    *,
    k: int | None = None,
    height: float | None = None,
    labels: Data = None,
) -> Axes:
    """Draw the merges as a tree, each at its height.

    Parameters
    ----------
    tree : Hierarchy
        The result of `fit_hierarchical`.
    k, height : optional
        A cut, as for `tree.cut`. Its clusters take the colours and shapes that `clusters` gives
        them. A dashed line marks it, unless an inversion or a tie leaves no level that does.
    labels : sequence, optional
        A name for each row, in place of the index. Past 80 rows the leaves are not named.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ax = ml.plots.dendrogram(ml.fit_hierarchical([0, 1, 5, 7]), k=2)
    """
    expect(tree, Hierarchy, "ml.fit_hierarchical(X)")
    n, heights = len(tree.index), tree.heights.to_numpy()
    names = tree.index
    if labels is not None:
        given = group_labels(labels, names)
        names = given.classes[given.codes]
    is_cut = k is not None or height is not None

    order, brackets = laid_out(tree.merges.to_numpy(float))
    cluster = tree.cut(k, height=height).to_numpy()[order] if is_cut else np.full(n, -1)
    # A bracket whose two ends stand over one cluster lies within it.
    left, right = cluster[brackets[:, 1:3, 0].round().astype(int)].T
    group = np.where(left == right, left, -1)

    ax = axes_or_new(ax)
    colours = [INK if g < 0 else group_style(g)["color"] for g in group]
    width = float(np.clip(150 / n, 0.5, 1.4))
    branches = LineCollection(list(brackets), colors=colours, linewidths=width)
    branches.sticky_edges.y.append(0)  # unlike set_ylim, lets a shared axis grow for a taller tree
    ax.add_collection(branches)
    if is_cut:
        marks = pd.Series(np.arange(n), cluster)
        if n > MAX_NAMED_LEAVES:  # one mark under the middle of each cluster
            marks = marks.groupby(level=0).mean()
        for style, at in marks.groupby(marks.index % MOST_GROUPS):
            ax.scatter(at, 0 * at, 22, lw=0, clip_on=False, zorder=3, **group_style(style))
        below, above = heights[group >= 0].max(initial=0), heights[group < 0].min(initial=np.inf)
        level = (below + above) / 2 if height is None else height
        if below <= level < above:
            ax.axhline(level, **GUIDE)

    ax.autoscale_view()
    margin = max(0.7, n / 100)
    linkage = tree.linkage.replace("ward", "Ward")
    ax.set(xlim=(-margin, n - 1 + margin), ylabel=f"Height ({linkage} linkage)", xticks=[])
    ax.grid(False, axis="x")
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(axis="x", length=0, pad=6)
    if n > MAX_NAMED_LEAVES:
        ax.set_xlabel(f"{n:,} rows", labelpad=8)
    else:
        text = [literal(name) for name in names[order]]
        room = 72 * ax.bbox.width / ax.figure.dpi / n  # points for each leaf
        upright = 7 * max(map(len, text)) < room
        ax.set_xticks(range(n), text, rotation=0 if upright else 90, fontsize=min(10, room))
    return ax


def elbow(fits: Iterable[Partition], ax: Axes | None = None) -> Axes:
    """Draw the SSE against k, given a fit for each k. Look for where the fall slows.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ax = ml.plots.elbow([ml.fit_kmeans([0, 1, 5, 7], k) for k in (1, 2, 3)])
    """
    fits = list(fits) if isinstance(fits, Iterable) else []
    if not fits or not all(isinstance(fit, Partition) for fit in fits):
        raise InputError("fits must be a list such as [ml.fit_kmeans(X, k) for k in range(1, 9)].")
    ax = axes_or_new(ax)
    k, sse = np.transpose(sorted((len(fit.centroids), fit.sse) for fit in fits))
    ax.plot(k, sse, **group_style(len(ax.lines)))  # a second curve gets its own look
    ax.update_datalim([(k[0], 0)])
    ax.set(xlabel="Number of clusters, k", ylabel="SSE")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], nbins=14))
    return ax


def k_distance(distances: Data, ax: Axes | None = None, *, eps: float | None = None) -> Axes:
    """Draw the result of `k_distances` in rising order. A good eps lies near the knee.

    With `eps`, a line marks it: the rows on or under the line are the core points.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ax = ml.plots.k_distance(ml.k_distances([0, 1, 2, 9], 3), eps=2)
    """
    rising = np.sort(_one_column(distances, "distances", "k_distances").values[:, 0])
    ax = axes_or_new(ax)
    ax.plot(np.arange(1, len(rising) + 1), rising)
    if eps is not None:
        eps = real_number(eps, "eps", low=0, strict=True)
        ax.axhline(eps, **GUIDE)
        note = f"ε = {eps:g}: {np.sum(rising <= eps):,} of {len(rising):,} rows are core"
        ax.annotate(note, (0, eps), (6, 4), ax.get_yaxis_transform(), "offset points")
    ax.set(xlabel="Rows, in order of k-distance", ylabel="k-distance")
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax


def silhouette(widths: Data, labels: Data, ax: Axes | None = None) -> Axes:
    """Draw the result of `ml.silhouette` cluster by cluster, with a line at the mean width.

    Examples
    --------
    >>> import mlcourse as ml
    >>> labels = [0, 0, 1, 1]
    >>> ax = ml.plots.silhouette(ml.silhouette([0, 1, 5, 7], labels), labels)
    """
    table = _one_column(widths, "widths", "silhouette")
    values = table.values[:, 0]
    codes, names = cluster_labels(labels, table)
    ax = axes_or_new(ax)
    top, gap, ticks = 0.0, len(values) / max(40, 4 * len(names)), {}
    groups = [*enumerate(names), *[(-1, "noise")] * bool((codes < 0).any())]
    for group, name in groups:
        bars, look = np.sort(values[codes == group])[::-1], group_style(group)
        edges, middle = top + np.arange(len(bars) + 1), top + len(bars) / 2
        ax.fill_betweenx(edges, np.append(bars, bars[-1]), step="post", color=look["color"], lw=0)
        if len(names) <= MAX_NAMED_GROUPS:
            ticks[middle] = f"{literal(name)} (n = {len(bars):,})"
            ax.plot(0, middle, transform=ax.get_yaxis_transform(), clip_on=False, **look)
        top = edges[-1] + gap
    ax.axvline(0, color=MUTED, linewidth=0.8)
    ax.axvline(values.mean(), **GUIDE)
    note = f"mean {values.mean():.2f}".replace("-", "−")
    ax.text(values.mean(), 1.01, note, transform=ax.get_xaxis_transform(), ha="center", va="bottom")
    ax.set(xlim=(min(values.min(), 0) - 0.06, 1), ylim=(top, -gap), xlabel="Silhouette width")
    ax.set_yticks(list(ticks), list(ticks.values()))
    ax.tick_params(axis="y", length=0, pad=8)
    ax.grid(False, axis="y")
    ax.spines["left"].set_visible(False)
    return ax


def _one_column(values: Data, name: str, source: str) -> Table:
    table = numeric_table(values, name=name)
    if len(table.columns) != 1:
        raise InputError(f"{name} must hold one number for each row: the result of ml.{source}.")
    return table
