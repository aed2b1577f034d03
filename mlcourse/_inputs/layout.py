"""Put a user's data into rows and columns, and line it up with a fit or with other data."""

import math
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from .._base.arguments import at_most
from .._base.messages import InputError, counted, listing, show

MAX_CELLS = 200_000_000  # in a table made from a sparse matrix or from categories: 1.6 GB


def shaped(X: Any, name: str, like: pd.Index | None) -> pd.DataFrame | np.ndarray:
    """Data as rows and columns. One dimension is a column, unless it is one row for `like`."""
    data = unpacked(X, name)
    if isinstance(data, pd.Series):
        if like is not None and _is_row(data, like):
            data = data.to_frame().T
        else:
            unnamed = like[0] if like is not None and len(like) == 1 else "x1"
            data = data.to_frame(unnamed if data.name is None else data.name)
    elif data.ndim == 1 or (data.ndim == 0 and like is not None):
        data = data.reshape((1, -1) if like is not None and len(like) > 1 else (-1, 1))
    if data.ndim != 2:
        got = f"an array of shape {data.shape}" if data.ndim else show(X)
        mend = f" Flatten it, as in {name}.reshape(len({name}), -1)." if data.ndim else ""
        raise InputError(f"{name} must be a table with one row per observation; got {got}.{mend}")
    if 0 in data.shape:
        lacking = "columns" if len(data) else "rows"
        raise InputError(f"{name} has no {lacking}. Check any filter or dropna() that made it.")
    if isinstance(data, pd.DataFrame):
        if data.columns.nlevels > 1:
            data = data.set_axis([" ".join(map(str, key)).strip() for key in data.columns], axis=1)
        twice = data.columns[data.columns.duplicated()].unique()
        if repeated := [column for column in twice if like is None or column in like]:
            raise InputError(
                f"{name} has duplicate column names: {listing(repeated)}. Rename them, or drop all "
                f"but the first of each with {name}.loc[:, ~{name}.columns.duplicated()]."
            )
    return data


def aligned(frame: pd.DataFrame, like: pd.Index, name: str) -> pd.DataFrame:
    """New data's columns in a fit's order: by name, unless one side never had names."""
    if frame.columns.equals(like):
        return frame
    found = like.isin(frame.columns)
    if found.all():
        wanted = frame.loc[:, frame.columns.isin(like)]
        return wanted.iloc[:, wanted.columns.get_indexer(like)]
    nameless = like.equals(default_names(len(like))) or _counts_from_zero(frame.columns)
    if nameless and not found.any() and frame.shape[1] == len(like):
        return frame.set_axis(like, axis=1)
    raise InputError(
        f"{name} lacks {counted((~found).sum(), 'column')} that the fit used: "
        f"{listing(like[~found])}. Its columns are {listing(frame.columns)}. Add or rename them."
    )


def matched(y: Any, index: pd.Index | None, name: str) -> pd.Series:
    """One value for each row, in the order of the rows' index."""
    column: Any = unpacked(y, name)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column.iloc[:, 0] if isinstance(column, pd.DataFrame) else column[:, 0]
    if column.ndim != 1 or not len(column):
        got = f"shape {column.shape}" if column.ndim else show(y)
        raise InputError(f"{name} must be one column, with a value for each row; got {got}.")
    if not isinstance(y, pd.Series | pd.DataFrame):
        column = pd.Series(column, copy=False).set_axis(positions(len(column)))
    own = column.index
    if index is None or own.equals(index):
        return column
    labelled = not (_is_positions(own) or _is_positions(index))
    if len(own) != len(index):
        mend = f"{name}.loc[X.index]" if labelled else "the same rows of both"
        raise InputError(
            f"{name} has {counted(len(own), 'value')} for {counted(len(index), 'row')} of data. "
            f"If rows were dropped from one of them, use {mend}."
        )
    if not isinstance(y, pd.Series | pd.DataFrame):
        return column
    comparable = own.nlevels == index.nlevels and own.is_unique and index.is_unique
    order = own.get_indexer(index) if comparable else np.array([-1])
    shuffled = order.min() >= 0
    if labelled and not shuffled:
        raise InputError(
            f"The index of {name} ({listing(own, 3)}) does not match the data's one to one "
            f"({listing(index, 3)}). Take both from the same table, or pass {name}.to_numpy() if "
            "the rows are already in the same order."
        )
    if shuffled and (_counts_from_zero(own) or _counts_from_zero(index)):
        # One side may have been shuffled alone, or both before one lost its index: nothing tells.
        raise InputError(
            f"One of {name} and the data has a shuffled index, and the other's is 0, 1, 2, …, as "
            "after an array or reset_index(). So their rows could pair in two ways. If they are in "
            f"the same order now, pass {name}.to_numpy(). If rows with the same label belong "
            "together, use sort_index() on the shuffled one."
        )
    return column.iloc[order] if labelled else column


def positions(n: int) -> pd.Index:
    """The index given to an array's rows. Its name tells a later call that these are no labels."""
    return pd.RangeIndex(n, name="position")


@lru_cache(maxsize=16)
def default_names(p: int, prefix: str = "x") -> pd.Index:
    """The names x1, x2, and so on. They are shared, so a result takes a `view()` of them."""
    return pd.Index([f"{prefix}{j + 1}" for j in range(p)])


def check_size(n: int, p: int, subject: str) -> None:
    """Refuse to build a table that is far larger than the data it comes from."""
    what = f"{subject} would take {8e-9 * n * p:,.1f} GB, for {n:,} × {p:,} = {{}} cells"
    at_most(n * p, MAX_CELLS, what, "Use a sample of the rows, or fewer columns.")


def unpacked(X: Any, name: str) -> pd.DataFrame | pd.Series | np.ndarray:
    """Data of any kind as a pandas object if it has labels, and as an array if it has none."""
    if isinstance(X, pd.DataFrame | pd.Series):
        return X
    if isinstance(X, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(X)
    if isinstance(X, str | os.PathLike):
        raise InputError(
            f"{name} must be the data itself; got {show(X)}. Read a file with pd.read_csv(...), "
            "and pick a column with table[...]."
        )
    if hasattr(X, "toarray"):
        check_size(X.shape[0], math.prod(X.shape[1:]), f"The sparse matrix {name}")
        return X.toarray()
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    if np.ma.is_masked(X):
        return np.where(X.mask, np.nan, X.data if X.dtype.kind in "biuf" else X.data.astype(object))
    try:
        if isinstance(X, Mapping):
            return pd.DataFrame(X if any(map(pd.api.types.is_list_like, X.values())) else [X])
        if isinstance(X, list) and X and isinstance(X[0], Mapping | pd.Series):
            return pd.DataFrame(X)
        array = np.asarray(X)
    except (ValueError, TypeError):
        raise InputError(f"{name} is no table: its rows or columns differ in length.") from None
    if array.dtype.names:
        return pd.DataFrame(array)
    # NumPy turns [1.5, "a"] into two strings; as objects, the number stays a number.
    return np.asarray(X, dtype=object) if array.dtype.kind in "US" else array


def _counts_from_zero(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _is_positions(index: pd.Index) -> bool:
    return index.name == "position" and _counts_from_zero(index)


def _is_row(series: pd.Series, like: pd.Index) -> bool:
    """Whether a Series is one row, such as X.iloc[0], and not one column."""
    if len(like) > 1:
        return bool(like.isin(series.index).any())
    return series.name not in like and isinstance(like[0], str) and like[0] in series.index
