"""The portable notebooks, in real kernels on the libraries that Colab has (colab.txt).

Each notebook that ran is left in its test's temporary folder, with its new outputs.
"""

import shutil
import sys
import venv
from pathlib import Path, PurePosixPath

import nbformat
import pytest
from bs4 import BeautifulSoup
from course_site.downloads import build_wheel
from nbclient import NotebookClient
from portable.notebook import portable
from portable.places import Places

from mlcourse.datasets.downloads import DOWNLOADS
from mlgrader.publishing.kernel import WIDGET_VIEW
from scripts.contents import ROOT, pages
from tests.install.commands import run

pytestmark = [
    pytest.mark.clean_install,
    pytest.mark.not_applicable(
        sys.version_info >= (3, 14), reason="Colab's libraries have no wheels for this Python"
    ),
]

PINS = Path(__file__).with_name("colab.txt")


def notebooks():
    for page in pages():
        if (path := ROOT / f"{page}.ipynb").exists():
            needs = [name for name in DOWNLOADS if f"load_{name}(" in path.read_text("utf-8")]
            yield pytest.param(page, marks=pytest.mark.needs_data(*needs))


def pip(environment, *arguments):
    return run(environment / "bin/python", "-m", "pip", *arguments, cwd=environment)


def run_portable(page, environment, folder):
    """Run a page's download in an empty folder. Return its code cells before and after."""
    text = portable(PurePosixPath(f"{page}.ipynb"), Places(ROOT, f"{environment.as_uri()}/"))
    stored, fresh = (nbformat.reads(text, as_version=4) for _ in range(2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(environment / "share/jupyter"))
        patch.setenv("IPYTHONDIR", str(environment / "ipython"))
        patch.delenv("PYTHONPATH", raising=False)
        client = NotebookClient(fresh, kernel_name="colab", timeout=600, coalesce_streams=True)
        client.execute(cwd=str(folder))
    nbformat.write(fresh, folder / "ran.ipynb")
    pairs = zip(stored.cells, fresh.cells, strict=True)
    return [pair for pair in pairs if pair[0].cell_type == "code"]


def steppers(cell):
    bundles = (output.get("data", {}) for output in cell.outputs)
    return [data for data in bundles if 'class="mlcourse-stepper' in data.get("text/html", "")]


def printed(cell):
    """The words and numbers that a cell shows, in order, however they are spaced."""
    words = []
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            text = "[figure]"
        elif "text/html" in data:  # a table's cells, or a stepper's captions
            text = BeautifulSoup(data["text/html"], "html.parser").get_text(" ")
        else:
            text = output.get("text") or data.get("text/markdown") or data["text/plain"]
        words += text.split()
    return words


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Colab's libraries and a kernel. The folder is also the site that offers the wheel."""
    folder = tmp_path_factory.mktemp("colab")
    venv.create(folder, symlinks=True, with_pip=True)
    pip(folder, "install", "--no-compile", "--requirement", PINS)
    python = folder / "bin/python"
    run(python, "-m", "ipykernel", "install", "--sys-prefix", "--name", "colab", cwd=folder)
    run(python, "-c", "import matplotlib.pyplot", cwd=folder)  # or it may talk of its font cache
    build_wheel(Places(ROOT), folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def first_visit(environment, tmp_path_factory):
    """The front page's cells, of which the first installed the package, and what that replaced."""
    before = set(pip(environment, "freeze").split("\n"))
    cells = run_portable(pages()[0], environment, tmp_path_factory.mktemp("first"))
    return cells, before - set(pip(environment, "freeze").split("\n"))


@pytest.fixture(scope="module")
def colab(environment, first_visit):
    """Back on ipywidgets 7, which a kernel keeps if it imported it before the first cell ran."""
    pip(environment, "install", "--no-compile", "--requirement", PINS)
    return environment


def test_the_first_cell_replaces_only_the_widgets_and_a_stepper_appears(first_visit):
    cells, replaced = first_visit
    assert {pin.split("==")[0] for pin in replaced} == {"ipywidgets", "widgetsnbextension"}
    shown = [data for _, fresh in cells for data in steppers(fresh)]
    assert shown and all(WIDGET_VIEW in data for data in shown)


@pytest.mark.parametrize("page", list(notebooks()))
def test_a_notebook_prints_what_the_book_does_and_no_warning(colab, page, tmp_path):
    cells = run_portable(page, colab, tmp_path)
    outputs = [output for _, fresh in cells for output in fresh.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    for stored, fresh in cells:
        live = [data for data in steppers(fresh) if WIDGET_VIEW in data]
        assert len(live) == len(steppers(stored)), f"a stepper is lost:\n{stored.source}"
        assert printed(fresh) == printed(stored), stored.source
