"""Fixtures that build the book as it is now, and a small sample book, once in each run."""

import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from scripts.contents import ROOT
from tests.site.sample import sample_pages

LAUNCH = {
    "BOOK_REPO_URL": "https://github.com/example/students",
    "BOOK_JUPYTERHUB_URL": "https://hub.example.org",
}


def build(source, output, settings):
    """Build as `make book` does, into output/_build/html, with just these BOOK_ settings."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("BOOK_")}
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [source, "--path-output", output, "--quiet", "--warningiserror", "--keep-going"]
    return subprocess.run(command, env=env | settings, capture_output=True, text=True)


def small_book(folder, pages):
    """Lay out a book with the real configuration and these files under book/.

    The first is its front page, and the other notebooks and pages are its numbered chapters.
    """
    for part in ("book/_ext", "book/_static", "book/_templates"):
        shutil.copytree(ROOT / part, folder / part)
    for name in ("_config.yml", "pyproject.toml", "package.json", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("mlcourse", "node_modules"):
        (folder / name).symlink_to(ROOT / name)
    for name, text in pages.items():
        (folder / "book" / name).parent.mkdir(exist_ok=True)
        (folder / "book" / name).write_text(text, encoding="utf-8")
    front, *rest = (
        f"book/{name.rpartition('.')[0]}"
        for name in pages
        if name.endswith((".md", ".ipynb")) and not name.startswith("slides/")
    )
    parts = "".join(
        "  - numbered: 2\n    chapters:\n" + "".join(f"      - file: {name}\n" for name in part)
        for part in (rest[:2], rest[2:])
        if part
    )
    contents = f"format: jb-book\nroot: {front}\n" + (f"parts:\n{parts}" if parts else "")
    (folder / "_toc.yml").write_text(contents)
    return folder


def built_once(tmp_path_factory, name, lay_out, settings):
    """The folder of a build that all workers share. Its complaints.txt is empty if it succeeded."""
    run = tmp_path_factory.getbasetemp()
    folder = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / name
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complaints.txt").exists():
            folder.mkdir(exist_ok=True)
            result = build(lay_out(folder), folder, settings)
            complaints = f"The build failed.\n{result.stderr}" if result.returncode else ""
            (folder / "complaints.txt").write_text(complaints, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def sample_site(tmp_path_factory):
    """The site of tests/site/sample.py, built with no settings."""
    folder = built_once(tmp_path_factory, "sample", lambda to: small_book(to, sample_pages()), {})
    complaints = (folder / "complaints.txt").read_text(encoding="utf-8")
    assert not complaints, complaints
    return folder / "_build/html"


@pytest.fixture(scope="session")
def site_build(tmp_path_factory):
    return built_once(tmp_path_factory, "book", lambda folder: ROOT, LAUNCH)


@pytest.fixture(scope="session")
def site(site_build):
    """The folder of the built site, with launch buttons: it holds book/intro.html."""
    folder = site_build / "_build/html"
    assert (folder / "search.html").exists(), (site_build / "complaints.txt").read_text("utf-8")
    return folder
