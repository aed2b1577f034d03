"""What the reader takes away: their table with new columns, and the code that makes it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .methods import Result
from .reading import NUMBER, Sheet, Used

_FORMULA = re.compile(r"\s*[-+=@].|[\t\r]", re.S)  # how a spreadsheet knows one


def extended(sheet: Sheet, used: Used, added: dict[str, np.ndarray]) -> str:
    """Return the table with more columns, which are empty in the rows that were left out."""
    new = np.full((len(sheet.columns[0].cells), len(added)), "", dtype=object)
    new[used.rows] = np.column_stack(list(added.values()))
    rows = zip(*(column.cells for column in sheet.columns), *new.T.tolist(), strict=True)
    names = [*(column.name for column in sheet.columns), *added]
    return csv_text(sheet, [names, *rows][: sheet.filled[-1] + 2])


def csv_text(sheet: Sheet, rows: Iterable[Sequence[Any]]) -> str:
    """Write rows in the dialect of the reader's spreadsheet, which must run none of their text."""

    def written(cell: str | float) -> str:
        if not isinstance(cell, str):
            return f"{cell:.12g}".replace(".", sheet.decimal)
        is_formula = _FORMULA.match(cell) and not any(n.fullmatch(cell) for n in NUMBER.values())
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    semicolons = sheet.decimal == "," or sheet.separator == ";"
    csv.writer(text, delimiter=";" if semicolons else ",").writerows(map(written, r) for r in rows)
    return text.getvalue()


def code(sheet: Sheet, used: Used, result: Result) -> str:
    """Return pandas and scikit-learn that do the same. The reader's text enters only by `repr`."""
    names = [column.name for column in sheet.columns]
    options: dict[str, Any] = {
        "sep": sheet.separator != "," and sheet.separator,
        "decimal": sheet.decimal != "." and sheet.decimal,
        "skiprows": sheet.header + (names != sheet.written_names),
        "names": names != sheet.written_names and names,
        "dtype": {column.name: "str" for column in used.needed[len(used.columns) :]},
    }
    # A list will do for all the columns, unless one's mark for a gap is another's class.
    gaps = {mark for column in used.needed for mark in column.gaps}
    clash = any(gaps & column.distinct for column in used.needed)
    given = "".join(f", {key}={value!r}" for key, value in options.items() if value)
    marks = {c.name: sorted(c.gaps) for c in used.needed} if clash else sorted(gaps)
    needed = "".join(f"{column.name!r}, " for column in used.needed[len(used.columns) :])
    lines = [
        "import pandas as pd",
        *result.imports,
        "",
        f"gaps = {marks!r}",
        f"table = pd.read_csv({sheet.file!r}{given}, na_values=gaps, keep_default_na=False)",
        f"columns = {[column.name for column in used.columns]!r}",
        f"rows = table.dropna(subset={f'[{needed}*columns]' if needed else 'columns'})",
        "X = rows[columns]",
        *["X = (X - X.mean()) / X.std()"] * used.standardised,
        *result.code,
    ]
    return "\n".join(lines)
