"""The released page, and the students' copy of the repository."""

import contextlib

import nbformat
import pytest

from mlgrader import cli
from mlgrader.assignment import load_assignment
from mlgrader.export import export
from tests.grader.mock_class import SECRETS, attempt, position, source_notebook, write_course


def command(root, *words):
    with contextlib.chdir(root):
        cli.main(words)


def test_the_page_is_executed_without_secrets_and_the_same_each_time(tmp_path):
    source = source_notebook()
    test = source.cells[position(source, "test_total")]
    test.outputs = [nbformat.v4.new_output("stream", text="secret_solution")]
    test.metadata.mystnb = {"image": {"alt": "A plot"}}
    source.cells[-1].attachments = {"a.png": {"image/png": "secret model"}}
    page = write_course(tmp_path, source) / "book/assignments/hw1.ipynb"
    command(tmp_path, "release", "hw1")
    first = page.read_text()
    command(tmp_path, "release", "hw1")
    assert page.read_text() == first
    assert not [secret for secret in SECRETS if secret in first]
    released = nbformat.reads(first, 4).cells[position(source, "test_total")]
    assert (released.outputs[0].text, released.metadata) == ("total None\n", test.metadata)
    assert (page.parent / "numbers.txt").exists()


def test_the_source_is_run_too_and_a_broken_solution_is_not_released(tmp_path):
    source = source_notebook()
    stored = write_course(tmp_path, source) / "assignments/source/hw1/hw1.ipynb"
    command(tmp_path, "release", "hw1")
    cells = nbformat.read(stored, 4).cells
    assert [cell.source for cell in cells] == [cell.source for cell in source.cells]
    assert cells[position(source, "test_total")].outputs[0].text == "total 12.0\n"

    (stored.parent / "numbers.txt").write_text("1\n")
    before = stored.read_bytes()
    with pytest.raises(SystemExit, match="the solution fails"):
        command(tmp_path, "release", "hw1")
    assert stored.read_bytes() == before
    assert (tmp_path / "book/assignments/numbers.txt").read_text() == "1\n2\n9\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("test_total", "### BEGIN HIDDEN TESTS", "### Begin hidden tests", "must pair"),
        ("centre", "### END SOLUTION", "", "must pair"),
        ("setup", "X =", "### BEGIN SOLUTION\n### END SOLUTION\nX =", "non-solution cell"),
    ],
)
def test_a_slip_that_would_publish_a_secret_is_refused(tmp_path, name, old, new, message):
    source = source_notebook()
    cell = source.cells[position(source, name)]
    cell.source = cell.source.replace(old, new)
    with pytest.raises(SystemExit, match=message):
        command(write_course(tmp_path, source), "release", "hw1")
    assert not (tmp_path / "book").exists()


def test_an_unknown_name_lists_the_assignments(tmp_path):
    with pytest.raises(SystemExit, match="The assignments are: hw1"):
        command(write_course(tmp_path), "release", "hw2")


def test_without_the_extra_the_command_says_what_to_install(monkeypatch):
    monkeypatch.setattr(cli, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match=r"pip install.*\[grading\]"):
        cli.main(["release", "pca"])


@pytest.fixture
def course(tmp_path):
    root = write_course(tmp_path / "course")
    public = ["mlcourse/a.py", "requirements.txt"]
    private = [".git/HEAD", "grades/grades.csv", "book/.ipynb_checkpoints/a", "book/nyt_data.csv"]
    for name in [*public, *private, "book/assignments/hw1.ipynb"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    nbformat.write(load_assignment("hw1", root).blank, root / "book/assignments/hw1.ipynb")
    return root


def test_the_students_copy_holds_only_the_book_and_the_package(course, tmp_path):
    export(course, target := tmp_path / "public")
    files = {str(path.relative_to(target)) for path in target.rglob("*") if path.is_file()}
    assert files == {"README.md", "requirements.txt", "mlcourse/a.py", "book/assignments/hw1.ipynb"}
    with pytest.raises(SystemExit, match="not empty"):
        command(course, "export", str(target))


@pytest.mark.parametrize("name", ["assignments/hw1", "assignments/hw1-Copy1", "hw1"])
def test_a_page_that_was_filled_in_is_not_exported(course, tmp_path, name):
    nbformat.write(attempt(load_assignment("hw1", course).blank), course / f"book/{name}.ipynb")
    with pytest.raises(SystemExit, match="may hold solutions"):
        command(course, "export", str(tmp_path / "public"))
    assert not (tmp_path / "public").exists()
