"""An assignment's source notebook, and what of it students may see."""

import copy
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mlgrader.errors import ClassroomError
from mlgrader.publishing.signs import fingerprint

SOURCES = Path("assignments/source")
PAGES = Path("book/assignments")
CODE_STUB = "...  # YOUR CODE HERE"
TEXT_STUB = "YOUR ANSWER HERE"
SECRET_REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
MARKERS = re.compile(rf'BEGIN ({"|".join(SECRET_REGIONS)})|"grade_id": "'.encode())


def is_litter(path: Path) -> bool:
    """Whether a file is hidden, or is a backup that an editor left."""
    is_backup = path.name.endswith(("~", "#", ".bak", ".orig", ".old"))
    return is_backup or any(part.startswith((".", "__pycache__")) for part in path.parts)


def grade_id(cell: NotebookNode) -> str:
    """The name that nbgrader knows a cell by, or "" for an ordinary cell."""
    return _role(cell).get("grade_id", "")


def is_solution(cell: NotebookNode) -> bool:
    """Whether the student fills the cell in."""
    return bool(_role(cell).get("solution"))


def is_grade(cell: NotebookNode) -> bool:
    """Whether the cell carries marks."""
    return bool(_role(cell).get("grade"))


def _role(cell: NotebookNode) -> NotebookNode:
    """What the cell is for, in the metadata that nbgrader's authoring panel writes."""
    return cell.metadata.get("nbgrader", {})


def is_test(cell: NotebookNode) -> bool:
    """Whether running the cell decides its marks."""
    return is_grade(cell) and not is_solution(cell)


def is_written(cell: NotebookNode) -> bool:
    """Whether a person decides the cell's marks."""
    return is_grade(cell) and is_solution(cell)


@dataclass(frozen=True, eq=False)
class Assignment:
    """A checked source notebook, with the folder that holds it."""

    name: str
    folder: Path
    source: NotebookNode
    graded_before: frozenset[str] = frozenset()  # `wordings` of the versions in a grading folder

    @cached_property
    def blank(self) -> NotebookNode:
        """The notebook without solutions, hidden tests, mark schemes or outputs."""
        notebook = copy.deepcopy(self.source)
        for cell in notebook.cells:
            cell.source = _public_text(cell)
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
            for picture in list(cell.get("attachments", {})):
                if f"attachment:{picture}" not in cell.source:
                    del cell.attachments[picture]
        for key in ("widgets", "mlcourse", "celltoolbar"):
            notebook.metadata.pop(key, None)
        return notebook

    @cached_property
    def wordings(self) -> frozenset[str]:
        """Fingerprints of all the cells that students are given, or once were."""
        history = self.source.metadata.get("mlcourse", {}).get("released", {})
        released = history.get(self.name, "").split()  # a copy under a new name starts afresh
        given = (fingerprint(cell.source) for cell in self.blank.cells)
        return self.graded_before.union(released, given)

    @cached_property
    def spans(self) -> dict[str, range]:
        """For each question, the places from just after the previous one to its own."""
        cells = self.source.cells
        ends = [place + 1 for place, cell in enumerate(cells) if is_grade(cell)]
        return {grade_id(cells[end - 1]): range(start, end) for start, end in pairwise([0, *ends])}

    @cached_property
    def points(self) -> dict[str, float]:
        """The marks on offer for each question, in the notebook's order."""
        cells = filter(is_grade, self.source.cells)
        return {grade_id(cell): float(cell.metadata.nbgrader.points) for cell in cells}

    @property
    def files(self) -> list[Path]:
        """The assignment's own data, relative to its folder: all but notebooks and litter."""
        paths = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        return sorted(path for path in paths if ".ipynb" not in path.name and not is_litter(path))

    def copy_data(self, folder: Path) -> None:
        """Copy the assignment's own data into the folder where its notebook will run."""
        for file in self.files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / file, folder / file)


def _public_text(cell: NotebookNode) -> str:
    """A cell's text, with a stub for each solution and no line of any other secret region."""
    stub = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
    text = _region("MARK SCHEME").sub("", cell.source)
    text, solutions = _region("SOLUTION").subn(rf"\g<indent>{stub}\n", text)
    if is_solution(cell) and not solutions:
        return stub
    return _region("HIDDEN TESTS").sub("", text).rstrip()


def _region(name: str) -> re.Pattern[str]:
    """Matches the whole lines from a BEGIN marker to its END."""
    return re.compile(rf"^(?P<indent>[^\S\n]*).*BEGIN {name}(?s:.*?)END {name}.*\n?", re.MULTILINE)


def assignment_names(root: Path) -> list[str]:
    found = (root / SOURCES).glob("*/*.ipynb")
    return sorted(path.stem for path in found if path.stem == path.parent.name)


def load_assignment(name: str, root: Path) -> Assignment:
    """Read and check ``assignments/source/NAME/NAME.ipynb`` under the course's root."""
    path = root / SOURCES / name / f"{name}.ipynb"
    if not re.fullmatch(r"[\w-]+", name) or not path.is_file():
        known = assignment_names(root)
        advice = (
            f"The assignments are: {', '.join(known)}."
            if known
            else "Run this from the top folder of the instructors' repository."
        )
        raise ClassroomError(f"there is no {SOURCES / name / path.name}. {advice}")
    try:
        assignment = Assignment(name, path.parent, nbformat.read(path, as_version=4))
        _check_cells(assignment.source)
    except (ValueError, nbformat.ValidationError) as error:
        raise ClassroomError(f"{path}: {error}") from error
    for file in (assignment.folder / name for name in assignment.files):
        if MARKERS.search(file.read_bytes()):
            raise ClassroomError(f"{file} holds solutions, and would be published. Move it away.")
    return assignment


def _check_cells(notebook: NotebookNode) -> None:
    """Refuse the slips that would publish a solution or lose a question."""
    for number, cell in enumerate(notebook.cells, start=1):
        _check_regions(cell, number)
        if _role(cell).get("task"):
            raise ValueError(f"cell {number} is a task. Make it a manually graded answer.")
        if (is_grade(cell) or is_solution(cell)) and not re.fullmatch(r"[\w-]+", grade_id(cell)):
            raise ValueError(f"cell {number} needs a grade_id of letters, digits, - and _.")
        if is_grade(cell) and not isinstance(cell.metadata.nbgrader.get("points"), int | float):
            raise ValueError(f"cell {number} is graded, so it needs a number of points.")
        if is_test(cell) and cell.cell_type != "code":
            raise ValueError(f"cell {number} is a test, so it must be a code cell.")
    for name, count in Counter(map(grade_id, notebook.cells)).items():
        if name and count > 1:
            raise ValueError(f"{count} cells have the grade_id {name!r}. Give each its own.")
    if not any(map(is_grade, notebook.cells)):
        raise ValueError("no cell is graded. Give a test or a written answer some points.")


def _check_regions(cell: NotebookNode, number: int) -> None:
    """Each secret region must be closed, and lie in the right kind of cell."""
    markers = re.compile(f"(BEGIN|END) ({'|'.join(SECRET_REGIONS)})")
    if any(len(markers.findall(line)) > 1 for line in cell.source.split("\n")):
        raise ValueError(f"cell {number} must give each BEGIN and END a line of its own.")
    opened: list[str] = []
    for marker, region in markers.findall(cell.source):
        if marker == "END" and opened[-1:] == [region]:
            opened.pop()
        elif marker == "BEGIN" and region not in opened:
            opened.append(region)
        else:
            opened = [region]
            break
    if opened:
        raise ValueError(f"cell {number} must pair each BEGIN {opened[-1]} with END {opened[-1]}.")
    if "BEGIN SOLUTION" in cell.source and not is_solution(cell):
        raise ValueError(f"cell {number} holds a solution, so it must be an answer cell.")
    if "BEGIN HIDDEN TESTS" in cell.source and not is_grade(cell):
        raise ValueError(f"cell {number} holds hidden tests, so it must be a test cell.")
