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

from mlgrader.assignment import PAGES, SOURCES, load_assignment
from mlgrader.export import export, is_released

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.parent.name for path in (ROOT / SOURCES).glob("*/*.ipynb"))
REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(.*?)END \1", re.DOTALL)
TEXT = {".py", ".pyi", ".ipynb", ".md", ".html", ".js", ".txt", ".json", ""}


def letters(text):
    """What survives indenting, quoting in JSON, and the rendering of Markdown."""
    return re.sub(r"\\n|\\u[0-9a-f]{4}|[^A-Za-z0-9]", "", text)


@pytest.fixture(scope="module")
def secrets():
    """Every secret region, but for one-liners so short that anyone might write them."""
    cells = [cell for name in NAMES for cell in load_assignment(name, ROOT).source.cells]
    regions = {letters(region) for cell in cells for _, region in REGION.findall(cell.source)}
    return {region for region in regions if len(region) > 60}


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


def test_the_students_copy_holds_no_solution(secrets, tmp_path):
    export(ROOT, tmp_path)
    assert {path.stem for path in (tmp_path / PAGES).glob("*.ipynb")} == set(NAMES)
    assert not leaks(files_in(tmp_path), secrets)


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
