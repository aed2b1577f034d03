"""Read one column that is not plainly numeric: as numbers, or as categories in order."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import is_real
from ..messages import InputError, listing, refuse, show
from .text_values import gap_marks, kind_problem, spelling_problem

MAX_CATEGORIES = 1000  # in one column of a regression


def column_values(
    column: pd.Series, name: Hashable, known: pd.Index | None = None
) -> tuple[np.ndarray, pd.Index | None]:
    """A column as numbers and None, or as positions among its categories and those categories."""
    if column.dtype.kind in "biuf" and known is None:
        return column.to_numpy(dtype=float, na_value=np.nan), None
    subject = f"Column {show(name)}"
    codes, levels = factorized(column, subject)
    if known is not None:
        position = {level: k for k, level in enumerate(known)}
        if unseen := [level for level in levels if level not in position]:
            raise InputError(
                f"{subject} has {listing(unseen)}, which the fit never saw. Its categories are "
                f"{listing(known)}. Correct or drop those rows."
            )
        return np.array([*map(position.get, levels), np.nan])[codes], known
    if not isinstance(column.dtype, pd.CategoricalDtype):
        if all(map(is_real, levels)):
            try:
                return np.array([*levels, np.nan], dtype=float)[codes], None
            except OverflowError:
                raise InputError(f"{subject} has values above 1e308. Change the units.") from None
        counts = np.bincount(codes[codes >= 0])
        refuse(kind_problem(name, levels, counts) or gap_marks(subject, levels, counts))
    codes, categories = in_order(column, codes, levels)
    return np.where(codes < 0, np.nan, codes), categories


def factorized(column: pd.Series, subject: str) -> tuple[np.ndarray, list[Any]]:
    """Each row's position among the distinct values (−1 for a gap), and those values."""
    try:
        codes, levels = pd.factorize(column.array)
    except (TypeError, NotImplementedError):
        raise InputError(
            f"{subject} holds lists or other containers. Give each cell a single value."
        ) from None
    return codes, [float(v) if isinstance(v, np.floating) else v for v in levels.tolist()]


def in_order(
    column: pd.Series, codes: np.ndarray, levels: list[Any]
) -> tuple[np.ndarray, pd.Index]:
    """Renumber in a Categorical's own order, or else in sorted order."""
    keys: Any = levels
    if isinstance(column.dtype, pd.CategoricalDtype):
        rank = {level: k for k, level in enumerate(column.dtype.categories)}
        keys = [rank[level] for level in levels]
    elif not all(map(is_real, levels)):
        keys = [str(level) for level in levels]
    order = sorted(range(len(levels)), key=keys.__getitem__)
    ordered = pd.Index([levels[k] for k in order], tupleize_cols=False)
    return np.append(np.argsort(order), -1)[codes], ordered


def check_categories(column: Hashable, levels: pd.Index) -> None:
    """Refuse categories that a regression cannot use."""
    refuse(spelling_problem(f"Column {show(column)}", levels.tolist()))
    if len(levels) == 1:
        raise InputError(
            f"Column {show(column)} is {listing(levels)} in every row, so it has no effect to "
            f"estimate. Use X.drop(columns={show(column)})."
        )
    if len(levels) > MAX_CATEGORIES:
        raise InputError(
            f"Column {show(column)} has {len(levels):,} categories, and the limit is "
            f"{MAX_CATEGORIES:,}. Merge the rare ones, or use X.drop(columns={show(column)})."
        )
