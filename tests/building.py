"""The `site` fixture: the book as it is now, built once in each run of the tests."""

import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from scripts.contents import ROOT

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
    """Lay out a book with the real configuration and these pages, the first being its front."""
    for part in ("book/_ext", "book/_static", "book/_templates"):
        shutil.copytree(ROOT / part, folder / part)
    for name in ("_config.yml", "pyproject.toml", "package.json", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("mlcourse", "node_modules"):
        (folder / name).symlink_to(ROOT / name)
    for name, text in pages.items():
        (folder / "book" / name).write_text(text, encoding="utf-8")
    front, *rest = (f"book/{name}" for name in pages)
    chapters = f"chapters: {[{'file': name} for name in rest]}" if rest else ""
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: {front}\n{chapters}\n")
    return folder


@pytest.fixture(scope="session")
def site_build(tmp_path_factory):
    """The folder of the build. Its complaints.txt is empty if the build succeeded."""
    run = tmp_path_factory.getbasetemp()
    folder = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "book"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complaints.txt").exists():
            folder.mkdir(exist_ok=True)
            result = build(ROOT, folder, LAUNCH)
            complaints = f"The build failed.\n{result.stderr}" if result.returncode else ""
            (folder / "complaints.txt").write_text(complaints, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def site(site_build):
    """The folder of the built site, with launch buttons: it holds book/intro.html."""
    folder = site_build / "_build/html"
    assert (folder / "search.html").exists(), (site_build / "complaints.txt").read_text("utf-8")
    return folder
