"""Fill in the LMS's own grade sheet, and write the feedback as the zip that it takes back."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from mlgrader.errors import ClassroomError
from mlgrader.files import write
from mlgrader.intake.senders import Sender, is_group_name, named_entries
from mlgrader.returning.feedback import Section, feedback_notebook, feedback_page, sections
from mlgrader.returning.sheets import canvas, moodle, read_sheet
from mlgrader.returning.sheets.matching import is_named, match_rows
from mlgrader.returning.sheets.table import Row, Sheet, SheetFile, read_number
from mlgrader.store.marks import Mark, is_graded, read_marks, standing
from mlgrader.store.paper import read_paper
from mlgrader.store.records import Folder, Record

# The lists that are printed, in this order.
AWAITING = "No mark, still awaiting written marks"
UNGRADED = "No mark, unreadable or not graded yet"
UNMATCHED = "No mark, no row of the sheet has their ID or group"
TWICE = "No mark, more than one submission has their ID or group"
EXCUSED = "No mark, excused or not assigned in the sheet"
ABSENT = "No mark, a row with no submission"
GROUPS = "Check, the file has another name. If it is a group's, its other members need this mark"
REPLACED = "Check, the sheet had another mark"
TIMED_OUT = "Check, marked with a test that ran out of time"
CAUTION = "Check with `mlcourse mark`, an answer uses more than its task allows"
DRAFT = "Check, a draft that was never submitted"
ZERO = "Check in Moodle after the upload, since one version of it skips a mark of 0"
LISTS = (
    *(AWAITING, UNGRADED, UNMATCHED, TWICE, EXCUSED, ABSENT),
    *(GROUPS, REPLACED, TIMED_OUT, CAUTION, DRAFT, ZERO),
)
NOT_TO_MARK = ("EX", "N/A")


def return_marks(
    folder: Folder,
    path: Path,
    column: str | None,
    *,
    scheme: bool,
    scale: bool,
    out_of: float | None,
) -> Iterator[str]:
    """Write ``return/grades.csv`` and ``return/feedback.zip``, and list who is not in them."""
    paths = {record.key: record.file for record in folder.records()}
    entries = named_entries(paths.values())
    senders = {key: entries[path][1] for key, path in paths.items() if path in entries}
    file, points = SheetFile(path), sum(folder.points.values())
    ids = {sender.lms_id for sender in senders.values()}
    sheet = read_sheet(file.table, column, folder.assignment, points, ids)
    title = sheet.header[sheet.column].strip()
    if not any(sender.system == sheet.system for sender in senders.values()):
        raise ClassroomError(
            f"the sheet is {sheet.system.title()}'s, but no file in {folder.path} was named by it, "
            "so there are no IDs to match. Grade the zip as it was downloaded."
        )
    most = _maximum(sheet, points, out_of, scale=scale)
    matches = match_rows(senders, sheet)
    anonymous = {key for key, sender in senders.items() if sender.lms_id.startswith("anon_")}
    claims = Counter(row for rows in matches.values() for row in rows)
    lists, paper = defaultdict(list), read_paper(folder)
    marked: set[Row] = set()
    lists[ABSENT] = [str(row) for row in sheet.rows if not claims[row]]

    with zipfile.ZipFile(upload := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for record in folder.records():
            results, rows = [], matches.get(record.key, [])
            if is_graded(record, folder):
                results = sections(record, read_marks(folder, record.key), paper, scheme=scheme)
            total = f"{round(sum(r.score or 0 for r in results) * most / points, 2):g}"
            if reason := _why_left_out(results, rows, claims, sheet):
                members = f": {', '.join(map(str, rows))}" if rows[1:] else ""
                lists[reason].append(record.student + members)
            else:
                score = total.replace(".", file.point) if sheet.system == "canvas" else total
                for heading, line in _fill(rows, score, record, senders[record.key], sheet):
                    lists[heading].append(line)
                lists[CAUTION] += _unchecked(record, folder)
                marked |= {row for row in rows if not _is_excused(row, sheet)}
            # An anonymous upload matches no row, but Canvas knows whose its feedback is.
            is_anonymous = reason == UNMATCHED and record.key in anonymous
            if not reason or is_anonymous:
                scaled = f"{total} out of {most:g}" if most != points else ""
                for name, content in _feedback(
                    folder, results, scaled, *entries[record.file], rows
                ):
                    archive.writestr(name, content)
        files = len(archive.namelist())

    out = folder.path / "return"
    table = canvas.upload(sheet, marked) if sheet.system == "canvas" else moodle.upload(sheet)
    write(out / "grades.csv", file.to_bytes(table))
    write(out / "feedback.zip", upload.getvalue())
    filled = f"{len(marked)} of {len(sheet.rows)} rows"
    yield f"Wrote {out / 'grades.csv'}: marks out of {most:g} in {title!r} for {filled}."
    yield f"Wrote {out / 'feedback.zip'}, with {files} to upload."
    if sheet.system == "moodle":
        yield "Upload the sheet before the zip. The other way round, Moodle skips these marks."
    for heading in filter(lists.get, LISTS):
        yield "\n  ".join([f"\n{heading} ({len(lists[heading])}):", *lists[heading]])


def _maximum(sheet: Sheet, points: float, out_of: float | None, *, scale: bool) -> float:
    """What the column is out of, by the sheet or by the instructor's word. It is never assumed."""
    title, most = sheet.header[sheet.column].strip(), sheet.most or out_of
    if most is None:
        source = "'Points Possible' row" if sheet.system == "canvas" else "'Maximum grade' column"
        raise ClassroomError(
            f"the sheet does not show what {title!r} is out of: its {source} is missing or "
            "unclear. Download it again, or give the maximum in the LMS as --out-of N."
        )
    if out_of not in (None, most):
        raise ClassroomError(f"{title!r} is out of {most:g} in the sheet, and not {out_of:g}.")
    if most != points and not scale:
        raise ClassroomError(
            f"{title!r} is out of {most:g} in the sheet, but the marks are out of {points:g}. "
            "Change its maximum and download the sheet again, or pass --scale."
        )
    return most


def _why_left_out(
    results: list[Section], rows: list[Row], claims: Counter[Row], sheet: Sheet
) -> str:
    if not results:
        return UNGRADED
    if any(result.score is None for result in results):
        return AWAITING
    if not rows:
        return UNMATCHED
    if any(claims[row] > 1 for row in rows):
        return TWICE
    return EXCUSED if all(_is_excused(row, sheet) for row in rows) else ""


def _unchecked(record: Record, folder: Folder) -> Iterator[str]:
    """The cautions about a student's answers on which no marker has given a mark."""
    marks = read_marks(folder, record.key)
    for name, answer in record.answers.items():
        if "caution" in answer and standing(answer, marks.get(name, Mark())).score is None:
            yield f"{record.student}: {answer['caution']}"


def _is_excused(row: Row, sheet: Sheet) -> bool:
    return row.cells[sheet.column].strip() in NOT_TO_MARK


def _fill(
    rows: list[Row], new: str, record: Record, sender: Sender, sheet: Sheet
) -> Iterator[tuple[str, str]]:
    """Put a submission's mark in its rows, and yield what the instructor should check."""
    is_by_id_alone = [row.lms_id for row in rows] == [sender.lms_id]
    for row in rows:
        if _is_excused(row, sheet):
            yield EXCUSED, f"{record.student}: {row}"
            continue
        old, row.cells[sheet.column] = row.cells[sheet.column].strip(), new
        if old and read_number(old) != read_number(new):
            yield REPLACED, f"{row}: {old} is now {new}"
        if is_by_id_alone and (is_group_name(sender.name) or not is_named(sender, row)):
            yield GROUPS, f"{record.student}: {new} went to {row}"
        if sheet.system == "moodle" and not read_number(new):
            yield ZERO, str(row)
        if record.timed_out:
            yield TIMED_OUT, f"{row}: {new}"
        if any(cell.startswith("Draft (not submitted)") for cell in row.cells):
            yield DRAFT, f"{row}: {new}"


def _feedback(
    folder: Folder, results: list[Section], scaled: str, entry: str, sender: Sender, rows: list[Row]
) -> Iterator[tuple[str, bytes]]:
    """The files of the upload for one submission, under the names that the LMS looks for."""
    title = f"Feedback on {folder.assignment}"
    if sender.system == "moodle":
        page = feedback_page(title, results, scaled).encode()
        for row in rows:
            name = re.sub(r"[\W_]+", " ", row.name).strip() or "Participant"
            home = f"{name}_{row.lms_id}_assignsubmission_file"
            yield f"{home}/{folder.assignment}-feedback.html", page
        return
    # Canvas gives the file the name of the student's own, so it must be of the same kind.
    content = feedback_notebook(title, results, scaled).encode()
    if entry.lower().endswith(".zip"):
        with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
            archive.writestr(f"{folder.assignment}-feedback.ipynb", content)
        content = inner.getvalue()
    # It takes the first two numbers in the name for the IDs, so a group's own must not be one.
    name = re.sub(r"(^|_)(\d+)(?=_|$)", r"\1no\2", sender.name)
    yield name + entry.removeprefix(sender.name), content
