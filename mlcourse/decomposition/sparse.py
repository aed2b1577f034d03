"""Sparse PCA: components that each use only a few of the columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._base.arguments import whole_number
from .._base.ties import largest, orient
from .._inputs import Data, numeric_table
from ..core import Matrix
from ..core.sparse_pca import SparseStep, sparse_pca_steps
from ..iteration import Run, run, warn_unconverged
from ._centered import Centered
from .pca import LinearComponents, labelled, pca_of_table

STARTS = 10  # of each kind: ordinary components, and single columns


@dataclass(frozen=True, eq=False, repr=False)
class SparsePCAFit(LinearComponents):
    """Components with few non-zero loadings. Their scores may be correlated.

    Attributes
    ----------
    loadings : DataFrame
        Variables × components. The columns have length 1, and need not be orthogonal.
    scores : DataFrame
        The centred and scaled X times the loadings.
    variance : Series
        The variance of each component that the earlier ones do not explain, so that none is
        counted twice.
    pve : Series
        Its share of the whole table's variance.
    cumulative_pve : Series
        The running total of `pve`.
    center : Series
        What each column had subtracted.
    scale : Series
        What each was then divided by: 1 unless `scale=True`.
    converged : bool
        Whether the search for every component settled.
    """

    converged: bool


def fit_sparse_pca(
    X: Data, n_components: int = 2, *, n_nonzero: int, scale: bool = False
) -> SparsePCAFit:
    """Find directions of high variance that each use at most `n_nonzero` columns.

    Trying every set of columns is out of reach, so each component is the best of up to 20 local
    searches. It is then regressed out of the table before the next is sought.

    Parameters
    ----------
    X : table
        Observations in rows. The columns are always centred.
    n_components : int
        How many to find.
    n_nonzero : int
        The most columns that a component may use. With all of them, this is ordinary PCA.
    scale : bool
        Whether to give each column standard deviation 1 first.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_sparse_pca(ml.datasets.load_usarrests(), 1, n_nonzero=2, scale=True)
    >>> fit.loadings["PC1"].round(3).tolist()
    [0.707, 0.707, 0.0, 0.0]
    """
    table = numeric_table(X)
    k = whole_number(n_nonzero, "n_nonzero", high=len(table.columns))
    pca = pca_of_table(table, None, scale)
    m = whole_number(n_components, "n_components", high=pca.rank)
    V = pca.loadings.to_numpy()
    R = (V * np.sqrt(pca.variance.to_numpy())).T  # RᵀR = S, in at most p rows

    runs = []
    for j in range(m):
        runs.append(_best_run(R, V[:, j : j + STARTS], k))
        z = R @ runs[-1].steps[-1].phi
        R = R - np.outer(z, z @ R / (z @ z))  # what is left after regressing on the scores
    worst = min(runs, key=lambda result: result.converged)
    warn_unconverged(worst)

    found = [result.steps[-1] for result in runs]
    Phi = orient(np.column_stack([step.phi for step in found])) + 0.0  # no −0.0
    A = Centered(table.values, pca.center.to_numpy(), pca.scale.to_numpy())
    variance = np.array([step.variance for step in found])
    fields = labelled(A @ Phi, table.index, variance, pca.variance.sum())
    return SparsePCAFit(
        *fields,
        loadings=pd.DataFrame(Phi, table.columns, fields[0].columns),
        center=pca.center,
        scale=pca.scale,
        converged=worst.converged,
    )


def _best_run(R: Matrix, components: Matrix, k: int) -> Run[SparseStep]:
    """Search from some ordinary components, and from the columns that vary most."""
    p = R.shape[1]
    weight = (R**2).sum(axis=0)
    columns = [np.eye(1, p, j)[0] for j in largest(weight, min(p, STARTS))]
    searches = (sparse_pca_steps(R, phi, k, choose=largest) for phi in [*components.T, *columns])
    runs = [run(steps, max_steps=200, settled=_settled) for steps in searches]
    return runs[largest(np.array([result.steps[-1].variance for result in runs]), 1)[0]]


def _settled(old: SparseStep, new: SparseStep) -> bool:
    return abs(new.variance - old.variance) <= 1e-12 * new.variance
