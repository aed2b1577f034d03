"""The book's stored notebooks, and ways to read them."""

import nbformat
import pytest

from scripts.contents import ROOT

NOTEBOOKS = sorted(
    path for path in (ROOT / "book").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts
)


def name(path):
    return path.relative_to(ROOT).with_suffix("").as_posix()


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=name)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))
