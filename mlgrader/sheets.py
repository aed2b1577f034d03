"""The grade sheets of Canvas and Moodle: find the IDs and the marks, and change nothing else."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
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
CANVAS_FIRST = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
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

    `groups` are the columns that may name each student's group.
    """

    system: str
    header: list[str]
    rows: list[Row]
    column: int
    most: float | None
    groups: Sequence[int] = ()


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
    _restore_canvas_order(header, body)
    header = [cell.strip() for cell in header]
    if _titled("ID", dict(enumerate(header[1:3]))) and _titled("Section", dict(enumerate(header))):
        return _canvas(header, body, title, assignment, points)
    ids = _place("Identifier", header, 0)
    if header[2:] and 2 * sum(bool(_participant(row[ids])) for row in body) > len(body):
        return _moodle(header, body, title, ids)
    raise ClassroomError(f"that is not a sheet of students from Canvas or Moodle. {WHICH_SHEET}")


def read_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


def _restore_canvas_order(header: list[str], body: Table) -> None:
    """Canvas imports a sheet only if the columns about the student come first, in its order."""
    titles = dict(enumerate(map(str.strip, header)))
    first = [place for title in CANVAS_FIRST for place in _titled(title, titles)]
    if first and titles[first[0]] in ("Student", "LastName"):
        order = first + [place for place in titles if place not in first]
        for row in (header, *body):
            row[: len(order)] = [row[place] for place in order]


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


def _moodle(header: list[str], body: Table, title: str | None, ids: int) -> Sheet:
    """Find columns by their English titles, or else by where Moodle puts them in any language.

    The ID and the name come first, and the marks stand just before the maximum.
    """
    if "Scale" in header:
        raise ClassroomError("the assignment is graded on a scale. In Moodle, change it to points.")
    if not _participant(body[0][ids]):
        raise ClassroomError(f"the row of {body[0][ids]!r} is not a participant's. {TITLES_FIRST}")
    students = [row for row in body if _participant(row[ids])]
    columns = [{row[place].strip() for row in students} for place in range(len(header))]
    maxima = {
        place: read_number(most)
        for place, (most, *others) in enumerate(columns)
        if not others and read_number(most)
    }
    titles = {place: text for place, text in enumerate(header) if place != ids}
    before = [place for place in titles if place + 1 in maxima]
    numeric = [p for p in before if all(map(NUMBER.fullmatch, columns[p] - {"", "-"}))]
    usual = _titled("Grade", titles) or numeric[-1:]
    chosen = usual if title is None else _titled(title, titles)
    if len(chosen) != 1:
        raise _which_column(title, [titles[place] for place in usual or titles])
    if usual and chosen != usual:
        raise ClassroomError(f"Moodle reads marks from {titles[usual[0]]!r}. Leave out --column.")
    names, most = _place("Full name", header, 1), _place("Maximum grade", header, chosen[0] + 1)
    rows = [Row(_participant(row[ids]) or "no ID", row[names], row, row[ids]) for row in body]
    groups = _titled("Group", titles) or [p for p in range(chosen[0]) if p not in (ids, names)]
    return Sheet("moodle", header, rows, chosen[0], maxima.get(most), groups)


def _participant(cell: str) -> str:
    return match[1] if (match := PARTICIPANT.fullmatch(cell.strip())) else ""


def _place(title: str, header: list[str], usual: int) -> int:
    return next(iter(_titled(title, dict(enumerate(header)))), usual)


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
