"""Kernel PCA: principal components of features that are known only by their inner products."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._base.arguments import at_most, one_of, real_number
from .._base.blocks import blocks
from .._base.messages import InputError, counted
from .._base.ties import orient
from .._distances import squared_distances
from .._inputs import Data, numeric_table
from ..core import Matrix, Vector
from ..core.kernel_pca import centre_kernel, kernel_scores
from ..scaling import column_means
from ._solvers import quick_eigenpairs
from .pca import Components, component_count, labelled

MAX_ROWS = 10_000  # the n × n kernel matrix then takes 0.8 GB


# Centring removes any constant from a kernel. These leave out the 1, which would otherwise drown
# the rest when gamma is small.
KERNELS: dict[str, Callable[[Matrix, Matrix, float], Matrix]] = {
    "rbf": lambda A, B, gamma: np.expm1(-gamma * squared_distances(A, B)),
    "quadratic": lambda A, B, gamma: (product := gamma * A @ B.T) * (2 + product),
    "linear": lambda A, B, gamma: A @ B.T,
}


@dataclass(frozen=True, eq=False, repr=False)
class KernelPCAFit(Components):
    """Principal components in a kernel's feature space. There are no loadings to read.

    Attributes
    ----------
    scores : DataFrame
        Rows × components, each signed so that its largest score is positive.
    variance : Series
        The variance of each component's scores.
    pve : Series
        Its share of the total variance in the feature space.
    cumulative_pve : Series
        The running total of `pve`.
    kernel : str
        The kernel's name.
    gamma : float
        The gamma that was used.
    center : Series
        The column means, which are subtracted before the kernel is applied.
    """

    kernel: str
    gamma: float
    center: pd.Series
    _rows: Matrix
    _kernel_means: Vector

    def transform(self, X: Data) -> pd.DataFrame:
        """Return the scores of new rows, from their kernel values with the fitted rows.

        Examples
        --------
        >>> import mlcourse as ml
        >>> fit = ml.fit_kernel_pca([[0], [1], [5]], 1, kernel="linear")
        >>> fit.transform([[4]])["PC1"].round(6).tolist()
        [2.0]
        """
        table = numeric_table(X, like=self.center.index)
        weights = self.scores.to_numpy() / (self.variance.to_numpy() * (len(self._rows) - 1))
        rows, scores = table.values - self.center.to_numpy(), []
        for block in blocks(len(rows), len(self._rows)):
            K = KERNELS[self.kernel](rows[block], self._rows, self.gamma)
            scores.append(centre_kernel(K, self._kernel_means) @ weights)
        return pd.DataFrame(np.vstack(scores), table.index, self.scores.columns)


def fit_kernel_pca(
    X: Data, n_components: int = 2, *, kernel: str = "rbf", gamma: float | None = None
) -> KernelPCAFit:
    """Find principal components that may curve, by diagonalising the centred kernel matrix.

    Parameters
    ----------
    X : table
        At most 10,000 rows. The columns are centred, and not scaled.
    n_components : int
        How many to keep. There may be more than X has columns.
    kernel : {"rbf", "quadratic", "linear"}
        exp(−γ‖x − y‖²), (1 + γ xᵀy)², or xᵀy, which gives ordinary PCA.
    gamma : float, optional
        γ. The default is 1 over the total variance of the columns.

    Examples
    --------
    >>> import mlcourse as ml
    >>> near_and_far = [[1, 0], [0, 1], [-1, 0], [0, -1], [3, 0], [0, 3], [-3, 0], [0, -3]]
    >>> fit = ml.fit_kernel_pca(near_and_far, 3, gamma=0.2)
    >>> fit.scores["PC3"].round(2).tolist()
    [0.38, 0.38, 0.38, 0.38, -0.38, -0.38, -0.38, -0.38]
    """
    table = numeric_table(X)
    n = len(table.values)
    cost = f"Its kernel matrix would take {8e-9 * n * n:,.1f} GB."
    at_most(n, MAX_ROWS, "X has {} rows", f"{cost} Fit X.sample({MAX_ROWS}); transform the rest.")
    m = component_count(n_components, n, n)
    kernel = one_of(kernel, "kernel", KERNELS)
    center = column_means(table.values)
    rows = table.values - center
    if not rows.any():
        raise InputError("X has no variance to share among components: every row is the same.")

    K = np.empty((n, n))
    with np.errstate(all="ignore"):  # an overflow is refused below
        if gamma is None:
            gamma = float((n - 1) / np.vdot(rows, rows))
        else:
            gamma = real_number(gamma, "gamma", low=0, strict=True)
        for block in blocks(n, n):
            K[block] = KERNELS[kernel](rows[block], rows, gamma)
        kernel_means = K.mean(axis=0)
        for block in blocks(n, n):
            K[block] = centre_kernel(K[block], kernel_means)
        total = K.trace()
    if not 1e-280 < total < 1e280:
        raise InputError("The kernel overflows or vanishes. Standardise X, or change gamma.")

    with np.errstate(invalid="ignore"):  # an eigenvalue of 0 can round to below it
        scores = orient(kernel_scores(K, m, eigenpairs=quick_eigenpairs))
    squares = (scores**2).sum(axis=0)
    found = (squares > 1e-12 * total).sum()
    if found < m:
        has = f"only {counted(found, 'component')} above rounding error"
        raise InputError(f"With this kernel X has {has}. Set n_components={found}.")
    return KernelPCAFit(
        *labelled(scores, table.index, squares / (n - 1), total / (n - 1)),
        kernel=kernel,
        gamma=gamma,
        center=pd.Series(center, table.columns, name="center"),
        _rows=rows,
        _kernel_means=kernel_means,
    )
