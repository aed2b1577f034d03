"""k-means by Lloyd's algorithm."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._inputs import Codes, Data, InputError, Matrix, numeric_table, one_of, whole_number
from ..core.kmeans import KMeansStep, kmeans_steps
from ..distances import points_for, unit_rows
from ..iteration import Run, Trace, run, warn_unconverged
from ._bookkeeping import Margins, Sketch, Totals
from .starts import STARTS, require_distinct

MAX_STEPS = 5000


def best_of(X: Matrix, starts: Iterable[Matrix], cosine: bool = False) -> Run[KMeansStep]:
    """Do what the core's `best_run` does, but skip the rows which cannot change cluster."""
    sketch = Sketch(X)

    def run_from(start: Matrix) -> Run[KMeansStep]:
        margins, totals = Margins(sketch, start), Totals(len(X), len(start))

        def update(X: Matrix, labels: Codes, k: int) -> Matrix:
            means = totals.cluster_means(X, labels, k)
            return unit_rows(means) if cosine else means

        return run(
            kmeans_steps(X, start, margins.nearest_centroid, update, totals.total_error),
            max_steps=MAX_STEPS,
            settled=lambda _, step: step.changed == 0,
            advice="Try another seed or a smaller k.",
        )

    runs = map(run_from, starts)
    best = next(runs)
    for other in runs:
        # Runs that find the same clusters differ by rounding, which must not pick the winner.
        if other.steps[-1].sse < best.steps[-1].sse * (1 - 1e-12):
            best = other
    return best


def _labelled(X: Matrix, centroids: Matrix, index: pd.Index) -> pd.Series:
    labels = Margins(Sketch(X), centroids).nearest_centroid(X, centroids)
    return pd.Series(labels, index, dtype=np.intp, name="cluster")


@dataclass(frozen=True, eq=False, repr=False)
class KMeans:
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
    metric : str
        The distance that was used.
    """

    centroids: pd.DataFrame
    labels: pd.Series
    sse: float
    steps: Trace[KMeansStep]
    converged: bool
    metric: str

    def predict(self, X: Data) -> pd.Series:
        """Return the cluster whose centroid is nearest to each new row."""
        table = numeric_table(X, like=self.centroids.columns)
        return _labelled(points_for(table, self.metric), self.centroids.to_numpy(), table.index)

    def __repr__(self) -> str:
        return f"<KMeans: {len(self.labels):,} rows, k = {len(self.centroids)}, SSE {self.sse:.6g}>"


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
        choose = STARTS[one_of(init, "init", list(STARTS))]
        starts = [choose(points, k, rng) for _ in range(restarts)]
    else:
        starts = [points_for(numeric_table(init, like=table.columns, name="init"), metric).copy()]
        if len(starts[0]) != k:
            raise InputError(
                f"init needs a row for each of k = {k} clusters, not {len(starts[0])}."
            )

    best = best_of(points, starts, cosine)
    if not best.converged:
        warn_unconverged(best.stop_reason)
    last = best.steps[-1]
    return KMeans(
        pd.DataFrame(last.centroids, pd.RangeIndex(k, name="cluster"), table.columns, copy=True),
        _labelled(points, last.centroids, table.index),
        last.sse,
        best.steps,
        best.converged,
        metric,
    )
