"""DBSCAN: clusters are chains of points in dense regions, and the rest is noise."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from . import Codes, Mask, Matrix, Vector
from .distances import distances


@dataclass(frozen=True, eq=False)
class Wave:
    """The rows that join a cluster in one step. No row is in two waves, and noise is in none.

    Attributes
    ----------
    cluster : int
        The growing cluster; −1 at the start, when no row has been reached.
    depth : int
        How many waves of this cluster came before; 0 for its seed.
    rows : ndarray
        The positions in X of the rows reached.
    """

    cluster: int
    depth: int
    rows: Codes


def neighbourhoods(X: Matrix, eps: float) -> Callable[..., Codes]:
    """Return the function N, where N(i) lists the rows within eps of row i."""
    order = np.lexsort(X.T[::-1])  # by coordinates, so that the rows' order settles no tie
    ranked = np.asfortranarray(X[order])  # stored by columns, which NumPy sums faster
    return lambda i: order[distances(ranked, X[i]) <= eps]


def core_points(X: Matrix, eps: float, min_points: int) -> Mask:
    """Mark the rows that have at least `min_points` rows within eps, counting themselves."""
    N = neighbourhoods(X, eps)
    return np.array([len(N(i)) >= min_points for i in range(len(X))], dtype=bool)


def nearest_cores(X: Matrix, eps: float, core: Mask) -> Codes:
    """Give each row its owner: the nearest core point within eps, or −1 for noise."""
    N = neighbourhoods(X, eps)
    owner = np.where(core, np.arange(len(X)), -1)  # a core point owns itself
    for i in np.flatnonzero(~core):
        near = N(i)
        cores = near[core[near]]
        if len(cores) > 0:  # then i is a border point
            owner[i] = cores[distances(X[cores], X[i]).argmin()]
    return owner


def dbscan_steps(
    X: Matrix,
    eps: float,
    min_points: int,
    find_core: Callable[..., Mask] = core_points,
    find_owners: Callable[..., Codes] = nearest_cores,
) -> Iterator[Wave]:
    """Grow each cluster from a core point, one wave of neighbours at a time.

    Examples
    --------
    >>> import numpy as np
    >>> import mlcourse as ml
    >>> X = np.array([[0.0], [1.0], [2.0], [3.0], [9.0]])
    >>> [wave.rows.tolist() for wave in ml.dbscan_steps(X, 1, min_points=3)]
    [[], [1], [0, 2], [3]]
    """
    N = neighbourhoods(X, eps)
    core = find_core(X, eps, min_points)
    owner = find_owners(X, eps, core)
    cluster, reached = -1, np.zeros(len(X), dtype=bool)
    yield Wave(cluster, 0, rows=np.arange(0))  # no row has been reached yet
    for seed in owner[owner >= 0]:
        if reached[seed]:
            continue
        cluster, depth, wave = cluster + 1, 0, np.array([seed])
        while len(wave) > 0:
            reached[wave] = True
            yield Wave(cluster, depth, wave)
            joining: set[int] = set()
            for i in wave[core[wave]]:  # only core points pass the cluster on
                near = N(i)
                welcome = core[near] | (owner[near] == i)  # a border point waits for its owner
                joining.update(near[welcome & ~reached[near]])
            depth, wave = depth + 1, np.array(sorted(joining), dtype=int)


def dbscan_labels(n: int, waves: Iterable[Wave]) -> Codes:
    """Label n rows with the clusters that reached them. The rest are −1."""
    labels = np.full(n, -1)
    for wave in waves:
        labels[wave.rows] = wave.cluster
    return labels


def k_distances(X: Matrix, min_points: int) -> Vector:
    """Return each row's distance to its `min_points`-th nearest row, counting itself first."""
    return np.array([np.sort(distances(X, x))[min_points - 1] for x in X])
