"""`make refresh`, and nbval's hold on what it stores."""

import base64
import io
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from mlgrader.publishing.kernel import WIDGET_VIEW, smaller_png
from scripts.contents import ROOT
from scripts.refresh import refresh

DRAW = "import matplotlib.pyplot as plt\nplt.plot([1, 4, 2])\nplt.show()"


def pixels(encoded):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("refresh") / "page.ipynb"
    cells = [
        new_code_cell(DRAW, metadata={"tags": ["hide-input"], "scrolled": True}),
        new_markdown_cell("#### Solution"),
        new_code_cell("print(round(2 / 3, 4))"),
        new_code_cell("import ipywidgets\nipywidgets.IntSlider()"),
    ]
    nbformat.write(new_notebook(cells=cells), path)
    refresh(path)
    return path


def test_it_folds_cells_and_drops_widget_state(stored):
    notebook = nbformat.read(stored, as_version=4)
    figure, solution, _, slider = notebook.cells
    assert figure.metadata == {"tags": ["hide-input"], "jupyter": {"source_hidden": True}}
    assert solution.metadata == {"jp-MarkdownHeadingCollapsed": True}
    assert WIDGET_VIEW not in slider.outputs[0].data
    assert "widgets" not in notebook.metadata
    assert pixels(figure.outputs[0].data["image/png"])[0, 0].tolist() == [255, 255, 255]


def test_an_unchanged_notebook_stays_byte_for_byte(stored):
    before = stored.read_bytes()
    refresh(stored)
    assert stored.read_bytes() == before


def test_a_failing_notebook_is_left_alone(tmp_path):
    path = tmp_path / "page.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    with pytest.raises(CellExecutionError):
        refresh(path)
    assert path.read_bytes() == before


def test_a_photograph_keeps_every_colour():
    photograph = base64.b64encode((ROOT / "mlcourse/datasets/data/coffee.png").read_bytes())
    assert np.array_equal(pixels(smaller_png(photograph)), pixels(photograph))


def test_nbval_fails_a_changed_number_and_nothing_else(stored, tmp_path):
    changed = tmp_path / "changed.ipynb"
    changed.write_text(stored.read_text().replace("0.6667", "0.6668"))
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", changed]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert "1 failed, 2 passed" in result.stdout
    assert "0.6668" in result.stdout
