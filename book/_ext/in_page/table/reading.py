"""Find the table in a file's rows of text, and tell what each column holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from mlcourse._base.messages import InputError, columns_have, counted, listing, show
from mlcourse.core import Codes, Matrix, Vector

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 50_000, 200, 500_000
MOST_LEVELS = 20  # different values in a category
NOTEBOOK = "Use a notebook, as the rest of this page does."

NUMBER = {  # by the decimal mark. The exponent is kept so small that squares cannot overflow.
    mark: re.compile(rf" *[-+]?(\d{{1,40}}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?0?\d\d?)? *", re.A)
    for mark in ".,"
}
_THOUSANDS = re.compile(r" *[-+]?[1-9]\d{0,2}[.,]\d{3} *")  # or else three decimals
_GAP = re.compile(r"(?i)\s*([?.*–—-]*|n[/.]?a\.?|nan|null|missing|<na>|#(n/a|[a-z/0]+[!?]))\s*")
_AMOUNT = re.compile(r"[-+−($£€¥₹\s]*\d[\d.,'’\s]*[%$£€¥₹)]?\s*")
_DATE = re.compile(r"\s*\d{1,4}([-/.])\d\d?\1\d{1,4}\b")
_ID = re.compile(r"(?i:^id[\W_]|(^|[\W_])(id|no|nr|number|index|code|key|zip)\.?$)|[a-z]I[Dd]$")
_TOTAL = re.compile(r"(?i)\s*((grand |sub)?totals?|sum|mean|average):?\s*")


@dataclass(eq=False)
class Column:
    """A column's cells as they were written. It has `values` only if all but its gaps are numbers.

    A `doubt` says why one that looks like numbers has none.
    """

    name: str
    cells: Sequence[str]
    values: Vector | None = None
    doubt: str = ""

    def __post_init__(self) -> None:
        self.distinct = set(self.cells)
        odd = set(filterfalse(NUMBER["."].fullmatch, self.distinct))
        self.gaps = set(filter(_GAP.fullmatch, odd))
        if "+" in odd:  # beside it, "-" is a result
            self.gaps -= {"-"}
        self.distinct -= self.gaps
        self.odd = odd - self.gaps

    def misfits(self, decimal: str | None) -> set[str]:
        """Return the cells that are no numbers. With no known mark, only whole numbers are."""
        if decimal == ".":
            return self.odd
        odd = set(filterfalse(NUMBER[","].fullmatch, self.odd)) if decimal else self.odd
        return odd | {cell for cell in self.distinct if "." in cell}

    def proves(self, mark: str) -> bool:
        """Tell whether the column is numbers in which this mark can only be the decimal one."""
        marked = (cell for cell in self.distinct if mark in cell)
        return not all(map(_THOUSANDS.fullmatch, marked)) and not self.misfits(mark)

    def convert(self, decimal: str | None, first_row: int) -> None:
        """Read the numbers, given the table's decimal mark if that is known."""
        odd = self.misfits(decimal)
        if self.distinct and not odd:
            cells = ["nan" if cell in self.gaps else cell.replace(",", ".") for cell in self.cells]
            self.values = np.array(list(map(float, cells)))
        elif odd:
            self.doubt = self._doubt(odd, decimal or ".", first_row)

    def _doubt(self, odd: set[str], decimal: str, first_row: int) -> str:
        row, cell = next((i, c) for i, c in enumerate(self.cells, first_row) if c in odd)
        amounts = sum(c not in odd or bool(_AMOUNT.fullmatch(c)) for c in self.cells[:200])
        gaps = sum(c in self.gaps for c in self.cells[:200])
        if _DATE.match(cell) or 2 * (amounts - gaps) <= len(self.cells[:200]) - gaps:
            return ""
        problem = "is not a plain number"
        if _THOUSANDS.fullmatch(cell):
            whole = re.sub("[.,]", "", cell.strip())
            problem = f"may mean {whole} or {cell.strip().replace(',', '.')}"
        return (
            f"Column {show(self.name)} cannot be used as numbers: {show(cell)}, in row {row}, "
            f"{problem}. Write each like -1234{decimal}5, with no unit or thousands separator."
        )

    @cached_property
    def levels(self) -> list[str]:
        """The different values, if they are few enough to be categories."""
        few = len(self.distinct) <= 3 * MOST_LEVELS
        levels = sorted({cell.strip() for cell in self.distinct}) if few else []
        return levels if len(levels) <= MOST_LEVELS else []

    @cached_property
    def is_id(self) -> bool:
        """Whether the column names the rows: by text that seldom repeats, or by serial numbers."""
        n = len(self.cells) - sum(map(self.cells.count, self.gaps))
        if self.values is None:
            return not self.doubt and len(self.distinct) > max(2, 0.9 * n)
        if (self.values % 1 > 0).any():
            return False
        low, high = np.nanmin(self.values), np.nanmax(self.values)
        serial = high - low < 1.5 * n or (low >= 1e4 and high < 1.5 * low)
        padded = any(re.match(r"0\d", cell) for cell in self.distinct)
        return bool(_ID.search(self.name) or padded or (len(self.distinct) == n > 4 and serial))

    @property
    def is_measurement(self) -> bool:
        return self.values is not None and not self.is_id and len(self.distinct) > 1

    @property
    def kind(self) -> str:
        """What the column was taken to be, in a few words."""
        if len(self.distinct) < 2:
            return "constant" if self.distinct else "empty"
        if self.is_id:
            return "names or IDs"
        if self.values is not None:
            return f"numbers, {np.nanmin(self.values):.6g} to {np.nanmax(self.values):.6g}"
        return f"{len(self.levels)} categories" if self.levels and not self.doubt else "text"


class Used(NamedTuple):
    """The `rows` with no gap in the `needed` columns, and the numbers of the `columns` in them."""

    columns: list[Column]
    needed: list[Column]
    rows: Codes
    raw: Matrix
    standardised: bool

    @property
    def scale(self) -> Vector | float:
        return self.raw.std(axis=0, ddof=1) if self.standardised else 1.0

    @property
    def X(self) -> Matrix:
        return (self.raw - self.raw.mean(axis=0)) / self.scale if self.standardised else self.raw


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, and how it was written. Rows count from below the header; `filled` are not empty."""

    file: str
    separator: str
    decimal: str
    header: int
    written_names: list[str]
    columns: list[Column]
    filled: list[int]

    def __getitem__(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def numbers(self, rows: Iterable[int]) -> list[int]:
        """Return the numbers that a spreadsheet shows beside these rows."""
        return [self.header + 2 + row for row in rows]

    def use(self, names: Sequence[str], standardise: bool, *also: Column) -> Used:
        """Take some columns of numbers, in the rows where they and `also` have no gap."""
        if not names:
            raise InputError("Tick at least one column of numbers.")
        columns = [self[name] for name in names]
        raw = np.array([column.values for column in columns], dtype=float).T
        whole = ~np.isnan(raw).any(axis=1)
        for column in also:
            whole &= [cell not in column.gaps for cell in column.cells]
        if whole.sum() < 3:
            worst = max([*columns, *also], key=lambda c: sum(x in c.gaps for x in c.cells))
            raise InputError(
                f"Fewer than 3 rows have no gap. Column {show(worst.name)} has the most gaps."
            )
        raw = np.ascontiguousarray(raw[whole])
        if constant := [c.name for c, x in zip(columns, raw.T, strict=True) if not np.ptp(x)]:
            raise InputError(
                f"{columns_have(constant)} the same value in every row that is used, which tells "
                "no row from another. Choose other columns."
            )
        return Used(columns, [*columns, *also], np.flatnonzero(whole), raw, standardise)


def read(rows: list[list[str]], separator: str, file: str) -> Sheet:
    """Return the table in these rows, below any title. Refuse what could be read in two ways."""
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows[:50]]
    header = next((i for i, count in enumerate(counts) if 2 * count > max(counts)), len(rows))
    body = rows[header + 1 :]
    filled = [i for i, row in enumerate(body) if "".join(row).strip()]
    if len(filled) < 3:
        raise InputError("A table needs a row of names, and at least 3 rows beneath it.")
    written, width = rows[header], max(map(len, rows[header:]))
    if len(body) > MOST_ROWS or width > MOST_COLUMNS or len(filled) * width > MOST_CELLS:
        raise InputError(
            f"The page takes at most {MOST_ROWS:,} rows, {MOST_COLUMNS} columns and "
            f"{MOST_CELLS:,} cells, and this table is {len(body):,} by {width:,}. {NOTEBOOK}"
        )
    _check_rows([(header + 2 + i, body[i]) for i in filled], written, header + 1)
    names: list[str] = []
    for j, name in enumerate(written + [""] * (width - len(written)), start=1):
        names.append(unused(name.strip() or f"column {j}", names))
    cells = zip(*(row + [""] * (width - len(row)) for row in body), strict=True)
    columns = list(map(Column, names, cells))
    decimal = next((mark for mark in ".," if any(c.proves(mark) for c in columns)), None)
    decimal = decimal or ("." if separator == "," else None)
    for column in columns:
        column.convert(decimal, header + 2)
    _check_names(columns, header + 1)
    return Sheet(file, separator, decimal or ".", header, written, columns, filled)


def unused(name: str, taken: Sequence[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    tries = (name if i == 1 else f"{name}_{i}" for i in range(1, len(taken) + 2))
    return next(name for name in tries if name not in taken)


def _check_rows(rows: list[tuple[int, list[str]]], names: list[str], header: int) -> None:
    named = max(j for j, name in enumerate(names, start=1) if name.strip())
    for number, row in rows:
        if len(row) < named or "".join(row[len(names) :]).strip():
            raise InputError(
                f"Row {number} has {counted(len(row), 'cell')}, starting with {show(row[0])}, but "
                f"row {header} names {counted(len(names), 'column')}. Mend or delete one of them."
            )
    number, last = rows[-1]
    label = next(j for j, cell in enumerate(last) if cell.strip())
    if _TOTAL.fullmatch(last[label]) and sum(row[label] == last[label] for _, row in rows) == 1:
        raise InputError(f"Row {number}, {show(last[label])}, sums up the others. Delete it.")


def _check_names(columns: list[Column], header: int) -> None:
    """Refuse a first row of data. Names that are evenly spaced, such as years, are names."""
    names = [column.name for column in columns if column.values is not None]
    numeric = [name for name in names if NUMBER["."].fullmatch(name.replace(",", "."))]
    steps = set(np.diff([int(name) for name in numeric if name.isdigit()]).tolist())
    spaced = len(numeric) > 2 and all(map(str.isdigit, numeric)) and len(steps) == 1
    if 2 * len(numeric) > len(names) and not spaced:
        raise InputError(
            f"Row {header} holds {listing(numeric, 3)}, which may be data or the columns' names. "
            "Put a row of names above it, or begin each name with a letter."
        )
