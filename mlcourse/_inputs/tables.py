"""The one place where a user's data is checked and turned into arrays."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..arguments import is_real
from ..core import Codes, Matrix, Vector
from ..messages import InputError, columns_have, counted, listing, refuse, show
from .columns import check_categories, column_values, factorized, in_order
from .layout import (
    aligned,
    check_size,
    default_names,
    matched,
    numeric_columns,
    row_numbers,
    shaped,
)
from .misreads import gap_problem, header_problem
from .text_values import gap_marks, spelling_problem

Data: TypeAlias = Any  # a DataFrame, a Series, an array or nested lists

LARGEST, SMALLEST = 1e100, 1e-100  # beyond these, sums of squares overflow or vanish


@dataclass(frozen=True, eq=False)
class Table:
    """Finite float64 values, n × p, with their labels.

    `values` is read-only and may be a view of the caller's data: copy what a result keeps.
    `labelled` is false if the data came with no index, so that `index` only counts the rows.
    """

    values: Matrix
    index: pd.Index
    columns: pd.Index
    labelled: bool = True


@dataclass(frozen=True, eq=False)
class Coding:
    """How a regression's columns become terms: the categories of each, or None for a number."""

    categories: dict[Hashable, pd.Index | None]


@dataclass(frozen=True, eq=False)
class Labels:
    """A class for each row, as a position in `classes`, whose first entry is the baseline."""

    codes: Codes
    classes: pd.Index
    name: Hashable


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
            check_categories(column, levels)
        like = Coding(dict.fromkeys(table.columns.tolist()) | categories)
        _check_finite(table, "X", spread=True)
    else:
        known = {column: c for column, c in like.categories.items() if c is not None}
        columns = pd.Index(list(like.categories), tupleize_cols=False)
        table, categories = _table(X, "X", columns, known)
        if text := [column for column in categories if column not in known]:
            raise InputError(
                f"{columns_have(text)} categories, such as {listing(categories[text[0]][:3])}, "
                "where the fit had numbers. Give numbers here too."
            )
        _check_finite(table, "X")
    if categories:
        table = _treatment_coded(table, categories)
    if "Intercept" in like.categories or not table.columns.is_unique:
        clashes = [*table.columns[table.columns.duplicated()], "Intercept"]
        raise InputError(
            f"X has a column named {show(clashes[0])}, as is a term that the fit "
            "adds. Drop or rename it."
        )
    return table, like


def class_labels(y: Data, rows: Table | None, *, ordered: bool = False, name: str = "y") -> Labels:
    """Check an outcome's classes and match them to the rows. `ordered` demands a known order."""
    column = matched(y, rows, name)
    labels = group_labels(column, None, name=name)
    classes, n = labels.classes, len(column)
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    if len(classes) < 2:
        raise InputError(
            f"{name} has only one class, {listing(classes)}, and at least two are needed. "
            "Check that it is the right column, and that no filter removed the other rows."
        )
    if not declared and classes.dtype.kind == "f" and len(classes) > max(20, n / 2):
        raise InputError(
            f"{name} has {len(classes):,} different values in {n:,} rows, such as "
            f"{listing(classes[:3])}: it looks like a measurement, not classes. Group it "
            f'with pd.cut, or use {name}.astype("category") if these really are classes.'
        )
    if ordered and not (column.dtype.ordered if declared else all(map(is_real, classes))):
        raise InputError(
            f"{name} has the labels {listing(classes)} but no order, and alphabetical order may "
            f"be wrong. Make it an ordered Categorical: {name}.astype(pd.CategoricalDtype([...], "
            "ordered=True)), listing the labels from lowest to highest."
        )
    return labels


def group_labels(y: Data, rows: Table | None, *, name: str = "labels") -> Labels:
    """Check labels such as clusters, of which there may be only one, and match them to the rows."""
    column = matched(y, rows, name)
    title = _title(column, name)
    codes, levels = factorized(column, name)
    infinite = [isinstance(level, float) and abs(level) == np.inf for level in levels]
    if any(infinite) or codes.min() < 0:
        gaps = np.append(np.where(infinite, np.inf, 0), np.nan)[codes]
        refuse(gap_problem(gaps[:, None], column.index, pd.Index([title]), name))
    if not all(map(is_real, levels)):
        if not isinstance(column.dtype, pd.CategoricalDtype):
            refuse(gap_marks(name, levels, np.bincount(codes)))
        refuse(spelling_problem(name, levels))
    return Labels(*in_order(column, codes, levels), title)


def numeric_vector(y: Data, rows: Table | None, *, name: str = "y") -> Vector:
    """Check one number for each row, and match them to the rows."""
    column = matched(y, rows, name)
    title = _title(column, name)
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
    labelled = isinstance(data, pd.DataFrame) and isinstance(X, pd.DataFrame | pd.Series)
    if isinstance(data, np.ndarray):
        n, p = data.shape
        if like is not None and p != len(like):
            raise InputError(
                f"{name} has {counted(p, 'column')}, but the fit used {len(like):,}: "
                f"{listing(like)}."
            )
        columns = (default_names(p) if like is None else like).view()
        if data.dtype.kind in "biuf" and not known:
            return Table(_read_only(data), row_numbers(n).view(), columns, labelled), {}
        data = pd.DataFrame(data, row_numbers(n).view(), columns)
    frame = data if like is None else aligned(data, like, name)
    numeric = numeric_columns(frame)
    if like is None:
        refuse(header_problem(frame, numeric))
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
    return Table(_read_only(values), frame.index.view(), frame.columns.view(), labelled), categories


def _check_finite(table: Table, name: str, *, spread: bool = False) -> None:
    """Refuse gaps and extremes. With `spread`, also columns too tiny to have a variance."""
    values = table.values
    with np.errstate(all="ignore"):  # one pass finds NaN, infinity and overflow alike
        if values.flags.forc:
            squares = np.dot(values.ravel("K"), values.ravel("K"))
        else:
            squares = np.einsum("ij,ij->", values, values)
    first = np.abs(values[:16]).max(axis=0)
    if 0 < squares < LARGEST**2 and not (spread and ((first > 0) & (first < SMALLEST)).any()):
        return
    refuse(gap_problem(values, table.index, table.columns, name))
    sizes = np.abs(values).max(axis=0)
    extreme = (sizes > LARGEST) | (spread & (sizes > 0) & (sizes < SMALLEST))
    if extreme.any():
        raise InputError(
            f"{columns_have(table.columns[extreme])} values of size {sizes[extreme][0]:.3g}, too "
            f"extreme to square: the limits are {SMALLEST:g} and {LARGEST:g}. Change the units, "
            "or take logarithms."
        )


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


def _title(column: pd.Series, name: str) -> Hashable:
    return name if column.name is None else column.name


def _read_only(values: np.ndarray) -> Matrix:
    view = values.astype(float, copy=False).view()
    view.flags.writeable = False
    return view
