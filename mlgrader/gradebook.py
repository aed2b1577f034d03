"""Marks and comments, kept in nbgrader's database so that its grading page can change them."""

from collections import defaultdict
from dataclasses import dataclass

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.utils import is_grade, is_solution
from sqlalchemy import URL, create_engine, select

from mlgrader.assignment import Assignment, grade_id
from mlgrader.records import Folder


@dataclass(frozen=True)
class Marks:
    """One student's scores (None until marked) and comments, by the name of the cell."""

    scores: dict[str, float | None]
    comments: dict[str, str]


def open_gradebook(folder: Folder) -> api.Gradebook:
    url = URL.create("sqlite", database=str(folder.path.resolve() / "gradebook.db"))
    # Left to make the tables itself, nbgrader needs the alembic program to be on the PATH.
    engine = create_engine(url)
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        migrations = MigrationContext.configure(connection)
        if migrations.get_current_revision() is None:
            migrations.stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()
    return api.Gradebook(url)


def enter_assignment(gradebook: api.Gradebook, assignment: Assignment) -> None:
    """Add or update the questions. One that was removed keeps its marks, in case it returns."""
    name = assignment.name
    gradebook.update_or_create_assignment(name)
    gradebook.update_or_create_notebook(name, name)
    for cell in assignment.source.cells:
        if is_grade(cell):
            points = assignment.points[grade_id(cell)]
            gradebook.update_or_create_grade_cell(
                grade_id(cell), name, name, max_score=points, cell_type=cell.cell_type
            )
        if is_solution(cell):
            gradebook.update_or_create_solution_cell(grade_id(cell), name, name)


def enter_scores(
    gradebook: api.Gradebook, name: str, key: str, scores: dict[str, float | None], stale: set[str]
) -> None:
    """Store the automatic scores. A person's mark is kept, but must be confirmed if `stale`."""
    db = gradebook.db
    notebook = gradebook.find_notebook(name, name)
    if db.get(api.Student, key) is None:
        submission = api.SubmittedAssignment(student=api.Student(id=key))
        submitted = api.SubmittedNotebook(assignment=submission, notebook_id=notebook.id)
        submission.assignment_id = notebook.assignment_id
        db.add(submitted)
    else:
        submitted = gradebook.find_submission_notebook(name, name, key)
    grades = {grade.cell_id: grade for grade in submitted.grades}
    commented = {comment.cell_id for comment in submitted.comments}
    for cell in notebook.solution_cells:
        if cell.id not in commented:
            submitted.comments.append(api.Comment(cell_id=cell.id))
    for cell in notebook.grade_cells:
        if cell.id not in grades:
            grades[cell.id] = api.Grade(cell_id=cell.id)
            submitted.grades.append(grades[cell.id])
        grade = grades[cell.id]
        grade.auto_score = scores.get(cell.name, 0)
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif cell.name in stale:
            grade.needs_manual_grade = True
    db.commit()


def read_marks(gradebook: api.Gradebook) -> dict[str, Marks]:
    """Every student's marks, in two queries."""
    marks: dict[str, Marks] = defaultdict(lambda: Marks({}, {}))

    def rows(table: type, *columns: object) -> list:
        query = select(api.SubmittedAssignment.student_id, api.BaseCell.name, *columns)
        query = query.select_from(table).join(api.BaseCell).join(table.notebook)  # type: ignore[attr-defined]
        return gradebook.db.execute(query.join(api.SubmittedNotebook.assignment)).all()

    for key, cell, score, waiting in rows(api.Grade, api.Grade.score, api.Grade.needs_manual_grade):
        marks[key].scores[cell] = None if waiting else score
    for key, cell, comment in rows(api.Comment, api.Comment.manual_comment):
        marks[key].comments[cell] = comment or ""
    return marks
