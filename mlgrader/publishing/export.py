"""Write the students' copy of the repository: the book and the package, and nothing else."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import tomlkit
from nbformat import NotebookNode

from mlcourse.datasets.downloads import DOWNLOADS
from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import (
    MARKERS,
    PAGES,
    SECRET_REGIONS,
    SOURCES,
    Assignment,
    assignment_names,
    is_litter,
    load_assignment,
)

# A list of what goes in, so that a folder of grades or of drafts can never slip through.
FOLDERS = ("book", "mlcourse")
FILES = (
    *("_config.yml", "_toc.yml", "pyproject.toml", "CHANGELOG.md", "LICENSE"),
    *("requirements.txt", "constraints.txt", "runtime.txt", "postBuild"),
    *("package.json", "package-lock.json", ".npmrc"),
)
EXTENSIONS = Path("book/_ext")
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
    if not all((root / folder).is_dir() for folder in FOLDERS):
        raise ClassroomError("run this from the top folder of the instructors' repository.")
    if target.exists() and (target.is_file() or {p.name for p in target.iterdir()} - {".git"}):
        raise ClassroomError(f"{target} is not empty. Name a new folder, or empty this one.")
    files = [Path(name) for name in FILES if (root / name).is_file()]
    for folder in FOLDERS:
        found = (path.relative_to(root) for path in (root / folder).rglob("*") if path.is_file())
        files += filter(_is_public, found)
    assignments = [load_assignment(name, root) for name in assignment_names(root)]
    released = _released(assignments, root)
    strays = [file for file in files if _is_stray(file, released, root)]
    files = [file for file in files if file not in strays]
    _refuse_solutions(files, released, assignments, root)
    for file in files:
        (target / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / file, target / file)
    (target / "README.md").write_text(README)
    _drop_tools(target / "pyproject.toml")
    _add_portable_notebooks(root, target)
    for file in strays:
        print(f"Left out {file}, which `mlcourse release` did not write.")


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


def _is_public(file: Path) -> bool:
    downloaded = {download.file for download in DOWNLOADS.values()}
    return not is_litter(file) and file.name not in downloaded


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


def _is_stray(file: Path, released: set[Path], root: Path) -> bool:
    """Whether a file lies among the assignments, but is neither theirs nor a page of the book."""
    if file in released or not file.is_relative_to(PAGES):
        return False
    contents = (root / "_toc.yml").read_text("utf-8") if (root / "_toc.yml").exists() else ""
    is_listed = not {file.as_posix(), file.with_suffix("").as_posix()}.isdisjoint(contents.split())
    is_twin = file.with_suffix(".ipynb") in released
    return is_twin or not (is_listed and file.suffix in (".md", ".ipynb"))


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


def _add_portable_notebooks(root: Path, target: Path) -> None:
    """The Colab button opens these. The program says why, if it cannot write them."""
    command = [sys.executable, "-B", "-m", "portable", str(target.resolve())]
    is_there = (root / EXTENSIONS / "portable").is_dir()
    if is_there and subprocess.run(command, cwd=root / EXTENSIONS).returncode:
        raise ClassroomError(f"{target} lacks its portable notebooks. Empty it, and export again.")
