"""Write grades.csv and the feedback pages from the records and the marks."""

import csv
import io
from collections import Counter

from mlgrader.files import write
from mlgrader.returning.feedback import Section, feedback_page, sections, unreadable_page
from mlgrader.store.marks import is_graded, read_marks
from mlgrader.store.paper import read_paper
from mlgrader.store.records import Folder, Record
from mlgrader.store.uploads import kept_files

FIRST = ["student", "status", "score", "max_score"]
LAST = ["to_mark", "lms_id", "late", "file", "feedback", "notes"]
MAX_NAMED = 20


class Report:
    """The class's results, which can be brought up to date one student at a time."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.paper = folder, read_paper(folder)
        self._rows: dict[str, list[str]] = {}

    def add_row(self, record: Record) -> list[Section]:
        """Work out a student's row, and return their results: none, if they are not graded."""
        results = []
        if is_graded(record, self.folder):
            results = sections(record, read_marks(self.folder, record.key), self.paper)
        self._rows[record.key] = _row(record, [result.score for result in results], self.folder)
        return results

    def update(self, record: Record) -> None:
        """Renew a student's row and their feedback."""
        page = self.folder.feedback(record)
        title = f"{self.folder.assignment}: feedback for {record.student}"
        if results := self.add_row(record):
            write(page, feedback_page(title, results).encode())
        elif not record.content:
            write(page, unreadable_page(title, record.notes).encode())
        else:
            page.unlink(missing_ok=True)

    def save(self) -> Counter[str]:
        """Write the spreadsheet, and count the students by status."""
        names = [f"{name} mark" if name in FIRST + LAST else name for name in self.paper]
        table = io.StringIO()
        csv.writer(table).writerows([map(_as_text, FIRST + names + LAST), *self._rows.values()])
        # Without the byte-order mark, Excel garbles accents.
        write(self.folder.path / "grades.csv", table.getvalue().encode("utf-8-sig"))
        return Counter(row[1] for row in self._rows.values())


def write_report(folder: Folder) -> Counter[str]:
    """Bring the spreadsheet and the feedback up to date, and count the students by status."""
    report = Report(folder)
    for record in folder.records():
        report.update(record)
    return report.save()


def _row(record: Record, scores: list[float | None], folder: Folder) -> list[str]:
    total, to_mark, notes = None, None, list(record.notes)
    if not scores:
        status = "not graded yet" if record.content else "unreadable"
        scores = [None] * len(folder.points)
    else:
        total, to_mark = sum(filter(None, scores)), scores.count(None)
        status = "awaiting written marks" if to_mark else "graded"
        status = "timed out" if record.timed_out else status
        notes += record.remarks
    if sent := [path.name for path in kept_files(folder, record.key)]:
        more = f" and {len(sent) - MAX_NAMED} more" if sent[MAX_NAMED:] else ""
        files = f"{', '.join(sent[:MAX_NAMED])}{more}, kept in files/{record.key}"
        notes.append(f"also sent {files}" if record.content else f"sent {files}")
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
