"""The released page."""

import contextlib
import shutil
import sys
from pathlib import Path

import nbformat
import pytest

from mlgrader import cli
from mlgrader.intake.answers import find_work
from mlgrader.publishing.assignment import load_assignment
from tests.grader.mock_class import SECRETS, cell, position, source_notebook, write_course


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
    assert "Ellipsis" not in first
    released = nbformat.reads(first, 4).cells[position(source, "test_total")]
    assert (released.outputs[0].text, released.metadata) == ("total None\n", test.metadata)
    assert (page.parent / "numbers.txt").exists()
    assert nbformat.reads(first, 4).metadata.mlcourse == {"files": ["numbers.txt"]}


def test_a_question_that_was_once_released_is_never_taken_for_an_answer(tmp_path):
    command(write_course(tmp_path), "release", "hw1")
    downloaded = (tmp_path / "book/assignments/hw1.ipynb").read_bytes()
    source = nbformat.read(tmp_path / "assignments/source/hw1/hw1.ipynb", 4)
    source.cells[position(source, "ask-why")].source = "Why?"
    assert not find_work(downloaded, load_assignment("hw1", write_course(tmp_path, source))).touched


OWN_CHECK = """
from mlcourse.classroom import call, check, expect, passed, self_check

@self_check("hw1.centre")
def _(answer):
    expect(call(answer, [1, 3]), [-1, 1], "the values", {"You added the mean.": [3, 5]})
"""


def with_own_check(root, use):
    source = source_notebook()
    source.cells.insert(1, cell("checks", "from hw1_checks import check, passed"))
    source.cells.append(cell("extra", use, points=1))
    (write_course(root, source) / "assignments/source/hw1/hw1_checks.py").write_text(OWN_CHECK)
    return root


def test_an_assignment_may_bring_its_own_checks(tmp_path):
    command(with_own_check(tmp_path, 'check("hw1.centre", centre)'), "release", "hw1")
    page = nbformat.read(tmp_path / "book/assignments/hw1.ipynb", 4)
    assert page.cells[-1].outputs[0].text.startswith("○ hw1.centre: not attempted")
    assert "hw1_checks.py" in page.metadata.mlcourse.files


@pytest.mark.parametrize(
    ("use", "message"),
    [
        ('check("hw1.center", centre)', "no check called 'hw1.center'"),
        ('passed("hw1.center")', "waiting for a check to pass: hw1.center"),
        ('check("hw1.centre", lambda values: [3, 5])', "You added the mean"),
    ],
)
def test_a_check_that_does_not_exist_or_pass_is_not_released(tmp_path, use, message):
    with pytest.raises(SystemExit, match=message):
        command(with_own_check(tmp_path, use), "release", "hw1")
    assert not (tmp_path / "book").exists()


def test_a_copy_of_the_source_is_not_published_as_data(tmp_path):
    folder = write_course(tmp_path) / "assignments/source/hw1"
    for name in ("hw1.ipynb.bak", "hw1.ipynb~", "numbers.txt~"):
        shutil.copy(folder / "hw1.ipynb", folder / name)
    assert load_assignment("hw1", tmp_path).files == [Path("numbers.txt")]
    (folder / "hw1.py").write_text("\n".join(cell.source for cell in source_notebook().cells))
    with pytest.raises(SystemExit, match=r"hw1\.py holds solutions"):
        command(tmp_path, "release", "hw1")


def test_two_assignments_cannot_publish_different_data_under_one_name(tmp_path):
    (other := write_course(tmp_path) / "assignments/source/hw2").mkdir()
    nbformat.write(source_notebook(), other / "hw2.ipynb")
    (other / "numbers.txt").write_text("7")
    with pytest.raises(SystemExit, match="Rename one"):
        command(tmp_path, "release", "hw1")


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
        ("setup", "X =", "### BEGIN SOLUTION\n### END SOLUTION\nX =", "an answer cell"),
        ("setup", "X =", "### BEGIN HIDDEN TESTS\n### END HIDDEN TESTS\nX =", "a test cell"),
        ("why", "=== END SOLUTION ===\n", "=== END SOLUTION === ", "a line of its own"),
        ("why", "secret model", "END MARK SCHEME", "must pair each BEGIN MARK SCHEME"),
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
    monkeypatch.setitem(sys.modules, "nbclient.exceptions", None)
    monkeypatch.delitem(sys.modules, "mlgrader.publishing.release", raising=False)
    with pytest.raises(SystemExit, match=r"pip install.*\[grading\]"):
        cli.main(["release", "pca"])
