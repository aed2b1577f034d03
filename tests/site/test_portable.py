"""The notebook that Download gives, and the package that it installs."""

import json
import os
import subprocess
import sys
import venv
import zipfile
from pathlib import PurePosixPath
from urllib.request import urlopen

import nbformat
import pytest
from portable.copies import write_for_colab
from portable.notebook import portable
from portable.places import Places

from scripts.contents import ROOT
from tests.browser import visit
from tests.building import build, small_book
from tests.hands_on.hosting import hosted

REPOSITORY = "https://github.com/example/students"
TASK = PurePosixPath("book/task.ipynb")


def download(browser, page_url, folder, button=".ipynb"):
    with visit(browser, page_url) as (page, faults):
        page.get_by_role("button", name="Download this page").click()
        with page.expect_download() as started:
            page.get_by_role("link", name=button).click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        assert page.url == page_url
    assert faults == []
    return path


def sources(text):
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def run(*command, cwd, **settings):
    env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "BOOK_", "JUPYTER"))}
    done = subprocess.run(command, cwd=cwd, env=env | settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_download_saves_a_notebook_that_knows_where_it_came_from(browser, sample_site, tmp_path):
    with hosted(sample_site) as host:
        for site in (host.address, f"{sample_site.as_uri()}/"):
            saved = download(browser, f"{site}book/task.html", tmp_path)
            first, text, *_ = sources(saved.read_text(encoding="utf-8"))
            assert saved.name == "task.ipynb"
            assert f"[the sum]({site}book/other.html#gausss-sum)" in text
            assert b'id="gausss-sum"' in urlopen(f"{site}book/other.html").read()
            wheel = site + Places(ROOT).wheel
            assert wheel in first and urlopen(wheel).read(2) == b"PK"
    # The notebook itself was never asked for, so the type that a server gives it cannot matter.
    assert not [path for path in host.requests if path.endswith(".ipynb")]


def test_it_is_plain_markdown_with_its_solutions_folded(sample_site):
    _, text, *rest = sources(portable(TASK, Places(sample_site.parents[1])))
    assert "> **Try this**\n>\n> Look at\n>\n> $$ c = d $$" in text
    assert "\nthe sum, and not $f[x](y)$." in text, "with no address, a link is its words"
    (solution,) = (source for source in rest if "6 * 7" in source)
    assert solution.startswith("<details>") and solution.endswith("</details>")
    assert "Multiply." in solution and "42.0" in solution
    assert any("<summary>(a) Even</summary>\n\n**Right.**" in source for source in rest)


def test_no_code_needs_a_solution_to_have_run(site):
    check = ["check", "--isolated", "--no-cache", "--select", "F821", "."]
    run(sys.executable, "-m", "ruff", *check, "--no-respect-gitignore", cwd=site / "_sources")


def test_data_files_are_on_the_site_and_in_the_notebook(browser, sample_site, tmp_path):
    with hosted(sample_site) as host:
        data = download(browser, f"{host.address}book/homework.html", tmp_path, "data/numbers.txt")
        saved = download(browser, f"{host.address}book/homework.html", tmp_path)
    assert data.read_text() == "3 1 4"
    script = "\n".join(sources(saved.read_text(encoding="utf-8"))[::2])
    ipython = [sys.executable, "-m", "IPython", "-c", script]
    assert "3 1 4" in run(*ipython, cwd=tmp_path, IPYTHONDIR=str(tmp_path))
    (tmp_path / "data/numbers.txt").write_text("my own")
    assert "my own" in run(*ipython, cwd=tmp_path, IPYTHONDIR=str(tmp_path))


@pytest.mark.parametrize(
    ("repository", "archive"),
    [(REPOSITORY, "archive/main.zip"), ("https://gitlab.com/a/b", "-/archive/main/book.zip")],
)
def test_the_students_copy_gets_notebooks_that_install_from_it(
    sample_site, tmp_path, repository, archive, monkeypatch
):
    book = sample_site.parents[1]
    (tmp_path / "book").symlink_to(book / "book")
    for name in ("_toc.yml", "pyproject.toml"):
        (tmp_path / name).symlink_to(book / name)
    monkeypatch.setenv("BOOK_REPO_URL", f"{repository}.git")
    write_for_colab(Places.from_environment(tmp_path))
    first, text, *_ = sources((tmp_path / "portable" / TASK).read_text(encoding="utf-8"))
    assert f'["mlcourse", "{repository}/{archive}"]' in first
    assert "blob/main/book/other.md#gausss-sum" in text


@pytest.mark.parametrize("link", ["", "[the paper](../assignments/exam/paper.pdf)"])
@pytest.mark.heavy
def test_the_site_takes_nothing_that_is_not_in_the_contents(tmp_path, link):
    pages = {"front.md": f"# Front\n\nThe [exam](assignments/exam.ipynb) is in May. {link}"}
    exam = nbformat.v4.new_notebook(metadata={"mlcourse": {"files": ["exam.csv"]}})
    exam.cells = [nbformat.v4.new_markdown_cell("# zyzzyva")]
    small_book(tmp_path, pages)
    drafts = ("book/draft.md", "book/slides/draft.md")
    for name in (*drafts, "book/assignments/exam.csv", "assignments/exam/paper.pdf"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("# zyzzyva")
    nbformat.write(exam, tmp_path / "book/assignments/exam.ipynb")
    done = build(tmp_path, tmp_path, {})
    assert bool(done.returncode) == bool(link), done.stderr
    assert not link or "would publish assignments/exam/paper.pdf" in done.stderr
    files = [path for path in (tmp_path / "_build/html").rglob("*") if path.is_file()]
    assert [path for path in files if b"zyzzyva" in path.read_bytes()] == []


def test_the_sites_wheel_holds_the_package_and_no_instructors_tool(site):
    with zipfile.ZipFile(site / Places(ROOT).wheel) as wheel:
        names = wheel.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"mlcourse"}
    assert "mlcourse/datasets/data/wine.csv" in names
    assert not [name for name in names if name.endswith(("entry_points.txt", ".pyc"))]


@pytest.mark.clean_install
def test_a_download_runs_in_plain_jupyter_without_the_package(browser, sample_site, tmp_path):
    venv.create(tmp_path / "environment", symlinks=os.name != "nt", with_pip=True)
    scripts = tmp_path / "environment" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "install", "--no-compile", "ipykernel", "nbclient", cwd=tmp_path)
    activated = f"{scripts}{os.pathsep}{os.environ['PATH']}"  # %pip needs the system's shell
    with hosted(sample_site) as host:
        saved = download(browser, f"{host.address}book/homework.html", tmp_path)
        run(scripts / "jupyter-execute", "--inplace", saved, cwd=tmp_path, PATH=activated)
        # The address that notebooks downloaded from 0.2 name still serves, and is then upgraded.
        earlier = f"{host.address}_package/mlcourse-0.2.0-py3-none-any.whl"
        run(scripts / "pip", "install", "--no-compile", earlier, cwd=tmp_path)
        assert earlier in run(scripts / "pip", "freeze", cwd=tmp_path)
        run(scripts / "jupyter-execute", "--inplace", saved, cwd=tmp_path, PATH=activated)
    assert json.loads(saved.read_bytes())["cells"][-1]["outputs"][0]["text"] == ["3 1 4\n"]
    installed = run(scripts / "pip", "freeze", cwd=tmp_path).lower()
    assert f"mlcourse @ {host.address}{Places(ROOT).wheel}" in installed
    assert "sphinx" not in installed and "nbgrader" not in installed
