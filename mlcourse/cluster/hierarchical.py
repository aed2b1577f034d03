"""Agglomerative clustering. SciPy does the merging; this file checks it and cuts the tree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from .._base.arguments import at_most, one_of, real_number, whole_number
from .._base.messages import InputError
from .._distances import chosen_metric, given_distances, points_for
from .._inputs import Data, numeric_table
from .tree import cut_tree, dendrogram

LINKAGES = ("single", "complete", "average", "ward", "centroid")
MAX_ROWS = 20_000  # two copies of the n(n − 1)/2 distances then take 3.2 GB


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """A tree of clusters. Nodes 0 to n − 1 are the rows, and merge t makes node n + t.

    Attributes
    ----------
    merges : DataFrame
        For each merge in order: the nodes `left` and `right`, the `height` at which they join
        and the new cluster's `size`. `merges.to_numpy(float)` is SciPy's linkage matrix.
    heights : Series
        The heights, in merge order. With centroid linkage they can fall: an inversion.
    order : ndarray
        The rows' positions from left to right in the dendrogram, as for `X.iloc[order]`.
    index : Index
        The rows' labels.
    linkage : str
        The distance between clusters that was used.
    metric : str
        The distance between rows that was used.
    """

    merges: pd.DataFrame
    index: pd.Index
    linkage: str
    metric: str

    @property
    def heights(self) -> pd.Series:
        return self.merges["height"]

    @property
    def order(self) -> np.ndarray:
        return dendrogram(self.merges.to_numpy(float))[0]

    def cut(self, k: int | None = None, *, height: float | None = None) -> pd.Series:
        """Return each row's cluster, numbered in the order of their first rows.

        Parameters
        ----------
        k : int
            Undo the last k − 1 merges, which leaves exactly k clusters.
        height : float
            Keep a merge if it and every merge inside it are at this height or lower.

        Examples
        --------
        >>> import mlcourse as ml
        >>> ml.fit_hierarchical([0, 1, 5, 7]).cut(height=1.5).tolist()
        [0, 0, 1, 2]
        """
        n, tree = len(self.index), self.merges.to_numpy(float)
        if (k is None) == (height is None):
            raise InputError("Give either k or height, as in cut(k=3) or cut(height=2.5).")
        if k is not None:
            kept = np.arange(n - 1) < n - whole_number(k, "k", high=n)
        else:
            kept = scipy.cluster.hierarchy.maxdists(tree) <= real_number(height, "height", low=0)
        return pd.Series(pd.factorize(cut_tree(tree, kept))[0], self.index, name="cluster")

    def __repr__(self) -> str:
        n = len(self.index)
        return f"<Hierarchy: {n:,} rows, {self.linkage} linkage, {self.metric} distance>"


def fit_hierarchical(X: Data, *, linkage: str = "complete", metric: str | None = None) -> Hierarchy:
    """Merge the two closest clusters, from single rows until one cluster is left.

    Parameters
    ----------
    X : table
        Observations in rows, at most 20,000: every distance between two rows is stored.
    linkage : {"single", "complete", "average", "ward", "centroid"}
        The distance between two clusters: the least, greatest or mean distance between their
        rows; √(2 × the rise in SSE), as R's `ward.D2`; or the distance between their means.
    metric : {"euclidean", "cosine", "correlation", "precomputed"}, optional
        The distance between two rows. Cosine and correlation are 1 − cos θ and 1 − r. With
        "precomputed", X is a square table of distances, which Ward and centroid linkage take to
        be Euclidean. The default is Euclidean, unless X looks like such a table.

    Examples
    --------
    >>> import mlcourse as ml
    >>> tree = ml.fit_hierarchical([0, 1, 5, 7], linkage="single")
    >>> tree.heights.tolist(), tree.cut(k=2).tolist()
    ([1.0, 2.0, 4.0], [0, 0, 1, 1])
    """
    one_of(linkage, "linkage", LINKAGES)
    if linkage in ("ward", "centroid") and metric in ("cosine", "correlation"):
        raise InputError(
            f"linkage={linkage!r} works with the clusters' means, which needs Euclidean distance. "
            f"With metric={metric!r}, use 'single', 'complete' or 'average'."
        )
    table = numeric_table(X)
    n = len(table.values)
    if n < 2:
        raise InputError("X has 1 row, and merging needs at least 2.")
    cost = f"Its distances would take {8e-9 * n * n:,.1f} GB."
    at_most(n, MAX_ROWS, "X has {} rows", f"{cost} Cluster X.sample(5000), or use fit_kmeans.")
    metric = chosen_metric(table, metric)
    if metric == "precomputed":
        distances = scipy.spatial.distance.squareform(given_distances(table), checks=False)
    elif metric == "euclidean":
        distances = scipy.spatial.distance.pdist(points_for(table))
    else:
        distances = scipy.spatial.distance.pdist(points_for(table, metric), "sqeuclidean")
        distances /= 2
    tree = scipy.cluster.hierarchy.linkage(distances, linkage)
    merges = pd.DataFrame(tree, columns=["left", "right", "height", "size"]).rename_axis("merge")
    merges = merges.astype({"left": int, "right": int, "size": int})
    return Hierarchy(merges, table.index, linkage, metric)
