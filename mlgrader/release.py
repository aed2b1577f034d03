"""Run an assignment's source, and turn it into its page of the book."""

import copy
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from mlgrader.assignment import PAGES, Assignment
from mlgrader.errors import ClassroomError

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def release(assignment: Assignment, root: Path) -> Path:
    """Renew the source's outputs, and write the students' notebook with its data beside it."""
    source = _executed(assignment.source, assignment, "the solution fails in one of its cells.")
    blank = _executed(
        assignment.blank,
        assignment,
        "the students' notebook must run to its end untouched, but a cell fails. Put "
        "`name = None` before a solution that defines a variable, and allow for None.",
    )
    page = root / PAGES / f"{assignment.name}.ipynb"
    page.parent.mkdir(parents=True, exist_ok=True)
    assignment.copy_data(page.parent)
    page.write_bytes(blank)
    draft = assignment.folder / f".{page.name}"  # a full disk must not cost the source
    draft.write_bytes(source)
    draft.replace(assignment.folder / page.name)
    return page


def _executed(original: NotebookNode, assignment: Assignment, complaint: str) -> bytes:
    """Run a copy of the notebook beside a copy of its data, and return it as it is stored."""
    notebook = copy.deepcopy(original)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        extra_arguments=["--log-level=ERROR"],
    )
    with tempfile.TemporaryDirectory() as folder:
        assignment.copy_data(Path(folder))
        try:
            client.execute(cwd=folder)
        except CellExecutionError as error:
            raise ClassroomError(f"{complaint}\n{error}") from error
    notebook.metadata = assignment.blank.metadata  # the kernel adds this machine's versions
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return f"{nbformat.writes(notebook)}\n".encode()
