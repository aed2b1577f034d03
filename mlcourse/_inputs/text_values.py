"""Tell real categories from numbers, dates, IDs and gaps that arrived as text.

Each function returns a message that names the cause and the mend, or None if all is well.
"""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence
from numbers import Complex, Real
from typing import Any

import numpy as np
import pandas as pd

from ..messages import counted, listing, show

_GAP = re.compile(r"(?i)|\?+|\.+|[-–—]+|n/a|n\.a\.?|nan|null|<na>|#[a-z/0]+[!?]|#n/a")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?i)([a-z]{3,9},? )?(\d{4}([-/.])\d\d?\3\d\d?|\d\d?([-/.])\d\d?\4(\d{4}|\d\d)"
    rf"|\d{{4}}[-/](0\d|1[012])|\d\d?/\d{{4}}|\d\d?:\d\d|\d\d?\w*[-. ]+{_MONTH}([-, ]+\d{{2,4}})?"
    rf"|{_MONTH}[- ]\d{{1,4}}(st|nd|rd|th)?)([T ,:].*)?"
)
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DRESSED = re.compile(
    r"(?!\d+(?:st|nd|rd|th)\b)(?P<before>(?:[^\w]|USD|EUR|GBP|CHF|INR|Rs|kr|[A-Z]{1,2}(?=\$))*?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’_\s]*\d)?(?:[eE][-+]?\d+)?)(?P<after>[^\d+]{0,12}(?:(?<=[a-z^])[23])?)"
)
_BAND = re.compile(r"\D*\d[\d.,]*\D{0,2}\s*(-|–|to)\s*\D?\d.*")
_TIMES = (
    datetime.date,
    datetime.time,
    datetime.timedelta,
    np.datetime64,
    np.timedelta64,
    pd.Period,
)
_SAMPLE = 1000  # distinct values that are enough to tell what a column holds


def kind_problem(name: Hashable, levels: Sequence[Any], counts: np.ndarray) -> str | None:
    """Why a column with these distinct values, in order of appearance, is not categories."""
    column = f"Column {show(name)}"
    for level in levels[:_SAMPLE]:
        if isinstance(level, _TIMES):
            return _dates(name, str(level))
        if isinstance(level, Complex) and not isinstance(level, Real):
            return f"{column} holds complex numbers. Use their real parts or absolute values."
    texts = [str(level).strip()[:80] for level in levels]  # enough to know a number or a date
    sample = [text for text in texts[:_SAMPLE] if not _GAP.fullmatch(text)]
    dates = [text for text in sample if _DATE.fullmatch(text)]
    if 2 * len(dates) > len(sample):
        return _dates(name, dates[0])
    plain = np.array([bool(_PLAIN.fullmatch(text)) for text in texts[:_SAMPLE]])
    dressed = sum(bool(_DRESSED.fullmatch(text)) for text in sample)
    bands = not plain.any() and any(_BAND.fullmatch(text) for text in sample)  # '<18', '18-24'
    mostly_plain = 2 * counts[:_SAMPLE][plain].sum() >= counts[:_SAMPLE].sum()
    if mostly_plain or (dressed and 2 * dressed >= len(sample) and not bands):
        return _numbers_as_text(name, levels, texts)
    if len(levels) == counts.sum() > 2 or len(levels) > max(10, counts.sum() / 2):
        return (
            f"{column} seems to hold names or IDs: {len(levels):,} different values in "
            f"{counted(counts.sum(), 'row')}, such as {listing(levels[:2])}. Make it the index "
            f"with pd.read_csv(..., index_col={show(name)}), or use X.drop(columns={show(name)})."
        )
    return None


def gap_marks(subject: str, levels: Sequence[Any], counts: np.ndarray) -> str | None:
    """Which text labels stand for a missing value."""
    signs = "+" in levels  # then '-' is a result, not a gap
    gaps = {
        level: n
        for level, n in zip(levels, counts, strict=True)
        if isinstance(level, str) and _GAP.fullmatch(level.strip()) and not (signs and level == "-")
    }
    if not gaps:
        return None
    return (
        f"{subject} has {listing(gaps)} in {counted(sum(gaps.values()), 'row')}, which looks like "
        f"a missing value. Read the file with pd.read_csv(..., na_values=[{listing(gaps)}]), then "
        "use dropna() or fillna(...). If it is a real category, rename it."
    )


def spelling_problem(subject: str, levels: Sequence[Any]) -> str | None:
    """Which labels are one label typed in several ways."""
    spellings = defaultdict(list)
    for level in levels:
        key = unicodedata.normalize("NFKC", str(level)).casefold()
        spellings[re.sub(r"[\s\x00\u200b\ufeff]|\.\s*$", "", key)].append(level)
    alike = [level for group in spellings.values() if len(group) > 1 for level in group]
    if not alike:
        return None
    return (
        f"{subject} has labels that differ only in case, spaces, a full stop or type: "
        f"{listing(alike)}. The labels found are {listing(levels)}. Give each one spelling, as "
        "with .astype(str).str.strip().str.lower(); if they really differ, rename them."
    )


def _dates(name: Hashable, example: str) -> str:
    return (
        f"Column {show(name)} holds dates or times, such as {show(example)}. Make it the index "
        f"with pd.read_csv(..., index_col={show(name)}), or use X.drop(columns={show(name)}), or "
        "turn it into a number, such as days since the start."
    )


def _numbers_as_text(name: Hashable, levels: Sequence[Any], texts: list[str]) -> str:
    column = f"Column {show(name)}"
    odd = {
        level: _DRESSED.fullmatch(text)
        for level, text in zip(levels, texts, strict=True)
        if not _PLAIN.fullmatch(text)
    }
    strays = [level for level, match in odd.items() if not match]
    dressed = [match for match in odd.values() if match]
    if str(name) in strays:
        return (
            f"{column} holds its own name among its numbers: the header row is repeated, as when "
            f"files are joined. Read the file with pd.read_csv(..., na_values=[{show(name)}]) "
            "naming every column, then use dropna(); or delete those lines."
        )
    arguments = [f"na_values=[{listing(strays)}]"] if strays else []
    categories = f'If they are categories, use X.astype({{{show(name)}: "category"}}).'
    if dressed:
        example = max(dressed[:_SAMPLE], key=lambda match: len(match[0]))[0]
        found = f"{column} holds numbers written as text, such as {show(example)}."
        bare = len(levels) - len(odd)
        argument = _reading_argument(name, dressed, bare)
        if argument is None:
            return (
                f"{found} They are not all in one form: rewrite them as plain numbers in one unit, "
                f"in the file or with pd.read_csv(..., converters=...). {categories}"
            )
        mend = f"Read the file with pd.read_csv(..., {', '.join([*arguments, argument])})"
        if argument == 'thousands=","' and not any("." in text for text in texts):
            mend += ', or with decimal="," if the comma is a decimal point'
        return f"{found} {mend}. {categories}"
    if not strays:
        return (
            f"{column} holds numbers written as text, such as {show(levels[0])}. Convert it with "
            f"X.astype({{{show(name)}: float}}). {categories}"
        )
    if strays == levels[:1] and not _GAP.fullmatch(texts[0]):
        other = (
            "If it is the real header, below a title, read the file with pd.read_csv(..., "
            "skiprows=1). If it is a row of units, use skiprows=[1]. "
        )
    elif strays == levels[-1:] and not _GAP.fullmatch(texts[-1]):
        other = "If it is a note below the table, read the file with skipfooter=1. "
    else:
        other = ""
    return (
        f"{column} holds numbers, and also the text {listing(strays)}. {other}If it marks a "
        f"missing value, read the file with pd.read_csv(..., {arguments[0]}), then use dropna() "
        f"or fillna(...). {categories}"
    )


def _reading_argument(name: Hashable, numbers: list[re.Match[str]], bare: int) -> str | None:
    """The read_csv argument that reads these numbers, if one does. `bare` more need no help."""
    digits = [match["digits"] for match in numbers]
    marks = sorted(set(re.findall(r"[^\deE+-]", "".join(digits))))
    decimal = (
        "," if any(re.search(r",(\d\d?|\d{4,})$|^0?,|\..*,|,.*[eE]", d) for d in digits) else "."
    )
    thousands = [mark for mark in marks if mark != decimal]
    before = {match["before"].strip("+-−– ") for match in numbers} - {""}
    after = {match["after"].strip() for match in numbers} - {""}
    minus = sorted({sign for match in numbers for sign in "−–" if sign in match["before"]})
    units = sorted(before | after)
    dressed_alike = not bare and all(unit in match[0] for unit in units for match in numbers)
    if len(thousands) > 1 or (units and not dressed_alike) or set("<>≤≥(") & set("".join(units)):
        return None
    if any(re.search(rf"{re.escape(mark)}(?!\d\d)", d) for mark in thousands for d in digits):
        return None  # as in '1 1/2', where the space does not group thousands
    if not units and not minus and "".join(thousands).isascii():
        options = [f'decimal="{decimal}"'] * (decimal == ",")
        return ", ".join(options + [f'thousands="{mark}"' for mark in thousands]) or None
    swaps = [(old, "") for old in units + thousands] + [(sign, "-") for sign in minus]
    swaps += [(",", ".")] * (decimal == ",")
    cleaned = "".join(f".replace({old!r}, {new!r})" for old, new in swaps)
    return f"converters={{{show(name)}: lambda s: pd.to_numeric(s{cleaned})}}"
