"""Check a table that is mostly zeros, without filling it in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from .._base.messages import counted, listing
from .layout import positions
from .tables import Data, InputError, Table, numeric_table


@dataclass(frozen=True, eq=False)
class SparseTable:
    """Finite float64 values, n × p, of which only the non-zeros are stored, with their labels."""

    values: "scipy.sparse.csr_array"
    index: pd.Index
    columns: pd.Index


def dense_or_sparse_table(
    X: Data, *, like: pd.Index | None = None, name: str = "X"
) -> Table | SparseTable:
    """Check a table as `numeric_table` does, but keep a sparse array or DataFrame sparse."""
    if _is_sparse_frame(X):
        stored, index, columns = X.sparse.to_coo(), X.index, X.columns
    elif not isinstance(X, np.ndarray | pd.DataFrame | list) and scipy.sparse.issparse(X):
        stored, index, columns = X, None, None
    else:
        return numeric_table(X, like=like, name=name)

    if stored.ndim != 2 or 0 in stored.shape or stored.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must have rows and columns of real numbers; "
            f"got shape {stored.shape} and type {stored.dtype}."
        )
    values = scipy.sparse.csr_array(stored.astype(float))  # a copy
    values.sum_duplicates()

    # One row of column numbers goes through the usual check, which names and aligns the columns.
    numbers = np.arange(values.shape[1], dtype=float)[None]
    labelled = numbers if columns is None else pd.DataFrame(numbers, columns=columns)
    header = numeric_table(labelled, like=like, name=name)
    if like is not None:
        values = values[:, header.values[0].astype(int)]

    if not np.isfinite(values.data).all():
        rows, bad = (np.unique(at[~np.isfinite(values.data)]) for at in values.tocoo().coords)
        raise InputError(
            f"{name} has missing or infinite values in {counted(len(rows), 'row')}, in the columns "
            f"{listing(header.columns[bad])}. Remove those rows or fill them: dropna or fillna."
        )
    index = positions(values.shape[0]) if index is None else index
    return SparseTable(values, index, header.columns)


def _is_sparse_frame(X: Data) -> bool:
    if not isinstance(X, pd.DataFrame) or X.empty:
        return False
    return all(isinstance(d, pd.SparseDtype) and d.fill_value == 0 for d in X.dtypes)
