"""Principal component analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._base.arguments import whole_number
from .._base.messages import InputError, counted
from .._base.ties import signs
from .._inputs import Data, SparseTable, Table, default_names, dense_or_sparse_table
from ..core import Matrix, Vector
from ._centered import Centered, centered
from ._solvers import principal_axes


@dataclass(frozen=True, eq=False, repr=False)
class Components:
    """What every kind of principal components has: scores, and the variance that they explain."""

    scores: pd.DataFrame
    variance: pd.Series
    pve: pd.Series
    cumulative_pve: pd.Series

    def __repr__(self) -> str:
        n, m = self.scores.shape
        return (
            f"<{type(self).__name__}: {counted(m, 'component')} of {counted(n, 'row')}, "
            f"explaining {self.cumulative_pve.iloc[-1]:.1%} of the variance>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class LinearComponents(Components):
    """Components whose scores are weighted sums of the centred and scaled columns."""

    loadings: pd.DataFrame
    center: pd.Series
    scale: pd.Series

    def transform(self, X: Data) -> pd.DataFrame:
        """Return the scores of new rows, using the fit's own centre, scale and loadings.

        Examples
        --------
        >>> import mlcourse as ml
        >>> ml.fit_pca([[0, 0], [3, 4], [6, 8]], 1).transform([[9, 12]])["PC1"].round(6).tolist()
        [10.0]
        """
        table = dense_or_sparse_table(X, like=self.loadings.index)
        A = Centered(table.values, self.center.to_numpy(), self.scale.to_numpy())
        return pd.DataFrame(A @ self.loadings.to_numpy(), table.index, self.loadings.columns)


@dataclass(frozen=True, eq=False, repr=False)
class PCAFit(LinearComponents):
    """The principal components of a table, named PC1, PC2, and so on.

    Attributes
    ----------
    loadings : DataFrame
        Φ, variables × components. The columns are orthogonal and have length 1.
    scores : DataFrame
        Z = XΦ for the centred and scaled X, rows × components.
    variance : Series
        The variance λ of each component's scores, dividing by n − 1.
    pve : Series
        The proportion of the whole table's variance that each component explains.
    cumulative_pve : Series
        The running total of `pve`.
    center : Series
        What each column had subtracted.
    scale : Series
        What each was then divided by: 1 unless `scale=True`.
    """

    @property
    def rank(self) -> int:
        """How many of the components vary by more than rounding error."""
        sd = np.sqrt(self.variance.to_numpy())
        offsets = np.abs(self.center / self.scale).to_numpy() @ np.abs(self.loadings.to_numpy())
        real = sd > 1e-13 * sd[0] + np.finfo(float).eps * offsets
        return max(1, int(real.cumprod().sum()))

    def reconstruct(self, m: int) -> pd.DataFrame:
        """Rebuild the table, in its own units, from the first `m` components.

        Examples
        --------
        >>> import mlcourse as ml
        >>> ml.fit_pca([[0, 1], [2, 0], [4, 1]]).reconstruct(1).to_numpy().round(2) + 0
        array([[0.  , 0.67],
               [2.  , 0.67],
               [4.  , 0.67]])
        """
        m = whole_number(m, "m", low=0, high=len(self.variance))
        Z, Phi = self.scores.to_numpy()[:, :m], self.loadings.to_numpy()[:, :m]
        rebuilt = Z @ (Phi.T * self.scale.to_numpy())
        rebuilt += self.center.to_numpy()
        return pd.DataFrame(rebuilt, self.scores.index, self.loadings.index, copy=False)


def fit_pca(X: Data, n_components: int | None = None, *, scale: bool = False) -> PCAFit:
    """Find the orthogonal directions in which a table varies most.

    Each component is signed so that its largest loading is positive (the first, in a tie).

    Parameters
    ----------
    X : table or SciPy sparse array
        Observations in rows. The columns are always centred. A sparse array or DataFrame stays
        sparse if at most a quarter of its components are asked for; otherwise it is filled in,
        up to a limit of 100 million cells.
    n_components : int, optional
        How many to keep. The default is all min(n − 1, p).
    scale : bool
        Whether to give each column standard deviation 1 first.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_pca(ml.datasets.load_usarrests(), scale=True)
    >>> fit.pve.round(4).tolist()
    [0.6201, 0.2474, 0.0891, 0.0434]
    >>> fit.loadings["PC1"].round(3).tolist()
    [0.536, 0.583, 0.278, 0.543]
    """
    return pca_of_table(dense_or_sparse_table(X), n_components, scale)


def pca_of_table(table: Table | SparseTable, n_components: int | None, scale: bool) -> PCAFit:
    """Do the work of `fit_pca` on a table that has been checked."""
    n, p = table.values.shape
    m = component_count(n_components, n, p)
    A = centered(table, scale)
    Phi, squares, total, scores = principal_axes(A, m)
    sign = signs(Phi)
    Phi *= sign
    Z = A @ Phi if scores is None else scores * sign
    fields = labelled(Z, table.index, squares / (n - 1), total / (n - 1))
    return PCAFit(
        *fields,
        loadings=pd.DataFrame(Phi, table.columns, fields[0].columns, copy=False),
        center=pd.Series(A.center, table.columns, name="center", copy=False),
        scale=pd.Series(A.scale, table.columns, name="scale", copy=False),
    )


def component_count(n_components: int | None, n: int, p: int) -> int:
    """Check a number of components against the min(n − 1, p) that n rows in p dimensions have."""
    if n < 2:
        raise InputError("X has 1 row, and finding components needs at least 2.")
    most = min(n - 1, p)
    return most if n_components is None else whole_number(n_components, "n_components", high=most)


def labelled(
    Z: Matrix, rows: pd.Index, variance: Vector, total: float
) -> tuple[pd.DataFrame, pd.Series, pd.Series, pd.Series]:
    """Return the fields of `Components`, with the names PC1, PC2, and so on."""
    names = default_names(len(variance), "PC").view()
    return (
        pd.DataFrame(Z, rows, names, copy=False),
        pd.Series(variance, names, name="variance"),
        pd.Series(variance / total, names, name="pve"),
        pd.Series(np.minimum(variance.cumsum() / total, 1), names, name="cumulative_pve"),
    )
