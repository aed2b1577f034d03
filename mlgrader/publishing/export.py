"""Write the students' copy of the repository: what is in the contents, and the package."""

import re
import shutil
from pathlib import Path

import nbformat
import tomlkit
from nbformat import NotebookNode

from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import (
    MARKERS,
    PAGES,
    SECRET_REGIONS,
    SOURCES,
    Assignment,
    assignment_names,
    load_assignment,
)
from mlgrader.publishing.contents import book_files, places_of, public_files

REGION = re.compile(rf"BEGIN ({'|'.join(SECRET_REGIONS)})(.*?)END \1", re.DOTALL)
COMMONPLACE = 60  # anyone might write a solution of no more letters than this
README = """# mlcourse

An interactive course on logistic regression, principal components and clustering.
To run it on your own computer, with Python 3.11 or later:

```sh
pip install -r requirements.txt
jupyter lab
```

The chapters are in `book/`, and the assignments in `book/assignments/`.
[Get started](book/get-started.md) gives other ways to run them.
"""


def export(root: Path, target: Path) -> None:
    """Copy the public files into a folder that is new, or is empty but for its ``.git``."""
    places = places_of(root)
    if target.exists() and (target.is_file() or {p.name for p in target.iterdir()} - {".git"}):
        raise ClassroomError(f"{target} is not empty. Name a new folder, or empty this one.")
    assignments = [load_assignment(name, root) for name in assignment_names(root)]
    listed = [one for one in assignments if f"{PAGES.as_posix()}/{one.name}" in places.pages]
    released = _released(listed, root)
    # A page may quote the name of a file that happens to be an unlisted assignment's data.
    data = {PAGES / file for assignment in assignments for file in assignment.files}
    files = sorted((public_files(places) - data) | released)
    _refuse_solutions(files, released, assignments, root)
    for file in files:
        (target / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / file, target / file)
    (target / "README.md").write_text(README)
    _drop_tools(target / "pyproject.toml")
    _add_portable_notebooks(target)
    for file in sorted(set(book_files(root)).difference(files)):
        print(f"Left out {file}, which is not in _toc.yml or used by a page that is.")


def is_released(page: NotebookNode, assignment: Assignment) -> bool:
    """Whether a page holds just the cells that ``mlcourse release`` would write now."""

    def cells(notebook: NotebookNode) -> list[tuple]:
        return [(cell.source, cell.metadata.get("nbgrader")) for cell in notebook.cells]

    return cells(page) == cells(assignment.blank)


def secrets_of(assignments: list[Assignment]) -> set[str]:
    """The `letters` of every solution, hidden test and mark scheme."""
    sources = (cell.source for assignment in assignments for cell in assignment.source.cells)
    regions = {letters(region) for source in sources for _, region in REGION.findall(source)}
    return {region for region in regions if len(region) > COMMONPLACE}


def letters(text: str) -> str:
    """What survives indenting, commenting out, quoting in JSON, and the rendering of Markdown."""
    return re.sub(r"\\n|\\u[0-9a-f]{4}|[^A-Za-z0-9]", "", text)


def _released(assignments: list[Assignment], root: Path) -> set[Path]:
    """The assignments' pages and data. A page may have been filled in since its release."""
    released = set()
    for assignment in assignments:
        page = PAGES / f"{assignment.name}.ipynb"
        if not (root / page).exists():
            continue
        stale = [file for file in assignment.files if not _is_copy(file, assignment, root)]
        if stale or not is_released(nbformat.read(root / page, as_version=4), assignment):
            raise ClassroomError(
                f"{PAGES / stale[0] if stale else page} differs from its source, and may hold "
                f"solutions. Run: mlcourse release {assignment.name}"
            )
        released |= {page, *(PAGES / file for file in assignment.files)}
    return released


def _is_copy(file: Path, assignment: Assignment, root: Path) -> bool:
    copy = root / PAGES / file
    return copy.is_file() and copy.read_bytes() == (assignment.folder / file).read_bytes()


def _refuse_solutions(
    files: list[Path], released: set[Path], assignments: list[Assignment], root: Path
) -> None:
    """Look inside every file: a solution may have been saved anywhere, under any name."""
    secrets = secrets_of(assignments)
    private = {path.read_bytes() for path in (root / SOURCES.parent).rglob("*.ipynb")}
    for file in files:
        if (root / file).is_symlink():
            raise ClassroomError(f"{file} is a link, and may lead to a private file. Remove it.")
        content = (root / file).read_bytes()
        text = letters(content.decode(errors="replace"))
        is_marked = file not in released and MARKERS.search(content)
        if is_marked or content in private or any(secret in text for secret in secrets):
            raise ClassroomError(f"{file} may hold solutions. Move it out of {file.parts[0]}/.")


def _drop_tools(path: Path) -> None:
    """Describe the package alone, without the `mlcourse` command and the developers' settings."""
    if not path.exists():
        return
    settings = tomlkit.parse(path.read_text("utf-8")).unwrap()
    for key in ("scripts", "optional-dependencies"):
        del settings["project"][key]
    targets = {target: {"only-include": ["mlcourse"]} for target in ("wheel", "sdist")}
    settings["tool"] = {"hatch": {"build": {"targets": targets}}}
    path.write_text(tomlkit.dumps(settings), "utf-8")


def _add_portable_notebooks(target: Path) -> None:
    """The Colab button opens these."""
    from portable.copies import write_for_colab

    if (places := places_of(target)).package_sources():
        write_for_colab(places)
    else:
        print(
            "This copy has no notebooks for the Colab button, because they must know its address. "
            "Set BOOK_REPO_URL=https://github.com/OWNER/NAME, and export again."
        )
