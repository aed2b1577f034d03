"""The package as a reader gets it: from a wheel or a git URL, in a clean environment.

The routes share one environment. The last swaps in the oldest dependencies that are allowed.
"""

import json
import os
import shutil
import sys
import tomllib
import venv
import zipfile
from html import escape
from pathlib import Path

import matplotlib.image
import pytest

import mlcourse as ml
from tests.install.commands import run

pytestmark = pytest.mark.clean_install

ROOT = Path(__file__).parents[2]
PACKAGES = "mlcourse", "mlgrader"
BOOK_AND_GRADING = {"jupyter-book", "sphinx", "jupyterlab", "nbval", "nbgrader", "scikit-learn"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the package as it stands, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ".gitignore", "pyproject.toml", "README.md", "CHANGELOG.md", "LICENSE":
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run("git", *author, "commit", "--no-gpg-sign", "-m", "Add the package", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, so that a file missing from either shows."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=os.name != "nt")
    yield folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    shutil.rmtree(folder)


def lower_bounds():
    """Pin each dependency to the oldest version that the package claims to work with."""
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = declared["project"]["dependencies"]
    assert all(">=" in requirement for requirement in wanted)
    return ["--only-binary=:all:", *(requirement.replace(">=", "==") for requirement in wanted)]


TOO_NEW = pytest.mark.not_applicable(
    sys.version_info >= (3, 13), reason="the lower bounds have no wheels for this Python"
)


@pytest.fixture(scope="module", params=["wheel", "git URL", pytest.param("oldest", marks=TOO_NEW)])
def use(request, wheel, repository, python, tmp_path_factory):
    """Install by one route, and run `first_use.py` in an empty folder. Return what it saw."""
    folder = tmp_path_factory.mktemp("reader")
    origin = (repository if request.param == "git URL" else wheel).as_uri()
    source = f"git+{origin}" if request.param == "git URL" else wheel
    versions = lower_bounds() if request.param == "oldest" else ["-c", ROOT / "constraints.txt"]
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "uninstall", "--yes", "mlcourse", cwd=folder)
    run(*pip, "install", "--no-compile", *versions, source, cwd=folder)
    script = shutil.copy(Path(__file__).with_name("first_use.py"), folder)
    seen = json.loads(run(python, "-I", script, cwd=folder))
    assert seen["origin"] == origin
    assert Path(seen["file"]).is_relative_to(python.parents[1])
    return seen | {"folder": folder}


def test_bundled_data_loads_and_fits_as_in_the_checkout(use):
    penguins = ml.datasets.load_penguins().dropna()
    X = penguins.filter(regex="_(mm|g)$")
    assert use["pve"] == pytest.approx(ml.fit_pca(X, scale=True).pve.tolist())
    assert use["deviance"] == pytest.approx(ml.fit_logistic(X, penguins["sex"]).deviance)
    assert use["sse"] == pytest.approx(ml.fit_kmeans(X, 3).sse)


def test_a_plot_is_drawn(use):
    assert matplotlib.image.imread(use["folder"] / "biplot.png")[..., :3].std() > 0.05


def test_a_stepper_is_shown_and_saved_with_its_player(use):
    assert {"application/vnd.jupyter.widget-view+json", "text/html"} <= set(use["shown as"])
    page = (use["folder"] / "stepper.html").read_text(encoding="utf-8")
    assert escape(use["captions"][-1]) in page
    for name in "player.css", "page.min.js":
        assert (ROOT / "mlcourse/widgets/player" / name).read_text(encoding="utf-8") in page


def test_no_book_or_grading_tool_comes_with_it(use):
    assert "anywidget" in use["installed"]
    assert BOOK_AND_GRADING & set(use["installed"]) == set()


def test_fitting_loads_no_drawing_library(use):
    assert use["loaded by import"] == use["loaded by fits"] == []


def test_fitting_leaves_scikit_learn_alone_where_it_is_installed():
    script = (
        "import sys, mlcourse as ml; X = [[0, 1], [1, 0], [2, 2], [3, 1], [1, 1]]; "
        "ml.fit_logistic(X, [0, 1, 0, 1, 0], l2=1); ml.fit_pca(X); ml.fit_kmeans(X, 2); "
        "print('sklearn' in sys.modules)"
    )
    assert run(sys.executable, "-c", script, cwd=ROOT).strip() == "False"


def test_the_wheel_is_small_and_holds_the_whole_package(wheel, repository):
    assert wheel.stat().st_size < 6_000_000
    with zipfile.ZipFile(wheel) as archive:
        files = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert files == set(run("git", "ls-files", *PACKAGES, cwd=repository).splitlines())
