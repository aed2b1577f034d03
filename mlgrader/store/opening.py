"""Open an output folder, and bring one of an earlier format up to date."""

import json
from pathlib import Path

from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import Assignment
from mlgrader.store.older import upgrade
from mlgrader.store.records import FORMAT, Folder, digest, locked

OURS = (
    *("grades.csv", "feedback", "records", "submitted", "earlier", "files"),
    *("marks", "paper.json", "return", "shares", "class.html", "gradebook.db"),
)


def read_folder(path: Path, assignment: str = "") -> Folder:
    """A folder that ``mlcourse grade`` has written, for this `assignment` if one is named."""
    if not (path / "grading.json").is_file():
        raise ClassroomError(f"{path} holds no grades. Give the --out folder of `mlcourse grade`.")
    header = json.loads((path / "grading.json").read_bytes())
    if (found := header.pop("format", None)) not in range(1, FORMAT + 1):
        raise ClassroomError(
            f"{path} is in format {found}, and this mlcourse reads up to format {FORMAT}. "
            "Use the version that wrote it, or another --out."
        )
    folder = Folder(path, **header)
    if assignment not in ("", other := folder.assignment):
        raise ClassroomError(f"{path} holds the grades of {other!r}. Choose another --out.")
    if found < FORMAT:
        with locked(path):
            upgrade(folder, found)
    return folder


def folder_for(path: Path, assignment: Assignment) -> Folder:
    """The folder to grade into, unless that would overwrite something else."""
    wordings = assignment.wordings
    if (path / "grading.json").exists():
        wordings |= set(read_folder(path, assignment.name).wordings)
    elif taken := [name for name in OURS if (path / name).exists()]:
        raise ClassroomError(f"{path / taken[0]} would be overwritten. Choose another --out.")
    cells = [(cell.source, cell.metadata.get("nbgrader")) for cell in assignment.source.cells]
    data = [(str(f), digest((assignment.folder / f).read_bytes())) for f in assignment.files]
    source = digest([FORMAT, cells, data])
    return Folder(path, assignment.name, source, assignment.points, sorted(wordings))
