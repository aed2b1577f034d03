"""Convert what format 1 kept in nbgrader's forms. Its database and notebooks are only read.

A folder that began in format 1 and was graded again in format 2 still holds some of these forms.
"""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from mlgrader.errors import ClassroomError
from mlgrader.intake.senders import sender_of
from mlgrader.publishing.assignment import grade_id, is_test, is_written
from mlgrader.runner.protocol import PASSED
from mlgrader.store.marks import Mark, read_marks, save_marks
from mlgrader.store.paper import save_paper
from mlgrader.store.records import Answer, Folder, Part, Record, crash_remarks, digest

MODEL = "> **Model answer and mark scheme**\n>\n"
SCHEME = re.compile(r"^(# )?- \d.*:.*(\n(?(1)# ).*)*", re.MULTILINE)
JOINS = """AS entry
    JOIN base_cell AS cell ON cell.id = entry.cell_id
    JOIN submitted_notebook AS notebook ON notebook.id = entry.notebook_id
    JOIN submitted_assignment AS sent ON sent.id = notebook.assignment_id
    WHERE sent.student_id = ?"""
GRADES = f"""SELECT cell.name, needs_manual_grade,
    coalesce(manual_score, auto_score) + coalesce(extra_credit, 0) FROM grade {JOINS}
    AND (manual_score IS NOT NULL OR extra_credit AND auto_score IS NOT NULL)"""
COMMENTS = f"SELECT cell.name, manual_comment FROM comment {JOINS} AND manual_comment != ''"


def convert(folder: Folder) -> None:
    """Write the paper, records and marks that are not yet in a later form."""
    cells = _source_cells(folder.path)
    if not (folder.path / "paper.json").exists():
        save_paper(folder, cells)
    database, questions = folder.path.resolve() / "gradebook.db", _question_of(cells)
    for path in sorted((folder.path / "records").glob("*.json")):
        # Format 2 copied all of a student's marks out of the database when one was changed.
        if database.exists() and not read_marks(folder, path.stem):
            save_marks(folder, path.stem, _marks(database, path.stem, questions))
        if "shown" in (stored := json.loads(path.read_bytes())):
            folder.save(_record(stored))


def _record(stored: dict[str, Any]) -> Record:
    """Format 1 kept the tests' outcomes, and the feedback's cells in the notebook's order."""
    outcomes, answers, parts = stored.pop("outcomes"), {}, []
    for cell in stored.pop("shown"):
        source = "" if cell["answer"] == "(no answer)" else cell["answer"]
        if source or any(cell["output"].values()):
            parts.append(Part(is_code=cell["kind"] == "code", source=source, output=cell["output"]))
        if judged := stored["judged"].get(cell["name"]):
            points, outcome = judged["worth"]
            auto = points if outcome == PASSED else 0
            waits = outcome is None and judged["answer"] != digest([])
            answers[cell["name"]] = Answer(
                auto=None if waits else auto,
                outcome=outcome or "",
                parts=parts,
                detail="",
                basis="",
            )
            parts = []
    sender = sender_of(stored["file"])
    order: list[float] = [sender.upload if sender else 0, 0, 0]
    return Record(**stored, answers=answers, remarks=crash_remarks(outcomes), order=order)


def _marks(database: Path, key: str, questions: dict[str, str]) -> dict[str, Mark]:
    """A student's marks and comments in gradebook.db."""
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            grades = connection.execute(GRADES, [key]).fetchall()
            comments = connection.execute(COMMENTS, [key]).fetchall()
    except sqlite3.Error as error:
        raise ClassroomError(f"{database} cannot be read ({error}). Restore a backup.") from error
    found: dict[str, dict[str, Any]] = {
        name: {"score": score, "basis": "changed" if waits else ""} for name, waits, score in grades
    }
    for cell, comment in comments:
        mark = found.setdefault(questions.get(cell, cell), {})
        mark["comment"] = f"{mark.get('comment', '')}\n\n{comment}".strip()
    return {name: Mark(**fields) for name, fields in found.items()}


def _source_cells(folder: Path) -> list[NotebookNode]:
    """The assignment's questions, from a marking copy, which quotes each model answer."""
    if not (copy := min(folder.glob("autograded/*/*/*.ipynb"), default=None)):
        return []
    cells: list[NotebookNode] = []
    for cell in nbformat.v4.reads(copy.read_bytes()).cells:
        if cell.source.startswith(MODEL):
            _restore([earlier for earlier in cells if is_written(earlier)][-1], cell.source)
        elif grade_id(cell) or not cell.source.startswith('<div class="own"'):
            cell.outputs = []
            cells.append(cell)
    return cells


def _restore(cell: NotebookNode, quotation: str) -> None:
    """Put the model answer in place of the student's, with markers round its scheme again."""
    text = re.sub(r"(?m)^> ?", "", quotation.removeprefix(MODEL))
    if cell.cell_type == "code":
        pictures, _, text = text.removesuffix("```").partition("```python\n")
        figures = re.findall(r'base64,([^"]+)', pictures)
        cell.outputs = [{"data": {"image/png": figure}} for figure in figures]
    cell.source = SCHEME.sub(r"BEGIN MARK SCHEME\n\g<0>\nEND MARK SCHEME", text, count=1)


def _question_of(cells: list[NotebookNode]) -> dict[str, str]:
    """A comment could be left on a cell of code. It belongs to the next cell that has marks."""
    questions, below = {}, ""
    for cell in reversed(cells):
        below = grade_id(cell) if is_test(cell) or is_written(cell) else below
        questions[grade_id(cell)] = below or grade_id(cell)
    return questions
