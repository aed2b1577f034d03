"""A centred and scaled table, which is never built unless that is needed.

It buys memory: a dense table is centred a block at a time, and a sparse one stays sparse.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from .._base.blocks import blocks
from .._inputs import SparseTable, Table
from ..core import Matrix, Vector
from ..scaling import column_means, column_scales


@dataclass(frozen=True, eq=False)
class Centered:
    """(X − center) / scale. Building it would copy a dense X, and fill in a sparse one."""

    X: Any
    center: Vector
    scale: Vector

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)

    def rows(self, which: slice = slice(None)) -> Matrix:
        """Build some of the rows, or all."""
        block = (self.X[which].toarray() if self.is_sparse else self.X[which]) - self.center
        if (self.scale != 1).any():
            block /= self.scale
        return block

    def __matmul__(self, V: Matrix) -> Matrix:
        if self.is_sparse:
            return self.operator() @ V
        product = np.empty((len(self.X), V.shape[1]))
        for block in blocks(*self.X.shape):
            np.matmul(self.rows(block), V, out=product[block])
        return product

    def operator(self) -> Any:
        """Return something that multiplies vectors as the centred table does."""
        if not self.is_sparse:
            return self.rows()
        # (X − 1cᵀ)v = Xv − 1(cᵀv) keeps X sparse, but cancels digits where c is large. Only a
        # well-filled column can lie far from zero, so those few are centred outright.
        n, p = self.X.shape
        outright = self.center * (np.bincount(self.X.indices, minlength=p) > 0.9 * n)
        ones = np.ones((n, 1))
        X = self.X - scipy.sparse.csr_array(ones) @ scipy.sparse.csr_array(outright[None])
        X = X @ scipy.sparse.diags_array(1 / self.scale)
        c = (self.center - outright) / self.scale
        operator = scipy.sparse.linalg.aslinearoperator
        return operator(X) - operator(ones) @ operator(c[None])

    def sums_of_squares(self) -> Vector:
        """Return each column's sum of squares."""
        if not self.is_sparse:
            return np.sum([(self.rows(b) ** 2).sum(axis=0) for b in blocks(*self.X.shape)], axis=0)
        (n, p), j = self.X.shape, self.X.indices
        stored = np.bincount(j, (self.X.data - self.center[j]) ** 2, minlength=p)
        zeros = n - np.bincount(j, minlength=p)
        return (stored + zeros * self.center**2) / self.scale**2


def centered(table: Table | SparseTable, scale: bool) -> Centered:
    """Centre a table's columns, and scale them to standard deviation 1 if asked."""
    X: Any = table.values
    n, p = X.shape
    if isinstance(table, Table):
        return Centered(X, column_means(X), column_scales(table) if scale else np.ones(p))

    extremes = np.vstack([X.min(axis=0).toarray(), X.max(axis=0).toarray()])
    unscaled = Centered(X, np.clip(X.sum(axis=0) / n, *extremes), np.ones(p))
    if not scale:
        return unscaled
    column_scales(Table(extremes, table.index[:2], table.columns))  # refuses a constant column
    return Centered(X, unscaled.center, np.sqrt(unscaled.sums_of_squares() / (n - 1)))
