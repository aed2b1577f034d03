"""k-means by Lloyd's algorithm."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._base.arguments import one_of, whole_number
from .._base.messages import InputError
from .._distances import points_for, squared_distances, unit_rows
from .._inputs import Data, numeric_table
from ..core import Matrix
from ..core.kmeans import KMeansStep
from ..iteration import Run, S, warn_unconverged
from ._bookkeeping import Margins, Sketch, best_of
from .starts import require_distinct, starts_for


def _labelled(X: Matrix, centroids: Matrix, index: pd.Index) -> pd.Series:
    labels = Margins(Sketch(X, squared_distances), centroids).nearest_centroid(X, centroids)
    return pd.Series(labels, index, dtype=np.intp, name="cluster")


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Run[S]):
    """Clusters around centroids, as either kind of k-means finds them."""

    centroids: pd.DataFrame
    labels: pd.Series
    sse: float

    def __repr__(self) -> str:
        n, k = len(self.labels), len(self.centroids)
        return f"<{type(self).__name__}: {n:,} rows, k = {k}, SSE {self.sse:.6g}>"


@dataclass(frozen=True, eq=False, repr=False)
class KMeans(Partition[KMeansStep]):
    """The best run of k-means.

    Attributes
    ----------
    centroids : DataFrame
        A row for each cluster. With cosine distance, each has length 1.
    labels : Series
        Each row's cluster, from 0 to k − 1.
    sse : float
        The sum of squared distances from rows to their centroids. With cosine distance the
        rows are scaled to length 1, so this is 2 Σ(1 − cos θ).
    steps : Trace
        The run, from its start. Each step has `centroids`, `sse` and `changed`.
    converged : bool
        Whether the labels stopped changing.
    stop_reason : str
        Why the run ended.
    metric : str
        The distance that was used.
    """

    metric: str

    def predict(self, X: Data) -> pd.Series:
        """Return the cluster whose centroid is nearest to each new row."""
        table = numeric_table(X, like=self.centroids.columns)
        return _labelled(points_for(table, self.metric), self.centroids.to_numpy(), table.index)


def fit_kmeans(
    X: Data,
    k: int,
    *,
    init: Data = "k-means++",
    restarts: int = 10,
    metric: str = "euclidean",
    seed: int = 0,
) -> KMeans:
    """Find k clusters with a small sum of squared errors (SSE).

    Parameters
    ----------
    X : table
        Observations in rows. Columns in unlike units usually need `standardize` first.
    k : int
        The number of clusters. One that empties restarts at the row farthest from its centroid.
    init : {"k-means++", "random"} or table
        How to choose the first centroids, or the k centroids themselves for a single run.
        k-means++ is the greedy kind: it keeps the best of a few draws for each centroid.
    restarts : int
        How many starts to try. The run with the lowest SSE is kept.
    metric : {"euclidean", "cosine"}
        Cosine distance compares the rows' directions and ignores their lengths.
    seed : int
        Fixes the random starts.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_kmeans([0, 1, 10, 11], k=2, init=[0, 1])
    >>> fit.labels.tolist(), fit.centroids["x1"].tolist(), fit.sse
    ([0, 0, 1, 1], [0.5, 10.5], 1.0)
    """
    table = numeric_table(X)
    k = whole_number(k, "k")
    restarts = whole_number(restarts, "restarts")
    cosine = one_of(metric, "metric", ("euclidean", "cosine")) == "cosine"
    rng = np.random.default_rng(whole_number(seed, "seed", low=0))
    points = points_for(table, metric)
    if cosine:  # a row and its multiple can differ by rounding
        require_distinct(points.round(12), k, "direction")
    else:
        require_distinct(points, k)

    if isinstance(init, str):
        starts = list(starts_for(points, k, init, rng, restarts))
    else:
        starts = [points_for(numeric_table(init, like=table.columns, name="init"), metric).copy()]
        if (given := len(starts[0])) != k:
            raise InputError(f"init needs a row for each of k = {k} clusters, not {given}.")

    best = best_of(points, starts, squared_distances, unit_rows if cosine else np.asarray)
    warn_unconverged(best)
    last = best.steps[-1]
    centroids = pd.DataFrame(last.centroids.copy(), pd.RangeIndex(k, name="cluster"), table.columns)
    labels = _labelled(points, last.centroids, table.index)
    return KMeans(**vars(best), centroids=centroids, labels=labels, sse=last.sse, metric=metric)
