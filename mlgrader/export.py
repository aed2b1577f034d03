"""Write the students' copy of the repository: the book and the package, and nothing else."""

import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from mlcourse.datasets.downloads import DOWNLOADS
from mlgrader.assignment import PAGES, Assignment, load_assignment
from mlgrader.errors import ClassroomError

# A list of what goes in, so that a folder of grades or of drafts can never slip through.
FOLDERS = ("book", "mlcourse")
FILES = (
    *("_config.yml", "_toc.yml", "pyproject.toml", "CHANGELOG.md", "LICENSE"),
    *("requirements.txt", "constraints.txt", "runtime.txt", "postBuild"),
)
README = """# mlcourse

An interactive course on logistic regression, principal components and clustering.
To run it on your own computer, with Python 3.11 or later:

```sh
pip install -r requirements.txt
jupyter lab
```

The chapters are in `book/`, and the assignments in `book/assignments/`.
"""


def export(root: Path, target: Path) -> None:
    """Copy the public files into a folder that is new, or is empty but for its ``.git``."""
    if not all((root / folder).is_dir() for folder in FOLDERS):
        raise ClassroomError("run this from the top folder of the instructors' repository.")
    if target.exists() and (target.is_file() or {p.name for p in target.iterdir()} - {".git"}):
        raise ClassroomError(f"{target} is not empty. Name a new folder, or empty this one.")
    files = [Path(name) for name in FILES if (root / name).is_file()]
    for folder in FOLDERS:
        found = (path.relative_to(root) for path in (root / folder).rglob("*") if path.is_file())
        files += filter(_is_public, found)
    for file in files:
        _refuse_solutions(file, root)
    for file in files:
        (target / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / file, target / file)
    (target / "README.md").write_text(README)


def is_released(page: NotebookNode, assignment: Assignment) -> bool:
    """Whether a page holds just the cells that ``mlcourse release`` would write now."""

    def cells(notebook: NotebookNode) -> list[tuple]:
        return [(cell.source, cell.metadata.get("nbgrader")) for cell in notebook.cells]

    return cells(page) == cells(assignment.blank)


def _is_public(file: Path) -> bool:
    downloaded = {download.file for download in DOWNLOADS.values()}
    hidden = any(part.startswith((".", "__pycache__")) for part in file.parts)
    return not hidden and file.name not in downloaded


def _refuse_solutions(file: Path, root: Path) -> None:
    """An assignment's page may have been filled in, or copied and filled in."""
    if (root / file).is_symlink():
        raise ClassroomError(f"{file} is a link, and may lead to a private file. Remove it.")
    if file.suffix != ".ipynb":
        return
    page = nbformat.read(root / file, as_version=4)
    if not any(is_grade(cell) or is_solution(cell) for cell in page.cells):
        return
    try:
        assignment = load_assignment(file.stem, root)
    except ClassroomError as error:
        raise ClassroomError(f"{file} may hold solutions. Move it away: {error}") from error
    if file.parent != PAGES:
        raise ClassroomError(f"{file} may hold solutions. Move it out of {file.parts[0]}/.")
    if not is_released(page, assignment):
        raise ClassroomError(
            f"{file} differs from its source, and may hold solutions. "
            f"Run: mlcourse release {file.stem}"
        )
