"""The course's own solutions appear in nothing that is published."""

import html
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import nbformat
import pytest

from mlgrader.publishing.assignment import PAGES, SOURCES, load_assignment
from mlgrader.publishing.export import export, is_released, letters, secrets_of

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.parent.name for path in (ROOT / SOURCES).glob("*/*.ipynb"))
TEXT = {".py", ".pyi", ".ipynb", ".md", ".html", ".js", ".txt", ".json", ""}


@pytest.fixture(scope="module")
def secrets():
    return secrets_of([load_assignment(name, ROOT) for name in NAMES])


def leaks(files, secrets):
    found = set()
    for name, content in files:
        if Path(name).suffix in TEXT:
            text = content.decode(errors="replace")
            if name.endswith(".html"):
                text = html.unescape(re.sub(r"<[^>]*>", "", text))
            text = letters(text)
            found |= {(name, secret) for secret in secrets if secret in text}
    return found


def files_in(folder):
    return [(str(path), path.read_bytes()) for path in folder.rglob("*") if path.is_file()]


def test_the_search_finds_every_secret_in_the_sources(secrets):
    assert len(secrets) > 10 * len(NAMES) > 0
    assert {secret for _, secret in leaks(files_in(ROOT / SOURCES), secrets)} == secrets


@pytest.mark.parametrize("name", NAMES)
def test_the_released_page_matches_its_source(name):
    page = nbformat.read(ROOT / PAGES / f"{name}.ipynb", 4)
    assert is_released(page, load_assignment(name, ROOT)), f"run: mlcourse release {name}"


@pytest.fixture(scope="module")
def students_copy(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOOK_REPO_URL", "https://github.com/owner/course")
        export(ROOT, target := tmp_path_factory.mktemp("copy"))
    return target


def test_the_students_copy_holds_no_solution_and_no_grader(secrets, students_copy):
    for pages in (PAGES, "portable" / PAGES):
        assert {path.stem for path in (students_copy / pages).glob("*.ipynb")} == set(NAMES)
    folders = {path.name for path in students_copy.iterdir() if path.is_dir()}
    assert folders == {"book", "mlcourse", "portable"}
    assert not leaks(files_in(students_copy), secrets)


def test_the_students_copy_builds_a_package_without_the_command(students_copy, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=students_copy, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = wheel.namelist()
    assert "mlcourse/classroom/checks/pca.py" in names
    assert not [name for name in names if "mlgrader" in name or "entry_points" in name]


def test_the_site_holds_no_solution(secrets, site):
    assert all((site / PAGES / f"{name}.html").exists() for name in NAMES)
    assert not leaks(files_in(site), secrets)


def test_the_wheel_and_the_sdist_hold_no_solution(secrets, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        files = [(name, wheel.read(name)) for name in wheel.namelist()]
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        files += [(m.name, sdist.extractfile(m).read()) for m in sdist if m.isfile()]
    assert sum(name.endswith("mlgrader/cli.py") for name, _ in files) == 2
    assert not [name for name, _ in files if name.endswith(".ipynb")]
    assert not leaks(files, secrets)
