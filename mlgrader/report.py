"""Write grades.csv and the feedback pages from the records and the gradebook."""

import csv
import io
from collections import Counter

from mlgrader.execution import CRASHED
from mlgrader.feedback import feedback_page, unreadable_page
from mlgrader.gradebook import Marks, open_gradebook, read_marks
from mlgrader.records import Folder, Record, write

FIRST = ["student", "status", "score", "max_score"]
LAST = ["to_mark", "lms_id", "late", "file", "feedback", "notes"]


def write_report(folder: Folder) -> Counter[str]:
    """Bring the spreadsheet and the feedback up to date, and count the students by status."""
    with open_gradebook(folder) as gradebook:
        marks = read_marks(gradebook)
    columns = {name: f"{name} mark" if name in FIRST + LAST else name for name in folder.points}
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(map(_as_text, [*FIRST, *columns.values(), *LAST]))
    statuses: Counter[str] = Counter()
    for record in folder.records():
        row = _row(record, marks[record.key], folder)
        writer.writerow(row)
        statuses[row[1]] += 1
        if not record.content:
            write(folder.feedback(record), unreadable_page(record, folder).encode())
        elif folder.is_current(record):
            page = feedback_page(record, marks[record.key], folder)
            write(folder.feedback(record), page.encode())
        else:
            folder.feedback(record).unlink(missing_ok=True)
    # Without the byte-order mark, Excel garbles accents.
    write(folder.path / "grades.csv", table.getvalue().encode("utf-8-sig"))
    return statuses


def _row(record: Record, marks: Marks, folder: Folder) -> list[str]:
    scores: list[float | None] = [None] * len(folder.points)
    total, to_mark, notes = None, None, list(record.notes)
    if not record.content:
        status = "unreadable"
    elif not folder.is_current(record):
        status = "not graded yet"
    else:
        scores = [marks.scores[name] for name in folder.points]
        total, to_mark = sum(score or 0 for score in scores), scores.count(None)
        status = "awaiting written marks" if to_mark else "graded"
        status = "timed out" if record.timed_out else status
        if crashed := [name for name, outcome in record.outcomes.items() if outcome == CRASHED]:
            notes.append(f"Python ended, or met a limit, in {', '.join(crashed)}")
    numbers = [total, sum(folder.points.values()), *scores, to_mark]
    late = {True: "yes", False: "no", None: ""}[record.late]
    page = "" if status == "not graded yet" else f"feedback/{folder.feedback(record).name}"
    return [
        _as_text(record.student),
        status,
        *("" if number is None else f"{number:g}" for number in numbers),
        *map(_as_text, [record.lms_id, late, record.file, page, "; ".join(notes)]),
    ]


def _as_text(text: str) -> str:
    """Stop a spreadsheet from reading a formula, also where it splits the line at semicolons."""
    parts = " ".join(text.split()).split(";")
    return ";".join("'" + p if p.lstrip('" ').startswith(tuple("=+-@")) else p for p in parts)
