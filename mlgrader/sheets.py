"""The grade sheets of Canvas and Moodle: find the IDs and the marks, and change nothing else."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from statistics import mode

from mlgrader.archive import MB
from mlgrader.errors import ClassroomError

MAX_SHEET = 100 * MB
NUMBER = re.compile(r"\d+([.,]\d+)?")
DECIMAL = re.compile(r"\d+([.,])\d\d?$")
PARTICIPANT = re.compile(r"[^\d@]*[^\d@.,](\d+)")  # "Participant 12", in the grader's language
CANVAS_TITLE = re.compile(r"(.*) \(\d+\)")
WHICH_SHEET = "Give the CSV from Canvas's Grades > Export, or Moodle's Download grading worksheet."
TITLES_FIRST = "The LMS needs the columns' titles in the first row, and as it wrote them."

Table = list[list[str]]


@dataclass(frozen=True, eq=False)
class Row:
    """A student's row. `cells` is part of the sheet's table."""

    lms_id: str
    name: str
    cells: list[str]

    def __str__(self) -> str:
        return f"{self.name} ({self.lms_id})".strip()


@dataclass(frozen=True)
class Sheet:
    """`column` holds the marks, and `most` is their maximum, if the sheet gives it."""

    system: str
    header: list[str]
    rows: list[Row]
    column: int
    most: float | None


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
        self._point = mode([*signs, "," if self._delimiter == ";" else "."])

    def write_number(self, number: float) -> str:
        return f"{round(number, 2):g}".replace(".", self._point)

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator=self._ending).writerows(
            self.table
        )
        return self._bom + text.getvalue().encode(errors="surrogateescape")


def read_sheet(table: Table, title: str | None, assignment: str, points: float) -> Sheet:
    """Recognise a sheet. Without a `title`, its column of marks must be beyond doubt."""
    header, *body = [row for row in table if any(map(str.strip, row))] or [[]]
    for row in body:
        if any(row[len(header) :]):
            raise ClassroomError(
                f"the row of {row[0]!r} has more cells than the header. {TITLES_FIRST}"
            )
        row += [""] * (len(header) - len(row))
    header = [cell.strip() for cell in header]
    if _titled("ID", dict(enumerate(header[1:3]))) and _titled("Section", dict(enumerate(header))):
        return _canvas(header, body, title, assignment, points)
    if header[2:] and 2 * sum(bool(_participant(row)) for row in body) > len(body):
        return _moodle(header, body, title)
    raise ClassroomError(f"that is not a sheet of students from Canvas or Moodle. {WHICH_SHEET}")


def read_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


def _canvas(header: list[str], body: Table, title: str | None, name: str, points: float) -> Sheet:
    """The header is in English in every language. The first rows are about the columns."""
    titles = dict(enumerate(header))
    ids, section = _titled("ID", titles)[0], _titled("Section", titles)[0]
    about = list(takewhile(lambda row: not row[ids].strip(), body))
    possible = about[-1] if about else [""] * len(header)
    rows = [
        Row(row[ids].strip().removesuffix(".0") or "no ID", ", ".join(row[:ids]), row)
        for row in body[len(about) :]
    ]
    titles = {place: text for place, text in titles.items() if place > section}
    found = {place: CANVAS_TITLE.fullmatch(text) for place, text in titles.items()}
    assignments = {place: match[1] for place, match in found.items() if match}
    named = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    if title is not None:
        chosen = _titled(title, titles) or _titled(title, assignments)
    elif len(chosen := list(assignments)) != 1:
        chosen = [place for place, text in (assignments or titles).items() if named.search(text)]
        chosen = [place for place in chosen if read_number(possible[place]) in (points, None)]
    if len(chosen) != 1:
        raise _which_column(title, [header[place] for place in assignments or titles])
    return Sheet("canvas", header, rows, chosen[0], read_number(possible[chosen[0]]))


def _moodle(header: list[str], body: Table, title: str | None) -> Sheet:
    """The titles may be in any language, but the marks always stand just before the maximum."""
    if "Scale" in header:
        raise ClassroomError("the assignment is graded on a scale. In Moodle, change it to points.")
    if not _participant(body[0]):
        raise ClassroomError(f"the row of {body[0][0]!r} is not a participant's. {TITLES_FIRST}")
    students = list(filter(_participant, body))
    columns = [{row[place].strip() for row in students} for place in range(len(header))]
    maxima = {
        place - 1: read_number(most)
        for place, (most, *others) in enumerate(columns)
        if place > 1 and not others and read_number(most)
    }
    titles = dict(enumerate(header[1:], start=1))
    numeric = [p for p in maxima if all(map(NUMBER.fullmatch, columns[p] - {"", "-"}))]
    usual = _titled("Grade", titles) or numeric[-1:]
    chosen = usual if title is None else _titled(title, titles)
    if len(chosen) != 1:
        raise _which_column(title, [titles[place] for place in usual or titles])
    if usual and chosen != usual:
        raise ClassroomError(f"Moodle reads marks from {titles[usual[0]]!r}. Leave out --column.")
    rows = [Row(_participant(row) or "no ID", row[1], row) for row in body]
    return Sheet("moodle", header, rows, chosen[0], maxima.get(chosen[0]))


def _participant(row: list[str]) -> str:
    return match[1] if (match := PARTICIPANT.fullmatch(row[0].strip())) else ""


def _titled(title: str, titles: dict[int, str]) -> list[int]:
    return [place for place, text in titles.items() if text.casefold() == title.strip().casefold()]


def _which_column(title: str | None, titles: list[str]) -> ClassroomError:
    fault = "it is not plain which column takes the marks"
    if title is not None:
        fault = f"{title!r} is not the title of exactly one column of marks"
    if not titles:
        return ClassroomError(
            "the sheet has no assignment. Publish it, and export the sheet again."
        )
    return ClassroomError(f"{fault}. Give --column one of: {', '.join(map(repr, titles))}.")
