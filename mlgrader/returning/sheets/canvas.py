"""Canvas's gradebook. Its header is in English in every language."""

import re
from collections.abc import Collection

from mlgrader.returning.sheets.table import (
    Row,
    Sheet,
    Table,
    read_maximum,
    titled,
    titles_of,
    which_column,
)

ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
FIRST = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)


def read(
    header: list[str], body: Table, title: str | None, name: str, points: float
) -> Sheet | None:
    """The sheet, if it is Canvas's."""
    _restore_order(header, body)
    titles = titles_of(header)
    if not (titled("ID", titles_of(header[1:3])) and titled("Section", titles)):
        return None
    ids, section = titled("ID", titles)[0], titled("Section", titles)[0]
    # A spreadsheet may have sorted the row of maxima to any place, or filtered it away.
    labelled = (row for row in body if titled("Points Possible", titles_of(row[: section + 1])))
    possible = next(labelled, None)
    for row in body:  # a spreadsheet may have made the IDs decimals
        row[ids] = row[ids].strip().removesuffix(".0")
    rows = [
        Row(row[ids] or "no ID", ", ".join(row[:ids]), row)
        for row in body
        if row is not possible and any(map(str.strip, row[: section + 1]))
    ]
    titles = {place: text for place, text in titles.items() if place > section}
    found = {place: ASSIGNMENT.fullmatch(text) for place, text in titles.items()}
    assignments = {place: match[1] for place, match in found.items() if match}
    maxima = {place: read_maximum(possible[place]) if possible else None for place in titles}
    if title is None:
        chosen = _named(name, assignments or titles, maxima, points)
    else:
        chosen = titled(title, titles) or titled(title, assignments)
    if len(chosen) != 1:
        raise which_column(title, [titles[place] for place in assignments or titles])
    [column] = chosen
    groups = [section, *(place for place in titles if place not in (*assignments, column))]
    return Sheet("canvas", header, rows, column, maxima[column], groups, possible, section + 1)


def upload(sheet: Sheet, marked: Collection[Row]) -> Table:
    """Only the new marks, and whose they are.

    Canvas takes every cell of a file as a change, so any other would undo what was entered since.
    """
    students = [row.cells for row in sheet.rows if row in marked]
    rows = filter(None, [sheet.header, sheet.possible, *students])
    return [[*cells[: sheet.who], cells[sheet.column]] for cells in rows]


def _named(
    name: str, titles: dict[int, str], maxima: dict[int, float | None], points: float
) -> list[int]:
    """The columns with the assignment's name. Among others, "PCA quiz" needs its points too."""
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    named = [place for place, text in titles.items() if word.search(text)]
    is_other = len(titles) > 1 and any(maxima[place] not in (points, None) for place in named)
    return titled(name, titles) or ([] if is_other else named)


def _restore_order(header: list[str], body: Table) -> None:
    """Canvas imports a sheet only if the columns about the student come first, in its order."""
    titles = titles_of(header)
    first = [place for title in FIRST for place in titled(title, titles)]
    if first and titles[first[0]] in ("Student", "LastName"):
        order = first + [place for place in titles if place not in first]
        for row in (header, *body):
            row[: len(order)] = [row[place] for place in order]
