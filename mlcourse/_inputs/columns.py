"""Read one column that is not plainly numeric: as numbers, or as categories in order."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from .._base.arguments import is_real
from .._base.messages import InputError, listing, show
from .text_values import check_spelling, check_text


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
    if not is_declared(column):
        if all(map(is_real, levels)):
            try:
                return np.array([*levels, np.nan], dtype=float)[codes], None
            except OverflowError:
                raise InputError(f"{subject} has values above 1e308. Change the units.") from None
        check_text(name, levels, int(np.sum(codes >= 0)))
        check_spelling(subject, levels)
    codes, categories = in_order(column, codes, levels)
    return np.where(codes < 0, np.nan, codes), categories


def factorized(column: pd.Series, subject: str) -> tuple[np.ndarray, list[Any]]:
    """Each row's position among the distinct values (−1 for a gap), and those values."""
    plain = isinstance(column.dtype, np.dtype) and column.dtype.kind not in "mM"
    try:
        codes, levels = pd.factorize(column.to_numpy() if plain else column.array)
    except (TypeError, NotImplementedError):
        raise InputError(f"{subject} holds lists or the like. Give each cell one value.") from None
    return codes, [float(v) if isinstance(v, np.floating) else v for v in levels.tolist()]


def in_order(
    column: pd.Series, codes: np.ndarray, levels: list[Any]
) -> tuple[np.ndarray, pd.Index]:
    """Renumber in a Categorical's own order, or else in sorted order."""
    keys: Any = levels
    if is_declared(column):
        rank = {level: k for k, level in enumerate(column.dtype.categories)}
        keys = [rank[level] for level in levels]
    elif not all(map(is_real, levels)):
        keys = [str(level) for level in levels]
    order = sorted(range(len(levels)), key=keys.__getitem__)
    ordered = pd.Index([levels[k] for k in order], tupleize_cols=False)
    return np.append(np.argsort(order), -1)[codes], ordered


def is_declared(column: pd.Series) -> bool:
    """Whether a column is a Categorical, whose categories are taken as they stand."""
    return isinstance(column.dtype, pd.CategoricalDtype)
