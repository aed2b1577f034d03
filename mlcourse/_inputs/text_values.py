"""Tell real categories from numbers, dates, IDs and slips that arrived as text.

A Categorical is taken as declared and never comes here, so each message can offer that way on.
"""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._base.messages import InputError, counted, listing, show

_GAP = re.compile(r"(?i)[?.*_–—-]*|n[/.]?a\.?|nan|null|missing|<na>|#[a-z/0]+[!?]?")
# These are fair names for a class, but among numbers they too mark a gap.
_MARKER = re.compile(rf"{_GAP.pattern}|unknown|n[/.]?d\.?|no data|not (avail|known|recorded)\w*")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?i)([a-z]{3,9},? )?(\d{4}([-/.])\d\d?\3\d\d?|\d\d?([-/.])\d\d?\4(\d{4}|\d\d)"
    rf"|\d{{4}}[-/](0\d|1[012])|\d\d?\w*[-. ]+{_MONTH}([-, ]+\d{{2,4}})?"
    rf"|{_MONTH}[- ]\d{{1,4}}(st|nd|rd|th)?)([T ,:].*)?"
)
_NUMBER = re.compile(
    r"(?P<before>[-+−$£€¥₹\s]*)(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r"\s*(?:(?P<symbol>[%$£€¥₹])|(?P<unit>°?[^\W\d][\w/]{0,11}))?"
)
_TIMES = datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64, pd.Period
_SAMPLE = 1000  # distinct values that are enough to tell what a column holds
_FEW = 20  # distinct values that may well be categories, though they hold digits


def check_text(name: Hashable, levels: Sequence[Any], rows: int) -> None:
    """Refuse a column of so many rows unless these distinct values are categories."""
    quoted, column = show(name), f"Column {show(name)}"
    declare = f'If they are categories, use X.astype({{{quoted}: "category"}}).'
    set_aside = f"Either drop it, or use pd.read_csv(..., index_col={quoted}). {declare}"
    if any(isinstance(level, complex) for level in levels[:_SAMPLE]):
        raise InputError(f"{column} holds complex numbers. Use their real parts or their sizes.")
    texts = {level: str(level).strip()[:80] for level in levels}  # enough to know a number
    sample = [level for level in levels[:_SAMPLE] if not _MARKER.fullmatch(texts[level])]
    dates = [v for v in sample if isinstance(v, _TIMES) or _DATE.fullmatch(texts[v])]
    if 2 * len(dates) > len(sample):
        raise InputError(f"{column} holds dates or times, such as {str(dates[0])!r}. {set_aside}")

    distinct = len(levels) == rows > 2 or len(levels) > max(10, rows / 2)
    numbers = [match for level in sample if (match := _NUMBER.fullmatch(texts[level]))]
    bare = sum(not match["unit"] for match in numbers)
    if distinct or len(levels) > _FEW:
        numeric = 2 * len(numbers) >= len(sample)
    else:  # '10mg', '3+' and 'placebo' name categories; its own name is a repeated header
        numeric = bare == len(sample) - (name in sample)
    if numbers and numeric:
        raise InputError(f"{column} {_numbers_as_text(name, texts)} {declare}")
    if distinct:
        raise InputError(
            f"{column} seems to hold names or IDs: {len(levels):,} different values in "
            f"{counted(rows, 'row')}, such as {listing(levels[:2])}. {set_aside}"
        )


def check_known(subject: str, levels: Sequence[Any]) -> None:
    """Refuse an outcome's label that stands for a missing value. '-' beside '+' is a result."""
    signs = ["-"] if "+" in levels else []
    if gaps := [v for v in levels if _GAP.fullmatch(str(v).strip()) and v not in signs]:
        raise InputError(
            f"{subject} has {listing(gaps)}, which looks like a missing value. If it is one, read "
            f"the file with pd.read_csv(..., na_values=[{listing(gaps)}]), and drop those rows "
            'with dropna(). If it is a class, use .astype("category").'
        )


def check_spelling(subject: str, levels: Sequence[Any]) -> None:
    """Refuse labels that may be one label typed in several ways."""
    spellings = defaultdict(list)
    for level in levels:
        key = unicodedata.normalize("NFKC", str(level)).casefold()
        spellings[re.sub(r"[\s\x00\u200b\ufeff]", "", key)].append(level)
    if alike := [level for group in spellings.values() if len(group) > 1 for level in group]:
        raise InputError(
            f"{subject} has labels that differ only in case, spaces or type: {listing(alike)}. "
            f"The labels found are {listing(levels)}. If they really differ, keep them apart with "
            '.astype("category"). If they are slips, .astype(str).str.strip().str.lower() merges '
            "them, and the difference is lost."
        )


def _numbers_as_text(name: Hashable, texts: dict[Any, str]) -> str:
    """Say what stops a column from being numbers, and how to read it."""
    matches = {level: _NUMBER.fullmatch(text) for level, text in texts.items()}
    numbers = [match for match in matches.values() if match]
    strays = [level for level, match in matches.items() if not match]
    example = max(numbers[:_SAMPLE], key=lambda match: len(re.sub(r"[\d.]", "", match[0])))[0]
    found = f"holds numbers written as text, such as {show(example)}"
    arguments = _reading_arguments(name, numbers)
    if words := [stray for stray in strays if not _MARKER.fullmatch(texts[stray])]:
        return (
            f"holds numbers, and also the text {listing(words)}. If that is the real header, below "
            "a title, read the file with pd.read_csv(..., skiprows=1). Leave out a row of units "
            "with skiprows=[1], or a last note with skipfooter=1. If it is a value, rewrite it as "
            f"a number: na_values=[{listing(strays)}] would discard it as missing."
        )
    if arguments is None:
        return f"{found}, in several forms. Rewrite them as plain numbers in one unit."
    if strays:
        arguments.insert(0, f"na_values=[{listing(strays)}]")
        found += f", and {listing(strays)}, which looks like a missing value"
    if not arguments:
        return f"{found}. Convert it with X.astype({{{show(name)}: float}})."
    ambiguous = arguments[-1] == 'thousands=","' and not any("." in m[0] for m in numbers)
    other = ', or with decimal="," if the comma is a decimal point' if ambiguous else ""
    return f"{found}. Read the file with pd.read_csv(..., {', '.join(arguments)}){other}."


def _reading_arguments(name: Hashable, numbers: list[re.Match[str]]) -> list[str] | None:
    """The arguments of read_csv that read these numbers and lose nothing, if there are any."""
    digits = "\n".join(match["digits"] for match in numbers)
    decimal = "," if re.search(r"(?m),(\d\d?|\d{4,})$|^0?,|\..*,|,.*[eE]", digits) else "."
    thousands = "".join(set(re.findall(r"[^\deE\n+-]", digits)) - {decimal})
    units = {(m["before"].strip("+-− "), m["symbol"] or m["unit"] or "") for m in numbers}
    misgrouped = thousands and re.search(rf"{re.escape(thousands)}(?!\d\d)", digits)
    if len(thousands) > 1 or len(units) > 1 or misgrouped:
        return None
    swaps = {old: "" for old in units.pop() if old}
    if any("−" in match["before"] for match in numbers):
        swaps["−"] = "-"
    if not swaps and thousands.isascii():
        return ['decimal=","'] * (decimal == ",") + [f'thousands="{mark}"' for mark in thousands]
    swaps |= {thousands: "", decimal: "."}
    cleaned = "".join(f".replace({old!r}, {new!r})" for old, new in swaps.items() if old != new)
    return [f"converters={{{show(name)}: lambda s: pd.to_numeric(s{cleaned})}}"]
