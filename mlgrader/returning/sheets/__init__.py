"""The grade sheets of Canvas and Moodle: find the IDs and the marks, and write what goes back."""

from collections.abc import Collection

from mlgrader.errors import ClassroomError
from mlgrader.returning.sheets import canvas, moodle
from mlgrader.returning.sheets.table import TITLES_FIRST, WHICH_SHEET, Sheet, Table


def read_sheet(
    table: Table, title: str | None, assignment: str, points: float, senders: Collection[str]
) -> Sheet:
    """Recognise a sheet. Without a `title`, its column of marks must be beyond doubt.

    `senders` are the IDs on the files that were graded.
    """
    header, *body = [row for row in table if any(map(str.strip, row))] or [[]]
    for row in body:
        if any(row[len(header) :]):
            raise ClassroomError(
                f"the row of {row[0]!r} has more cells than the header. {TITLES_FIRST}"
            )
        row += [""] * (len(header) - len(row))
    sheet = canvas.read(header, body, title, assignment, points)
    if sheet := sheet or moodle.read(header, body, title, points, senders):
        return sheet
    raise ClassroomError(f"that is not a sheet of students from Canvas or Moodle. {WHICH_SHEET}")
