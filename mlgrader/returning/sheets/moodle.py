"""Moodle's grading worksheet. It is in the grader's language, and its columns may have been moved.

So a column is known by its English title, or else by what it holds.
"""

import re
from collections.abc import Collection

from mlgrader.errors import ClassroomError
from mlgrader.intake.senders import is_group_name
from mlgrader.returning.sheets.table import (
    TITLES_FIRST,
    Row,
    Sheet,
    Table,
    read_maximum,
    read_number,
    titled,
    titles_of,
    which_column,
)

PARTICIPANT = re.compile(r"[^\d@]*[^\d@.,](\d+)")  # "Participant 12"
NO_NAME = re.compile(r"[a-z.-]*|[^\s\d@]*[\d@]\S*|.*\d:\d\d.*")  # a login, a code or a time

Titles = dict[int, str]
Columns = dict[int, set[str]]  # the different values in each


def read(
    header: list[str], body: Table, title: str | None, points: float, senders: Collection[str]
) -> Sheet | None:
    """The sheet, if it is Moodle's."""
    titles = titles_of(header)
    if len(header) < 3 or (ids := _identifiers(titles, body, senders)) is None:
        return None
    if not _participant(body[0][ids]):
        raise ClassroomError(f"the row of {body[0][ids]!r} is not a participant's. {TITLES_FIRST}")
    del titles[ids]
    students = [row for row in body if _participant(row[ids])]
    columns = {place: {row[place].strip() for row in students} for place in titles}
    # The maximum is the same in each row, but for any where it is blank.
    usual = [p for p in titles if 2 * sum(not row[p].strip() for row in students) < len(students)]
    common = {p: max(columns[p]) for p in usual if len(columns[p] - {""}) == 1}
    maxima = {place: most for place, value in common.items() if (most := read_number(value))}
    # A scale's choices take the place of the maximum, one on each line.
    if titled("Scale", titles) or (not maxima and any("\n" in text for text in common.values())):
        raise ClassroomError("the assignment is graded on a scale. In Moodle, change it to points.")

    grades = _grades(title, titles, columns, maxima)
    onwards = sorted(titles, key=lambda place: place < ids)
    wordy = [p for p in onwards if 2 * sum(map(_could_be_name, columns[p])) > len(students)]
    names = (titled("Full name", titles) or wordy or onwards)[0]
    rows = [Row(_participant(row[ids]) or "no ID", row[names], row, row[ids]) for row in body]
    # Moodle puts the groups between the names and the marks. If moved, their values still recur.
    shared = [place for place in titles if 4 * len(columns[place]) <= 3 * len(students)]
    named = [place for place, text in titles.items() if is_group_name(text)]
    groups = named or [*range(names + 1, grades), *shared]
    return Sheet("moodle", header, rows, grades, _maximum(titles, columns, grades, points), groups)


def upload(sheet: Sheet) -> Table:
    """The whole sheet, with decimal points: an English site would read 37,5 as 37."""
    for row in sheet.rows:
        if read_number(grade := row.cells[sheet.column]) is not None:
            row.cells[sheet.column] = grade.replace(",", ".")
    return [sheet.header, *(row.cells for row in sheet.rows)]


def _maximum(titles: Titles, columns: Columns, grades: int, points: float) -> float | None:
    """The one number in the column of maxima, if it is clear which column that is."""
    numbers = {p: set(map(read_maximum, columns[p] - {""})) for p in titles if p != grades}
    numbers = {place: found for place, found in numbers.items() if any(found)}
    named = [p for p in numbers if titles[grades].casefold() in titles[p].casefold()]
    likely = named or [p for p in numbers if p == grades + 1 or numbers[p] == {points}]
    found = {number for place in likely for number in numbers[place]}
    return found.pop() if len(found) == 1 else None


def _identifiers(titles: Titles, body: Table, senders: Collection[str]) -> int | None:
    """The column of "Participant 12". Logins, ID numbers and groups may end in a number too."""
    likeness = {}
    for place in titled("Identifier", titles) or titles:
        cells = [row[place] for row in body if _participant(row[place])]
        labelled = {cell for cell in cells if not (cell.islower() or cell.isupper())}
        is_expected = place == 0 or titled("Identifier", titles)
        if 2 * len(cells if is_expected else labelled) > len(body):
            likeness[place] = len(labelled), len(set(map(_participant, cells)) & set(senders))
    return max(likeness, key=likeness.__getitem__, default=None)


def _grades(title: str | None, titles: Titles, columns: Columns, maxima: Collection[int]) -> int:
    """The column of marks. On a new sheet it is as empty as the one for comments.

    But only its title recurs in others: "Note" in "Dernière modification (note)".
    """
    numeric = [p for p in titles if None not in map(read_number, columns[p] - {""})]
    words = [text.casefold() for text in titles.values()]
    echoes = {p: sum(titles[p].casefold() in text for text in words) for p in numeric if titles[p]}
    likely = [place for place in echoes if echoes[place] == max(echoes.values()) > 1]
    varying = [place for place in numeric if place not in maxima]
    if not likely and len(varying) == 1 and varying[0] + 1 in maxima:
        likely = varying
    likely = titled("Grade", titles) or likely
    chosen = likely if title is None else titled(title, titles)
    if len(chosen) != 1:
        raise which_column(title, [titles[place] for place in likely or titles])
    if titled("Grade", titles) not in ([], chosen):
        raise ClassroomError("Moodle reads marks from 'Grade'. Leave out --column.")
    return chosen[0]


def _participant(cell: str) -> str:
    return match[1] if (match := PARTICIPANT.fullmatch(cell.strip())) else ""


def _could_be_name(cell: str) -> bool:
    return not NO_NAME.fullmatch(cell)
