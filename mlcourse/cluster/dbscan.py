"""DBSCAN: clusters are chains of points in dense regions, and the rest is noise."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._base.arguments import real_number, whole_number
from .._base.messages import counted
from .._distances import chosen_metric, given_distances, points_for
from .._inputs import Data, numeric_table
from ..core import Matrix
from ..core.dbscan import Wave, dbscan_steps
from ._neighbours import Neighbourhoods, components, distinct_points
from ._search import nearest

KINDS = pd.CategoricalDtype(["core", "border", "noise"])
METRICS = ("euclidean", "precomputed")
MOST_SEARCHED = 10**8  # cells, which take a few tenths of a second


@dataclass(frozen=True, eq=False, repr=False)
class DBSCAN:
    """Dense clusters and noise.

    Attributes
    ----------
    labels : Series
        Each row's cluster, numbered from 0 in the order of their first rows. Noise is −1.
    kind : Series
        Whether each row is "core", "border" or "noise".
    eps : float
        The radius that was used.
    min_points : int
        The count that was used.
    """

    labels: pd.Series
    kind: pd.Series
    eps: float
    min_points: int

    def __repr__(self) -> str:
        k, noise = self.labels.max() + 1, (self.labels < 0).sum()
        return f"<DBSCAN: {len(self.labels):,} rows, {counted(k, 'cluster')}, {noise:,} noise>"


def fit_dbscan(X: Data, eps: float, min_points: int, *, metric: str | None = None) -> DBSCAN:
    """Find clusters of any shape as connected dense regions.

    A core point has at least `min_points` rows at distance ≤ `eps`, itself included. Core points
    within `eps` of each other share a cluster. Any other row within `eps` of a core point is a
    border point, and joins its nearest; a tie is settled by the coordinates, so the order of
    the rows never changes a cluster. The remaining rows are noise.

    Parameters
    ----------
    X : table
        Observations in rows. Columns in unlike units usually need `standardize` first.
    eps : float
        The radius of a neighbourhood. `k_distances` helps to choose it.
    min_points : int
        How many rows make a neighbourhood dense.
    metric : {"euclidean", "precomputed"}, optional
        With "precomputed", X is a square table of distances, and a tie goes to the first row.
        The default is Euclidean, unless X looks like such a table.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_dbscan([0, 1, 2, 9], eps=1, min_points=3)
    >>> fit.labels.tolist(), fit.kind.tolist()
    ([0, 0, 0, -1], ['border', 'core', 'border', 'noise'])
    """
    table = numeric_table(X)
    eps = real_number(eps, "eps", low=0, strict=True)
    min_points = whole_number(min_points, "min_points")
    # The clusters that `dbscan_steps` grows one by one are the connected groups of core points.
    if chosen_metric(table, metric, METRICS) == "precomputed":
        D = given_distances(table)
        core = (eps >= D).sum(axis=1) >= min_points
        D[:, ~core] = np.inf
        owner = np.where(D.min(axis=1) <= eps, D.argmin(axis=1), -1)
        groups = components(len(D), *np.nonzero((eps >= D) & core[:, None]))
    else:
        near = Neighbourhoods(points_for(table), eps, min_points)
        core, owner, groups = near.core[near.position], near.owner[near.position], near.groups()
    noise = owner < 0
    labels = np.full(len(owner), -1)
    labels[~noise] = pd.factorize(groups[owner[~noise]])[0]
    kinds = pd.Categorical.from_codes(np.where(core, 0, 1 + noise), dtype=KINDS)
    kind = pd.Series(kinds, table.index, name="kind")
    return DBSCAN(pd.Series(labels, table.index, name="cluster"), kind, eps, min_points)


def waves(X: Matrix, eps: float, min_points: int) -> Iterator[Wave]:
    """Yield the first waves of `dbscan_steps`, given core points and owners as the fit finds them.

    Each row of a wave may search the whole table, so on a large one the waves end early.
    """
    near = Neighbourhoods(X, eps, min_points)
    first_row = np.append(np.unique(near.position, return_index=True)[1], -1)
    core = near.core[near.position]
    owner = np.where(core, np.arange(len(X)), first_row[near.owner[near.position]])
    searched = 0
    for wave in dbscan_steps(X, eps, min_points, lambda *_: core, lambda *_: owner):
        yield wave
        if (searched := searched + len(wave.rows) * X.size) > MOST_SEARCHED:
            return


def k_distances(X: Data, min_points: int, *, metric: str | None = None) -> pd.Series:
    """Return the smallest eps at which each row is a core point.

    That is the distance to its `min_points`-th nearest row, counting itself as the first.
    The result is in the rows' order; `plots.k_distance` sorts it. `metric` is as for
    `fit_dbscan`.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.k_distances([0, 1, 2, 9], min_points=3).tolist()
    [2.0, 1.0, 2.0, 8.0]
    """
    table = numeric_table(X)
    min_points = whole_number(min_points, "min_points", high=len(table.values))
    if chosen_metric(table, metric, METRICS) == "precomputed":
        distances = np.sort(given_distances(table))[:, min_points - 1]
    else:
        points, position, pool = distinct_points(points_for(table), copies=min_points)
        distances = nearest(points[pool], points, [min_points])[0][position, 0]
    return pd.Series(distances, table.index, name="k-distance")
