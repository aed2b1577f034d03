"""Check a table, and turn it into an array with its labels."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .._base.arguments import at_most
from .._base.messages import InputError, columns_have, counted, listing, show
from ..core import Matrix, Vector
from .columns import column_values
from .layout import aligned, check_size, default_names, matched, positions, shaped
from .misreads import check_gaps, check_header

Data: TypeAlias = Any  # a DataFrame, a Series, an array or nested lists
Coding: TypeAlias = dict[Hashable, pd.Index | None]  # each column's categories; None for numbers

LARGEST, SMALLEST = 1e100, 1e-100  # beyond these, sums of squares overflow or vanish
MAX_CATEGORIES = 1000  # in one column of a regression


@dataclass(frozen=True, eq=False)
class Table:
    """Finite float64 values, n × p, with their labels.

    `values` is read-only and may be a view of the caller's data: copy what a result keeps.
    """

    values: Matrix
    index: pd.Index
    columns: pd.Index


def numeric_table(X: Data, *, like: pd.Index | None = None, name: str = "X") -> Table:
    """Check a table of numbers. `like` holds a fit's columns, to which new data is aligned."""
    table, categories = _table(X, name, like, {})
    if categories:
        first = next(iter(categories.values()))
        raise InputError(
            f"{columns_have(categories)} categories, such as {listing(first[:3])}, and this "
            f"needs numbers. Use {name}.drop(columns=[{listing(categories)}]), or "
            f"pd.get_dummies({name}) for a 0/1 column for each category."
        )
    _check_finite(table, name, spread=like is None)
    return table


def design_table(X: Data, *, like: Coding | None = None) -> tuple[Table, Coding]:
    """Check a regression's inputs and code their categories. No intercept is added."""
    if like is None:
        table, categories = _table(X, "X", None, {})
        for column, levels in categories.items():
            _check_categories(column, levels)
        like = dict.fromkeys(table.columns.tolist()) | categories
        _check_finite(table, "X", spread=True)
    else:
        known = {column: c for column, c in like.items() if c is not None}
        columns = pd.Index(list(like), tupleize_cols=False)
        table, categories = _table(X, "X", columns, known)
        if text := [column for column in categories if column not in known]:
            raise InputError(
                f"{columns_have(text)} categories, such as {listing(categories[text[0]][:3])}, "
                "where the fit had numbers. Give numbers here too."
            )
        _check_finite(table, "X")
    if categories:
        table = _treatment_coded(table, categories)
    if "Intercept" in like or not table.columns.is_unique:
        clash = show([*table.columns[table.columns.duplicated()], "Intercept"][0])
        raise InputError(f"X has a column named {clash}, as is a term of the fit. Rename it.")
    return table, like


def numeric_vector(y: Data, rows: Table, *, name: str = "y") -> Vector:
    """Check one number for each row, and match them to the rows."""
    column = matched(y, rows.index, name)
    title = name if column.name is None else column.name
    values, levels = column_values(column, title)
    if levels is not None:
        raise InputError(f"{name} has categories, such as {listing(levels[:3])}; it needs numbers.")
    table = Table(_read_only(values[:, None]), column.index, pd.Index([title]))
    _check_finite(table, name)
    return table.values[:, 0]


def _table(
    X: Data, name: str, like: pd.Index | None, known: dict[Hashable, pd.Index]
) -> tuple[Table, dict[Hashable, pd.Index]]:
    """The table with each category as its number and each gap as NaN; and those categories."""
    data = shaped(X, name, like)
    if isinstance(data, np.ndarray):
        n, p = data.shape
        if like is not None and p != len(like):
            used = f"the fit used {len(like):,}: {listing(like)}"
            raise InputError(f"{name} has {counted(p, 'column')}, but {used}.")
        columns = (default_names(p) if like is None else like).view()
        if data.dtype.kind in "biuf" and not known:
            return Table(_read_only(data), positions(n), columns), {}
        kind = object if data.dtype == object else None  # or pandas would guess at each column
        data = pd.DataFrame(data, positions(n), columns, dtype=kind)
    elif not isinstance(X, pd.DataFrame | pd.Series) and data.index.equals(positions(len(data))):
        data = data.set_axis(positions(len(data)))  # a dict or a list has no row labels either
    frame = data if like is None else aligned(data, like, name)
    numeric = np.array([dtype.kind in "biuf" for dtype in frame.dtypes.to_numpy()])
    if like is None:
        check_header(frame, numeric)
    if known:
        numeric &= ~frame.columns.isin(list(known))
    categories = {}
    if numeric.all():
        values = frame.to_numpy()
        if values.dtype == object:  # booleans beside numbers, or nullable columns
            values = frame.to_numpy(dtype=float, na_value=np.nan)
    else:
        values = np.empty(frame.shape, order="F")
        values[:, numeric] = frame.iloc[:, numeric].to_numpy(dtype=float, na_value=np.nan)
        for j in np.flatnonzero(~numeric):
            column = frame.columns[j]
            values[:, j], levels = column_values(frame.iloc[:, j], column, known.get(column))
            if levels is not None:
                categories[column] = levels
    return Table(_read_only(values), frame.index.view(), frame.columns.view()), categories


def _check_finite(table: Table, name: str, *, spread: bool = False) -> None:
    """Refuse gaps and extremes. With `spread`, also columns too tiny to have a variance."""
    values = table.values
    with np.errstate(all="ignore"):  # one pass finds NaN, infinity and overflow alike
        flat = values.ravel("K") if values.flags.forc else None  # to flatten any other would copy
        squares = np.einsum("ij,ij->", values, values) if flat is None else flat @ flat
    first = np.abs(values[:16]).max(axis=0)
    if 0 < squares < LARGEST**2 and not (spread and ((first > 0) & (first < SMALLEST)).any()):
        return
    check_gaps(values, table.index, table.columns, name)
    sizes = np.abs(values).max(axis=0)
    extreme = (sizes > LARGEST) | (spread & (sizes > 0) & (sizes < SMALLEST))
    if extreme.any():
        raise InputError(
            f"{columns_have(table.columns[extreme])} values of size {sizes[extreme][0]:.3g}, too "
            f"extreme to square: the limits are {SMALLEST:g} and {LARGEST:g}. Change the units, "
            "or take logarithms."
        )


def _check_categories(column: Hashable, levels: pd.Index) -> None:
    """Refuse categories that a regression cannot use."""
    subject, drop = f"Column {show(column)}", f"X.drop(columns={show(column)})"
    if len(levels) == 1:
        raise InputError(f"{subject} is {listing(levels)} in every row. Use {drop}.")
    at_most(len(levels), MAX_CATEGORIES, subject + " has {} categories", "Merge some, or drop it.")


def _treatment_coded(table: Table, categories: dict[Hashable, pd.Index]) -> Table:
    """Replace each column of categories by a 0/1 column for every category but the first."""
    terms: list[Hashable] = []
    starts = []
    for column in table.columns:
        starts.append(len(terms))
        levels = categories.get(column)
        terms += [column] if levels is None else [f"{column}[{level}]" for level in levels[1:]]
    check_size(len(table.values), len(terms), "With a column for each category, X")
    values = np.zeros((len(table.values), len(terms)), order="F")
    for column, source, start in zip(table.columns, table.values.T, starts, strict=True):
        if column in categories:
            rows = np.flatnonzero(source)
            values[rows, start + source[rows].astype(int) - 1] = 1
        else:
            values[:, start] = source
    return replace(table, values=_read_only(values), columns=pd.Index(terms, tupleize_cols=False))


def _read_only(values: np.ndarray) -> Matrix:
    view = values.astype(float, copy=False).view()
    view.flags.writeable = False
    return view
