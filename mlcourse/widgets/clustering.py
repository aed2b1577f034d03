"""Steppers for clustering. Each checks the user's data, and hands plain arrays to its scene."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from .._base.arguments import one_of, real_number, whole_number
from .._base.groups import MOST_GROUPS
from .._base.messages import InputError, counted
from .._distances import chosen_metric, squared_distances
from .._inputs import Data, numeric_table
from ..cluster.bisecting import fit_bisecting_kmeans
from ..cluster.dbscan import fit_dbscan, k_distances, waves
from ..cluster.hierarchical import LINKAGES, fit_hierarchical
from ..cluster.kmeans import fit_kmeans
from ..cluster.starts import require_distinct
from ..core import Codes, Matrix, Vector
from ..core.kmeans import KMeansStep, distinct_rows
from .scenes import bisecting, dbscan, hierarchical, kmeans
from .scenes.view import MOST_DRAWN, View
from .stepper import Choice, Stepper
from .tables import named_tables, view_of

LARGE = 40_000  # cells, past which DBSCAN shows fewer waves
FEW_WAVES = 12


def kmeans_stepper(X: Data, k: int, *, start: Data = "best of 10", seed: int = 0) -> Stepper:
    """Step through k-means: assign the points, move the centroids, and watch the SSE fall.

    A run of more than 30 steps shows its first 29 and its last.

    Parameters
    ----------
    X : table, or dict of DataFrames
        The points. A dict adds a control that chooses among its tables.
    k : int
        The number of clusters, at most 56. A control offers others too.
    start : {"best of 10", "k-means++", "random", "crowded"} or k × p array
        The first centroids. The default replays the run that `fit_kmeans` keeps. Each can be
        dragged, and in a table of two columns points can be painted and erased.
    seed : int
        Fixes the random starts.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.kmeans_stepper([[0, 0], [0, 2], [9, 0], [9, 2]], 2)
    >>> stepper.scene.steps[-1].sse
    4.0
    """
    tables = named_tables(X)
    views = {name: view_of(table) for name, table in tables.items()}
    k, seed = whole_number(k, "k", high=MOST_GROUPS), whole_number(seed, "seed", low=0)
    first = next(iter(tables.values()))
    require_distinct(first.values, k)
    starts: dict[str, Any] = {name: name for name in kmeans.STARTS}
    if isinstance(start, str):
        chosen = one_of(start, "start", starts)
        most = _most_clusters(views.values())
        ks = Choice("k", range(1, max(k, most) + 1), k, stored=_nearby(k, most), clears=["start"])
    else:
        given = numeric_table(start, like=first.columns, name="start").values.copy()
        starts, chosen, ks = {"yours": given} | starts, None, Choice("k", [k])
    quick = _if_large(views.values(), find_steps=_fitted_steps, assign=_nearest)
    return Stepper(
        "k-means, half a step at a time",
        partial(kmeans.scene, seed=seed, **quick),
        data=Choice("Data", views, clears=["start", "erased"]),
        k=ks,
        start=Choice("Start", starts, chosen),
    )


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
        Fixes the random starts.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.bisecting_stepper([0, 1, 10, 14], 3)
    >>> stepper.scene.steps[-1].sse
    0.5
    """
    views = {name: view_of(table) for name, table in named_tables(X).items()}
    k = whole_number(k, "k", low=2, high=MOST_GROUPS)
    require_distinct(next(iter(views.values())).X, k)
    ks, fits = _nearby(k, _most_clusters(views.values())), {}
    for name, view in views.items():
        most = len(distinct_rows(view.X, ks[-1]))
        fits[name] = view, list(fit_bisecting_kmeans(view.X, most, seed=seed).steps)
    return Stepper(
        "Bisecting k-means, split by split",
        partial(bisecting.scene, **_if_large(views.values(), find_steps=_fitted_steps)),
        data=Choice("Data", fits),
        k=Choice("k", ks, k),
    )


def hierarchical_stepper(
    X: Data, *, linkage: str = "complete", k: int | None = None, metric: str | None = None
) -> Stepper:
    """Step through agglomerative clustering: merge the closest clusters, and grow the dendrogram.

    Past 30 rows, the frames show the last 29 merges.

    Parameters
    ----------
    X : table, or dict of DataFrames
        The points, at most 20,000. A dict adds a control that chooses among its tables.
    linkage : {"single", "complete", "average", "ward", "centroid"}
        As in `fit_hierarchical`. Up to 2,000 rows, a control offers the others too.
    k : int, optional
        At most 30. The frame with k clusters is coloured as `cut(k)` numbers them, and is printed.
    metric : "euclidean", optional
        Says that the rows are observations, if X looks like a table of distances.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.hierarchical_stepper([0, 1, 5, 7])
    >>> [(level.k, level.height) for level in stepper.scene.steps]
    [(4, 0.0), (3, 1.0), (2, 2.0), (1, 7.0)]
    """
    one_of(linkage, "linkage", LINKAGES)
    views = _observations(X, metric)
    sizes = [len(view.X) for view in views.values()]
    if k is not None:
        k = whole_number(k, "k", high=min(hierarchical.MOST_LEAVES, *sizes))
    linkages = LINKAGES if max(sizes) <= MOST_DRAWN else [linkage]

    def tree(view: View, linkage: str) -> Matrix:
        return fit_hierarchical(view.X, linkage=linkage, metric="euclidean").merges.to_numpy(float)

    trees = {name: (v, {kind: tree(v, kind) for kind in linkages}) for name, v in views.items()}
    return Stepper(
        "Hierarchical clustering, merge by merge",
        partial(hierarchical.scene, k=k, **_if_large(views.values(), squares=squared_distances)),
        keep_step=True,
        view=Choice("Data", trees),
        linkage=Choice("Linkage", linkages, linkage),
    )


def dbscan_stepper(X: Data, eps: float, min_points: int, *, metric: str | None = None) -> Stepper:
    """Step through DBSCAN: find the core points, grow each cluster, and call the rest noise.

    A long run shows its first 52 waves and then its result. A table of more than 40,000 cells
    shows at most 12, and has no control for `min_points`. In a table of two columns, points can be
    painted and erased.

    Parameters
    ----------
    X : table, or dict of DataFrames
        The points. A dict adds a control that chooses among its tables.
    eps : float
        The radius of a neighbourhood. A slider changes it.
    min_points : int
        How many rows make a neighbourhood dense. A slider changes it.
    metric : "euclidean", optional
        Says that the rows are observations, if X looks like a table of distances.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.dbscan_stepper([0, 1, 2, 9], eps=1, min_points=3)
    >>> stepper.scene.captions[-1]
    'Result: 1 cluster, with 1 core point and 2 border points. That leaves 1 point as noise.'
    """
    views = _observations(X, metric)
    rows = min(len(view.X) for view in views.values())
    eps = real_number(eps, "eps", low=0, strict=True)
    min_points = whole_number(min_points, "min_points")
    if min_points > rows:
        raise InputError(
            f"X has only {counted(rows, 'row')}, so no circle can hold {min_points:,}. "
            "Lower min_points."
        )
    radii = {i: float(f"{eps * 2 ** (i / 20):.2g}") for i in range(-60, 41)} | {0: eps}
    counts = sorted({*range(1, min(rows, 30) + 1), min_points, min(2 * min_points, rows)})
    if any(view.X.size > LARGE for view in views.values()):
        counts = [min_points]
    stored = [m for m in (min_points, 2 * min_points) if m in counts]
    quick = _if_large(views.values(), search=_fitted_waves, measure=_fitted_distances)
    return Stepper(
        "DBSCAN, one wave at a time",
        partial(dbscan.scene, **quick),
        data=Choice("Data", views, clears=["erased"]),
        eps=Choice(
            "ε", sorted(radii.values()), eps, slider=True, stored=map(radii.get, (-10, 0, 10))
        ),
        min_points=Choice("min_points", counts, min_points, slider=True, stored=stored),
    )


def _observations(X: Data, metric: str | None) -> dict[Any, View]:
    """Return a view of each table. One that looks like distances has no points to draw."""
    tables = named_tables(X)
    if metric == "precomputed":
        raise InputError(
            "A stepper draws observations, so it cannot take a table of distances. "
            "Pass metric='precomputed' to fit_hierarchical or fit_dbscan instead."
        )
    for table in tables.values():
        chosen_metric(table, metric, ("euclidean",))
    return {name: view_of(table) for name, table in tables.items()}


def _most_clusters(views: Iterable[View]) -> int:
    return min(MOST_GROUPS, *(len(view.X) for view in views))


def _nearby(k: int, most: int) -> list[int]:
    """Return k, and those of its neighbours that can be drawn."""
    return [j for j in (k - 1, k, k + 1) if j == k or 1 < j <= most]


def _if_large(views: Iterable[View], **quicker: Any) -> dict[str, Any]:
    """Return the fits' quicker functions for a large table. A browser could not call them."""
    large = any(len(view.X) > MOST_DRAWN or view.X.size > 2 * MOST_DRAWN for view in views)
    return quicker if large else {}


def _fitted_steps(X: Matrix, k: int, init: Data, restarts: int, seed: int) -> Sequence[KMeansStep]:
    return fit_kmeans(X, k, init=init, restarts=restarts, seed=seed).steps


def _nearest(X: Matrix, centroids: Matrix) -> Codes:
    return squared_distances(X, centroids).argmin(axis=1)


def _fitted_waves(X: Matrix, eps: float, min_points: int, _: Any) -> dbscan.Found:
    fit = fit_dbscan(X, eps, min_points, metric="euclidean")
    most = FEW_WAVES if X.size > LARGE else dbscan.MOST_WAVES
    shown = list(islice(waves(X, eps, min_points), most + 1))
    return dbscan.Found(shown, fit.labels.to_numpy(), (fit.kind == "core").to_numpy())


def _fitted_distances(X: Matrix, min_points: int) -> Vector:
    return k_distances(X, min_points, metric="euclidean").to_numpy()
