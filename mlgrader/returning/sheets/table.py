"""A grade sheet as a file, which keeps its form, and as rows and columns."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

from mlgrader.errors import ClassroomError
from mlgrader.intake.archive import MB

MAX_SHEET = 100 * MB
NUMBER = re.compile(r"\d+([.,]\d+)?")
DECIMAL = re.compile(r"\d+([.,])\d\d?$")
WHICH_SHEET = "Give the CSV from Canvas's Grades > Export, or Moodle's Download grading worksheet."
TITLES_FIRST = "The LMS needs the columns' titles in the first row, and as it wrote them."

Table = list[list[str]]


@dataclass(frozen=True, eq=False)
class Row:
    """A student's row. `cells` is part of the sheet's table, and `alias` is "Participant 12"."""

    lms_id: str
    name: str
    cells: list[str]
    alias: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.lms_id})".strip()


@dataclass(frozen=True)
class Sheet:
    """`column` holds the marks, and `most` is their maximum, if the sheet gives it.

    `groups` are the columns that may name each student's group. `possible` is Canvas's row of
    maxima, and `who` is the number of its first columns, which say who each student is.
    """

    system: str
    header: list[str]
    rows: list[Row]
    column: int
    most: float | None
    groups: Sequence[int] = ()
    possible: list[str] | None = None
    who: int = 0


class SheetFile:
    """A CSV file that is written back with the bytes, separator and line endings that it had."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_SHEET:
            raise ClassroomError(f"{path} is larger than {MAX_SHEET // MB} MB. {WHICH_SHEET}")
        content = path.read_bytes()
        if b"\0" in content:
            raise ClassroomError(f"{path} is a workbook or UTF-16, and not a CSV. {WHICH_SHEET}")
        self._bom = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        text = content.removeprefix(self._bom).decode(errors="surrogateescape")
        self._ending = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        csv.field_size_limit(MAX_SHEET)  # Moodle puts whole online texts in the sheet
        tables = {d: list(csv.reader(io.StringIO(text, newline=""), delimiter=d)) for d in ",;\t"}
        self._delimiter = max(tables, key=lambda d: len(next(filter(any, tables[d]), [])))
        self.table = tables[self._delimiter]
        # The sheet's own numbers show its decimal sign. Failing that, semicolons imply commas.
        signs = [number[1] for row in self.table for number in map(DECIMAL.match, row) if number]
        self.point = mode([*signs, "," if self._delimiter == ";" else "."])

    def to_bytes(self, table: Table) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator=self._ending).writerows(table)
        return self._bom + text.getvalue().encode(errors="surrogateescape")


def read_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


def read_maximum(text: str) -> float | None:
    """None unless it is plainly a number above 0: "1,000" might be one or a thousand."""
    return None if re.search(r"[.,]\d{3}$", text.strip()) else read_number(text) or None


def titles_of(header: list[str]) -> dict[int, str]:
    return dict(enumerate(map(str.strip, header)))


def titled(title: str, titles: dict[int, str]) -> list[int]:
    return [place for place, text in titles.items() if text.casefold() == title.strip().casefold()]


def which_column(title: str | None, titles: list[str]) -> ClassroomError:
    fault = "the titles and contents of the columns do not show which one takes the marks"
    if title is not None:
        fault = f"{title!r} is not the title of exactly one column of marks"
    if not titles:
        return ClassroomError(
            "the sheet has no assignment. Publish it, and export the sheet again."
        )
    return ClassroomError(f"{fault}. Give --column one of: {', '.join(map(repr, titles))}.")
