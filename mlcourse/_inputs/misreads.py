"""The traces that a misread file leaves in a table's names and gaps."""

import re
from typing import Any

import numpy as np
import pandas as pd

from .._base.messages import InputError, columns_have, counted, listing, show

# pandas tells repeated names apart by a suffix, so a second 0.5 arrives as 0.5.1.
_NUMBER = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:\.\d+)?\s*")
_SEPARATORS = {";": '";"', "\t": r'"\t"', "|": '"|"', ",": '","'}


def check_header(frame: pd.DataFrame, numeric: np.ndarray) -> None:
    """Refuse names that show a misread. `numeric` marks the columns of numbers."""
    names = frame.columns.tolist()
    _check_separator(frame, names, numeric)
    _check_title(frame, names, numeric)
    _check_first_row(frame, names, numeric)
    if "Unnamed: 0" in names and numeric[j := names.index("Unnamed: 0")]:
        raise InputError(
            "Column 'Unnamed: 0' seems to number the rows, not to measure anything. Read the file "
            f"with pd.read_csv(..., index_col={j}), or use X.drop(columns='Unnamed: 0'). If it is "
            "a measurement, rename it."
        )


def check_gaps(values: np.ndarray, index: pd.Index, columns: pd.Index, name: str) -> None:
    """Refuse missing and infinite values, and say where they are."""
    missing = np.isnan(values)
    empty = missing.all(axis=0)
    if empty.any() and not empty.all() and len(values) > 1:
        raise InputError(
            f"{columns_have(columns[empty])} no values in any of the {len(values):,} rows. If the "
            "file's rows have one comma more than its header, read it with index_col=False. If "
            f'not, drop empty columns with {name}.dropna(axis="columns", how="all").'
        )
    if missing.any():
        blank = int(missing.all(axis=1).sum()) if len(columns) > 1 else 0
        raise InputError(
            f"{name} has missing values {_whereabouts(missing, index, columns)}"
            + (f", with {counted(blank, 'wholly empty row')}" if blank else "")
            + ". Drop incomplete rows from the table with dropna(), or use fillna(...)."
        )
    if (infinite := np.isinf(values)).any():
        raise InputError(
            f"{name} has infinite values {_whereabouts(infinite, index, columns)}. Look for a "
            "division by zero or log(0), or drop those rows with "
            "replace([np.inf, -np.inf], np.nan).dropna()."
        )


def _whereabouts(bad: np.ndarray, index: pd.Index, columns: pd.Index) -> str:
    rows, affected = bad.any(axis=1), columns[bad.any(axis=0)]
    return (
        f"in {rows.sum():,} of its {counted(len(bad), 'row')} (first at row "
        f"{show(index[rows.argmax()])}), in column{'s' * (len(affected) > 1)} {listing(affected)}"
    )


def _check_separator(frame: pd.DataFrame, names: list[Any], numeric: np.ndarray) -> None:
    alone = len(names) == 1
    for j in [0] if alone else np.flatnonzero(~numeric)[:3]:
        name, first = str(names[j]), str(frame.iat[0, j])
        # With decimal commas, pandas cuts each row at them and makes an index of the rest.
        cut = frame.index.name is None and not frame.index.equals(pd.RangeIndex(len(frame)))
        for mark, argument in _SEPARATORS.items():
            signs = alone, mark in first  # a comma or a bar is common enough to need both
            if mark in name and (any(signs) if mark in ";\t" else all(signs)):
                decimal = ', decimal=","' if (cut or "," in first) and mark != "," else ""
                raise InputError(
                    f"Column {show(name)} is several columns run together, separated by "
                    f"{mark!r}. Read the file with pd.read_csv(..., sep={argument}{decimal})."
                )


def _check_title(frame: pd.DataFrame, names: list[Any], numeric: np.ndarray) -> None:
    unnamed = any(re.match("Unnamed: [1-9]", str(names[j])) for j in np.flatnonzero(~numeric))
    # A title with no commas is one field, so pandas makes an index of all the other columns.
    indexed = len(names) == 1 and not numeric[0] and frame.index.nlevels > 1
    if unnamed or (indexed and not any(frame.index.names)):
        raise InputError(
            f"The columns are named {listing(names, 4)}, so a title or an empty row seems to "
            "have been read as the header. Read the file with pd.read_csv(..., skiprows=1), "
            "or however many lines lie above the real header."
        )


def _check_first_row(frame: pd.DataFrame, names: list[Any], numeric: np.ndarray) -> None:
    """Refuse decimal numbers as names, unless they run in order as wavelengths do."""
    found = {}
    for j, name in enumerate(names):
        if isinstance(name, str) and (match := _NUMBER.fullmatch(name)):
            found[j] = float(match[1])
        elif numeric[j] and not re.match("Unnamed: |(True|False|NA)$", str(name)):
            return
    if not any("." in names[j] for j in found):
        return
    if _are_headings(np.array(list(found.values())), frame.iloc[:1000, list(found)]):
        return
    raise InputError(
        f"The column names are numbers ({listing([names[j] for j in found], 4)}), so the file "
        "seems to have no header and its first row was lost. Read it with "
        'pd.read_csv(..., header=None). If these really are names, use X.add_prefix("x").'
    )


def _are_headings(numbers: np.ndarray, frame: pd.DataFrame) -> bool:
    """Whether numbers run in order, and cannot be just one more row of this table."""
    signs = np.sign(np.diff(numbers))
    if not abs(signs.sum()) == len(signs) > 0:
        return False
    cells = pd.to_numeric(pd.Series(frame.to_numpy().ravel()), errors="coerce")
    rows = cells.to_numpy(float, na_value=np.nan).reshape(frame.shape)
    if len(numbers) < 5:  # so few may be in order by chance
        return bool(_blends_in(numbers, rows).mean() < 0.5)
    usual = (np.sign(np.diff(rows)) == signs).all(axis=1).mean() >= 0.5  # as a child's heights are
    gaps_blend = _blends_in(np.diff(numbers), np.diff(rows))
    return not (usual and _blends_in(numbers, rows).all() and gaps_blend.all())


def _blends_in(numbers: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Which numbers lie within their column's range, or no further out than that is wide."""
    low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
    return (2 * low - high <= numbers) & (numbers <= 2 * high - low)
