"""Turn a user's checked table into the plain arrays and names that scenes take."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._inputs import Data, Table, numeric_table
from ..decomposition.pca import fit_pca
from .scenes.view import View, drawn_rows


def texts(labels: Iterable[object]) -> list[str]:
    """Return labels as text."""
    return [str(label) for label in labels]


def named_tables(X: Data) -> dict[Any, Table]:
    """Check the tables that a reader can choose from: a dict of DataFrames, or just X."""
    several = isinstance(X, Mapping) and X and all(isinstance(t, pd.DataFrame) for t in X.values())
    return {name: numeric_table(table) for name, table in (X if several else {"": X}).items()}


def view_of(table: Table) -> View:
    """Show two columns as they are, more as two principal components, and one as a strip."""
    n, p = table.values.shape
    rows, note = drawn_rows(n)
    drawn, columns = table.values[rows], texts(table.columns)
    labels, basis = columns, None
    if p > 2 and np.ptp(drawn, axis=0).any():
        pca = fit_pca(drawn, min(2, len(drawn) - 1))
        basis = np.pad(pca.loadings.to_numpy(), [(0, 0), (0, 2 - len(pca.pve))])
        labels = [f"{name} ({share:.0%} of the variance)" for name, share in pca.pve.items()]
        note += f" The {p:,} columns are drawn as their first two principal components;"
        note += " the fit uses them all."
    if p == 1:
        note += " There is one column; the points are spread upwards only to keep them apart."
    names = None if isinstance(table.index, pd.RangeIndex) else texts(table.index)
    X = np.array(table.values, order="C")  # a copy, since the user's table may change
    return View(X, columns, [*labels, ""][:2], names, basis, note.strip())
