"""The traces that a misread file leaves in a table's names, rows and gaps.

Each function returns a message that names the cause and the mend, or None if all is well.
"""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..messages import columns_have, counted, listing, show

# One search of all the names at once, so that a wide table costs no loop over its columns.
_SUSPECT = re.compile(
    r"\n(?:(?P<unnamed>Unnamed: 0(?:\.\d+)?)"
    r"|(?P<key>(?i:index|level_0|row[ _.]?(?:names?|id)|id(?:[ _.-].*)?))"
    r"|(?P<counter>(?i:#|no\.?|nr\.?|num|number|obs|case|record|serial|row(?:[ _.]?n.*)?)))(?=\n)"
)
_ENDS_IN_ID = re.compile(r"\n(?:(?<=[ _.-][iI][dD]\n)|(?<=[a-z]I[dD]\n))")
_NUMBER = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:\.\d+)?\s*")
_SEPARATORS = {";": '";"', "\t": r'"\t"', "|": '"|"', ",": '","', " ": r'r"\s+"'}


def header_problem(frame: pd.DataFrame, numeric: np.ndarray) -> str | None:
    """What is wrong with a table as a whole. `numeric` marks its columns of numbers."""
    names = frame.columns.tolist()
    return (
        _wrong_separator(frame, names, numeric)
        or _title_row(frame, names, numeric)
        or _no_header(frame, names, numeric)
        or _row_numbers(frame, names, numeric)
        or _total_row(frame, numeric)
    )


def gap_problem(values: np.ndarray, index: pd.Index, columns: pd.Index, name: str) -> str | None:
    """Where a table has missing or infinite values."""
    missing = np.isnan(values)
    empty = missing.all(axis=0)
    if empty.any() and not empty.all() and len(values) > 1:
        message = (
            f"{columns_have(columns[empty])} no values in any of the {len(values):,} rows. "
            f'Drop empty columns with {name}.dropna(axis="columns", how="all").'
        )
        if empty[-1] and _has_implicit_index(index):
            message += (
                " If the file's rows end in a spare comma, every name has slipped by one "
                "column: read it with pd.read_csv(..., index_col=False) instead."
            )
        return message
    if missing.any():
        message = f"{name} has missing values {_whereabouts(missing, index, columns)}. "
        if len(columns) > 1 and (blank := int(missing.all(axis=1).sum())):
            message += (
                f'{name}.dropna(how="all") removes the {counted(blank, "wholly empty row")}. '
            )
        return message + "Drop incomplete rows from the table with dropna(), or use fillna(...)."
    if (infinite := np.isinf(values)).any():
        return (
            f"{name} has infinite values {_whereabouts(infinite, index, columns)}. Look for a "
            "division by zero or log(0), or use replace([np.inf, -np.inf], np.nan).dropna()."
        )
    return None


def _whereabouts(bad: np.ndarray, index: pd.Index, columns: pd.Index) -> str:
    rows, affected = bad.any(axis=1), columns[bad.any(axis=0)]
    return (
        f"in {rows.sum():,} of its {counted(len(bad), 'row')} (first at row "
        f"{show(index[rows.argmax()])}), in column{'s' * (len(affected) > 1)} {listing(affected)}"
    )


def _wrong_separator(frame: pd.DataFrame, names: list[Any], numeric: np.ndarray) -> str | None:
    if str(names[0]).startswith("sep="):
        return (
            f"The file's first line, {show(names[0])}, is a note for Excel and not the header. "
            f'Read the file with pd.read_csv(..., skiprows=1, sep="{names[0][4:] or ","}").'
        )
    for j in [0] if len(names) == 1 else np.flatnonzero(~numeric)[:3]:
        name, first = str(names[j]), str(frame.iat[0, j])
        for mark, argument in _SEPARATORS.items():
            if mark not in name:
                continue
            fields = [field for field in first.split(mark) if field]
            in_step = len(fields) == len([part for part in name.split(mark) if part]) > 1
            if (mark in ";\t" and (len(names) == 1 or mark in first)) or (
                len(names) == 1 and in_step and sum(map(_is_number, fields)) > 1
            ):
                # With decimal commas, pandas cuts each row at them and makes an index of the rest.
                cut = _has_implicit_index(frame.index) or "," in first
                decimal = ', decimal=","' if cut and mark != "," else ""
                return (
                    f"Column {show(name)} is several columns run together, separated by "
                    f"{mark!r}. Read the file with pd.read_csv(..., sep={argument}{decimal})."
                )
    return None


def _title_row(frame: pd.DataFrame, names: list[Any], numeric: np.ndarray) -> str | None:
    unnamed = [names[j] for j in np.flatnonzero(~numeric) if _is_unnamed(names[j])]
    unnamed = [name for name in unnamed if name != "Unnamed: 0"]
    # A title with no commas is one field, so pandas makes an index of all the other columns.
    indexed = len(names) == 1 and not numeric[0] and frame.index.nlevels > 1
    if unnamed or (indexed and not any(frame.index.names)):
        return (
            f"The columns are named {listing(names, 4)}, so a title or an empty row seems to "
            "have been read as the header. Read the file with pd.read_csv(..., skiprows=1), "
            "or however many lines lie above the real header."
        )
    return None


def _no_header(frame: pd.DataFrame, names: list[Any], numeric: np.ndarray) -> str | None:
    found = {}
    for j in np.flatnonzero(numeric):
        if isinstance(names[j], str | float) and (match := _NUMBER.fullmatch(str(names[j]))):
            found[j] = match[1]
        elif not _is_unnamed(names[j]) and names[j] not in ("True", "False", "NA"):
            return None
    if not found or _are_labels(frame.iloc[:, list(found)], list(found.values())):
        return None
    return (
        f"The column names are numbers ({listing([names[j] for j in found], 4)}), so the file "
        "seems to have no header and its first row was lost. Read it with "
        'pd.read_csv(..., header=None). If these really are names, use X.add_prefix("x").'
    )


def _are_labels(frame: pd.DataFrame, names: list[str]) -> bool:
    """Whether numbers in a header are years, wavelengths or the like, and not a row of data."""
    numbers = np.array(names, dtype=float)
    steps = np.diff(numbers)
    in_order = len(names) > 1 and bool((steps > 0).all() or (steps < 0).all())
    if in_order and (len(names) >= 10 or frame.columns.dtype.kind == "f"):
        return True
    values = frame.to_numpy(dtype=float, na_value=np.nan)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    with np.errstate(all="ignore"):
        like_data = np.mean((2 * low - high <= numbers) & (numbers <= 2 * high - low)) >= 0.5
    if any("." in name for name in names):
        return in_order and len(names) > 2 and not like_data
    regular = in_order and (steps == steps[0]).all() and (len(names) > 2 or steps[0] == 1)
    fractional = (np.floor(values) < values).any(axis=0).all()
    return bool(regular or fractional or not like_data)


def _row_numbers(frame: pd.DataFrame, names: list[Any], numeric: np.ndarray) -> str | None:
    joined = "\n" + "\n".join([str(name).replace("\n", " ") for name in names]) + "\n"
    for match in [*_SUSPECT.finditer(joined), *_ENDS_IN_ID.finditer(joined)]:
        j = joined.count("\n", 0, match.end() - 1) - 1
        if not numeric[j]:
            continue
        values = np.sort(frame.iloc[:, j].to_numpy(dtype=float, na_value=np.nan))
        values = values[np.isfinite(values)]
        distinct = (values == np.floor(values)).all() and np.diff(values).all()
        if match.lastgroup == "unnamed":
            numbers_rows = len(values) > 0
        elif match.lastgroup == "counter":
            numbers_rows = len(values) > 4 and distinct and values[-1] - values[0] < 2 * len(values)
        else:
            numbers_rows = len(values) > 2 and distinct
        if numbers_rows:
            column = 0 if match.lastgroup == "unnamed" and j == 0 else show(names[j])
            return (
                f"Column {show(names[j])} seems to number the rows, not to measure anything. "
                f"Read the file with pd.read_csv(..., index_col={column}), or use "
                f"X.drop(columns={show(names[j])}). If it is a measurement, rename it."
            )
    return None


def _total_row(frame: pd.DataFrame, numeric: np.ndarray) -> str | None:
    label = frame.index[-1]
    if isinstance(label, str) and re.fullmatch(r"(?i)\s*((grand )?totals?|sum|all)\W*", label):
        values = frame.loc[:, numeric].to_numpy(dtype=float, na_value=np.nan)
        if (np.isclose(values[:-1].sum(axis=0), values[-1], rtol=1e-3) & (values[-1] != 0)).any():
            return (
                f"The last row, {show(label)}, adds up the others and is not an observation. "
                f"Leave it out with X.drop(index={show(label)})."
            )
    return None


def _has_implicit_index(index: pd.Index) -> bool:
    """Whether pandas may have made this index from fields that the header has no names for."""
    return index.name is None and not index.equals(pd.RangeIndex(len(index)))


def _is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def _is_unnamed(name: Hashable) -> bool:
    return isinstance(name, str) and name.startswith("Unnamed: ")
