"""Run an assignment's source, and turn it into its page of the book."""

import copy
import filecmp
import re
import tempfile
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from mlgrader.errors import ClassroomError
from mlgrader.files import write
from mlgrader.publishing.assignment import (
    CODE_STUB,
    PAGES,
    SOURCES,
    Assignment,
    assignment_names,
    is_solution,
    is_test,
)
from mlgrader.publishing.kernel import run_notebook
from mlgrader.publishing.signs import fingerprint

UNKNOWN_CHECK = re.compile(r"There is no check called '.*?'")
OBJECTION = re.compile(r"^(?:[✗○] \S+: |This cell is waiting for a check).*", re.MULTILINE)


def release(assignment: Assignment, root: Path) -> Path:
    """Renew the source's outputs, and write the students' notebook with its data beside it."""
    page = root / PAGES / f"{assignment.name}.ipynb"
    _refuse_shared_names(assignment, root)
    source = _executed(assignment.source, assignment, "the solution fails in one of its cells.")
    _require_passing_checks(source)
    blank = _executed(
        assignment.blank,
        assignment,
        "the students' notebook must run to its end untouched, but a cell fails. Put "
        "`name = None` before a solution that defines a variable, and allow for None.",
    )
    for cell in blank.cells:  # a cell that ends in the stub's `...` would display "Ellipsis"
        if cell.cell_type == "code" and cell.source.endswith(CODE_STUB):
            cell.outputs = [out for out in cell.outputs if out.output_type != "execute_result"]
    # A student may hand in any version that was ever released, and its words are not theirs.
    published = nbformat.read(page, as_version=4).cells if page.exists() else []
    wordings = {fingerprint(cell.source) for cell in published if _is_given(cell, blank)}
    history = " ".join(sorted(assignment.wordings | wordings))
    source.metadata.mlcourse = {"released": {assignment.name: history}}
    if assignment.files:
        blank.metadata.mlcourse = {"files": [file.as_posix() for file in assignment.files]}
    assignment.copy_data(page.parent)
    write(page, f"{nbformat.writes(blank)}\n".encode())
    write(assignment.folder / page.name, f"{nbformat.writes(source)}\n".encode())
    return page


def _is_given(cell: NotebookNode, blank: NotebookNode) -> bool:
    """Whether a page's cell is an earlier form of ours. Someone may have filled the page in."""
    return any(cell.get("id") == ours.get("id") and not is_solution(ours) for ours in blank.cells)


def _executed(original: NotebookNode, assignment: Assignment, complaint: str) -> NotebookNode:
    """Run a copy of the notebook beside a copy of its data."""
    notebook = copy.deepcopy(original)
    with tempfile.TemporaryDirectory() as folder:
        assignment.copy_data(Path(folder))
        try:
            run_notebook(notebook, Path(folder))
        except CellExecutionError as error:
            raise ClassroomError(f"{complaint}\n{error}") from error
    if unknown := UNKNOWN_CHECK.search("".join(map(_printed, notebook.cells))):
        raise ClassroomError(
            f"nothing was released. {unknown[0]}. Mend the name, or define the check with "
            "mlcourse.classroom.self_check, above its use and where students can see it."
        )
    notebook.metadata = copy.deepcopy(assignment.blank.metadata)  # drop the kernel's version
    return notebook


def _require_passing_checks(source: NotebookNode) -> None:
    """A cell that still waits has named a check that does not exist, or one that has not run."""
    for number, cell in enumerate(source.cells, start=1):
        for objection in OBJECTION.findall(_printed(cell)):
            if is_test(cell) or objection.startswith("This cell"):
                raise ClassroomError(
                    "nothing was released, because the solution must pass every check that is "
                    f"named. Cell {number} says: {objection}"
                )


def _printed(cell: NotebookNode) -> str:
    return "".join(output.get("text", "") for output in cell.get("outputs", []))


def _refuse_shared_names(assignment: Assignment, root: Path) -> None:
    """All the assignments' data is published in one folder."""
    for other in assignment_names(root):
        for file in assignment.files:
            ours, theirs = assignment.folder / file, root / SOURCES / other / file
            if theirs.is_file() and not filecmp.cmp(ours, theirs, shallow=False):
                raise ClassroomError(f"{ours} would be published over {theirs}. Rename one.")
