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
    elif hasattr(type(X), "tocsr") and X.ndim == 2 and all(X.shape) and X.dtype.kind in "biuf":
        stored, index, columns = X, positions(X.shape[0]), None
    else:
        return numeric_table(X, like=like, name=name)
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
    return SparseTable(values, index, header.columns)


def _is_sparse_frame(X: Data) -> bool:
    if not isinstance(X, pd.DataFrame) or X.empty:
        return False
    return all(isinstance(d, pd.SparseDtype) and d.fill_value == 0 for d in X.dtypes)
