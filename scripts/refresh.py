"""Execute notebooks, and store them in the form in which they are committed.

    python -m scripts.refresh [notebook ...]

With no argument it takes every chapter and lab. `mlcourse release` writes book/assignments/.
"""

import argparse
import sys
import time
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from mlgrader.publishing.kernel import run_notebook

BOOK = Path(__file__).resolve().parents[1] / "book"
RELEASED = BOOK / "assignments"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}
SOLUTION_HEADING = "#### Solution"


def normalise(cell: NotebookNode) -> None:
    """Keep what the author set, fold what JupyterLab should fold, and drop the rest."""
    kept = {key: cell.metadata[key] for key in ("tags", "mystnb") if cell.metadata.get(key)}
    if "hide-input" in kept.get("tags", []):
        kept["jupyter"] = {"source_hidden": True}
    if cell.cell_type == "markdown" and cell.source.strip() == SOLUTION_HEADING:
        kept["jp-MarkdownHeadingCollapsed"] = True
    cell.metadata = nbformat.from_dict(kept)


def refresh(path: Path) -> None:
    """Run a notebook in a new kernel and rewrite it. If a cell fails, the file stays as it was."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    run_notebook(notebook, path.parent)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        normalise(cell)
    stored = (nbformat.writes(notebook) + "\n").encode()
    if stored != path.read_bytes():
        path.write_bytes(stored)


def main() -> int:
    parser = argparse.ArgumentParser(description="Execute and normalise the book's notebooks.")
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: every chapter and lab")
    paths = parser.parse_args().notebooks or [
        path
        for path in sorted(BOOK.rglob("*.ipynb"))
        if path.parent != RELEASED and path.parent.name != ".ipynb_checkpoints"
    ]
    for path in paths:
        if not path.is_file():
            parser.error(f"there is no notebook {path}")
        if path.resolve().is_relative_to(RELEASED) or b'"nbgrader": {' in path.read_bytes():
            parser.error(f"{path} is an assignment: use `mlcourse release {path.stem}`")
    failed = False
    for path in paths:
        start = time.perf_counter()
        try:
            refresh(path)
        except CellExecutionError as error:
            print(f"{path} failed, and was left as it was.\n{error}", file=sys.stderr)
            failed = True
        else:
            seconds, size = time.perf_counter() - start, path.stat().st_size / 1000
            print(f"{seconds:5.1f} s {size:5.0f} kB  {path}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
