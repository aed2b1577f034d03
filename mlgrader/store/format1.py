"""Read what a folder of format 1 holds in nbgrader's forms. Those files are never changed."""

import re
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import grade_id, is_test, is_written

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


def marks(folder: Path, key: str) -> dict[str, dict[str, Any]]:
    """A student's marks and comments in gradebook.db, as the fields of a Mark."""
    if not (database := folder.resolve() / "gradebook.db").exists():
        return {}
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
        mark = found.setdefault(_question_of(folder).get(cell, cell), {})
        mark["comment"] = f"{mark.get('comment', '')}\n\n{comment}".strip()
    return found


def source_cells(folder: Path) -> list[NotebookNode]:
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


@cache
def _question_of(folder: Path) -> dict[str, str]:
    """A comment could be left on a cell of code. It belongs to the next cell that has marks."""
    questions, below = {}, ""
    for cell in reversed(source_cells(folder)):
        below = grade_id(cell) if is_test(cell) or is_written(cell) else below
        questions[grade_id(cell)] = below or grade_id(cell)
    return questions
