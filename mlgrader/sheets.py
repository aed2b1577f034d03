"""The grade sheets of Canvas and Moodle: find the IDs and the marks, and change nothing else."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from mlgrader.archive import MB
from mlgrader.errors import ClassroomError

MAX_SHEET = 100 * MB
NUMBER = re.compile(r"\d+([.,]\d+)?")
PARTICIPANT = re.compile(r"[^\d@]*[^\d@.,](\d+)")  # "Participant 12", in the grader's language
CANVAS_TITLE = re.compile(r"(.*) \(\d+\)")
WHICH_SHEET = "Give the CSV from Canvas's Grades > Export, or Moodle's Download grading worksheet."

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
    """`column` holds the marks, and `most` is the maximum as the sheet writes it, or ""."""

    system: str
    header: list[str]
    rows: list[Row]
    column: int
    most: str

    def write_number(self, number: float) -> str:
        """With a decimal comma, if the sheet's own numbers have one."""
        seen = [self.most, *(row.cells[self.column] for row in self.rows)]
        text = f"{round(number, 2):g}"
        has_comma = any("," in cell for cell in seen if NUMBER.fullmatch(cell))
        return text.replace(".", ",") if has_comma else text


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
                f"the row of {row[0]!r} has more cells than the header. {WHICH_SHEET}"
            )
        row += [""] * (len(header) - len(row))
    header = [cell.strip() for cell in header]
    if "ID" in header[1:3] and "Section" in header:
        return _canvas(header, body, title, assignment, points)
    if body and len(header) > 2 and all(PARTICIPANT.fullmatch(row[0].strip()) for row in body):
        return _moodle(header, body, title)
    raise ClassroomError(f"that is not a sheet of students from Canvas or Moodle. {WHICH_SHEET}")


def read_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


def _canvas(header: list[str], body: Table, title: str | None, name: str, points: float) -> Sheet:
    """The header is in English in every language. Rows without an ID are about the columns."""
    ids = header.index("ID")
    rows = [Row(row[ids].strip(), ", ".join(row[:ids]), row) for row in body if row[ids].strip()]
    possible = next((row for row in body if "Points Possible" in row[0]), [""] * len(header))
    found = {place: CANVAS_TITLE.fullmatch(cell) for place, cell in enumerate(header)}
    titles = {place: match[1] for place, match in found.items() if match}
    if title is not None:
        chosen = _titled(title, dict(enumerate(header))) or _titled(title, titles)
    elif len(chosen := list(titles)) > 1:
        named = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
        chosen = [place for place in titles if named.search(titles[place])]
        chosen = [place for place in chosen if read_number(possible[place]) in (points, None)]
    if len(chosen) != 1 or chosen[0] <= header.index("Section"):
        raise _which_column(title, [header[place] for place in titles])
    return Sheet("canvas", header, rows, chosen[0], possible[chosen[0]].strip())


def _moodle(header: list[str], body: Table, title: str | None) -> Sheet:
    """The titles may be in any language, but the marks always stand just before the maximum."""
    columns = [{cell.strip() for cell in column} for column in zip(*body, strict=False)]
    maxima = {
        place - 1: most
        for place, (most, *others) in enumerate(columns)
        if place > 1 and not others and read_number(most)
        if all(read_number(cell) is not None for cell in columns[place - 1] - {"", "-"})
    }
    chosen = list(maxima)[-1:] if title is None else _titled(title, dict(enumerate(header)))
    if len(chosen) != 1 or not chosen[0]:
        raise _which_column(title, header)
    if maxima and chosen[0] != max(maxima):
        raise ClassroomError(
            f"this sheet's marks go in {header[max(maxima)]!r}. Leave out --column."
        )
    rows = [Row(PARTICIPANT.findall(row[0])[0], row[1], row) for row in body]
    return Sheet("moodle", header, rows, chosen[0], maxima.get(chosen[0], ""))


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
