"""Grading again keeps a person's marks, and runs only what has changed."""

import json

import pytest

from mlcourse.datasets import downloads
from mlgrader import grading
from mlgrader.marking.page import pieces
from mlgrader.marking.scripts import Scripts
from mlgrader.publishing.assignment import load_assignment
from mlgrader.store.marks import Mark, read_marks, save_mark
from mlgrader.store.opening import read_folder
from mlgrader.store.records import locked
from tests.grader.mock_class import (
    attempt,
    cell,
    position,
    read_grades,
    run_grade,
    small_assignment,
    source_notebook,
    write_course,
)
from tests.sandboxing import needs_sandbox

pytestmark = needs_sandbox


@pytest.fixture
def blank(tmp_path):
    return small_assignment(tmp_path).blank


@pytest.fixture
def runs(monkeypatch):
    """Lists the students' runs, and leaves out the solution's."""
    calls, score = [], grading.score
    monkeypatch.setattr(grading, "score", lambda *args: calls.append(args) or score(*args))
    monkeypatch.setattr(grading, "check_solution", lambda *args: None)
    return calls


def give_mark(root, student, points):
    folder = read_folder(root / "grades")
    basis = folder.record(student).answers["why"]["basis"]
    save_mark(folder, student, "why", Mark(score=points, basis=basis))


def summary(rows):
    return {name: (row["status"], row["score"]) for name, row in rows.items()}


def test_late_work_in_a_lone_folder_reaches_a_student_graded_before(tmp_path, blank, runs):
    run_grade(tmp_path, {f"{name}/hw1.ipynb": attempt(blank, total="") for name in ("ann", "bo")})
    rows = run_grade(tmp_path, {"ann/notebooks/hw1.ipynb": attempt(blank), "ann/src/f.py": ""})
    assert {name: row["score"] for name, row in rows.items()} == {"ann": "8", "bo": "6"}


def test_marks_outlive_reruns_resubmissions_and_corrections(tmp_path, blank, runs):
    files = {f"{name}.ipynb": attempt(blank, why="Bias.", total="") for name in ("ann", "bo")}
    run_grade(tmp_path, files)
    give_mark(tmp_path, "ann", 1.5)
    give_mark(tmp_path, "bo", 1)
    assert summary(run_grade(tmp_path, files)) == {"ann": ("graded", "7.5"), "bo": ("graded", "7")}
    assert len(runs) == 2

    files = {"ann.ipynb": attempt(blank, why="Bias."), "bo.ipynb": attempt(blank, why="Better.")}
    rows = run_grade(tmp_path, files)
    assert summary(rows) == {"ann": ("graded", "9.5"), "bo": ("awaiting written marks", "8")}

    source = source_notebook()
    source.cells.append(cell("extra", "assert centre([1]) == [0]", points=1))
    source.cells[position(source, "test_total")].metadata.nbgrader.points = 3
    write_course(tmp_path, source)
    rows = run_grade(tmp_path, {"bo.ipynb": "damaged"})  # a download without Ann
    assert summary(rows) == {"ann": ("graded", "11.5"), "bo": ("awaiting written marks", "10")}
    assert "damaged" in rows["bo"]["notes"]
    assert (rows["ann"]["max_score"], len(runs)) == ("12", 6)
    assert read_marks(read_folder(tmp_path / "grades"), "bo")["why"].score == 1


def test_a_figure_counts_as_part_of_the_written_answer_below_it(tmp_path, runs):
    source = source_notebook()
    source.cells.insert(position(source, "ask-why"), cell("figure", "print(X)", solution=True))
    blank = load_assignment("hw1", write_course(tmp_path, source)).blank
    for figure in ("print(1)", "print(2)"):
        rows = run_grade(tmp_path, {"ann.ipynb": attempt(blank, figure=figure)})
        assert summary(rows) == {"ann": ("awaiting written marks", "8")}
        give_mark(tmp_path, "ann", 1)


def test_an_interrupted_run_carries_on(tmp_path, blank, runs, monkeypatch):
    files = {"ann.ipynb": attempt(blank), "bo.ipynb": attempt(blank)}
    score = grading.score

    def interrupt_the_second(*args):
        if runs:
            raise KeyboardInterrupt
        return score(*args)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="carry on"):
        patch.setattr(grading, "score", interrupt_the_second)
        patch.setattr(grading, "_jobs", lambda limits: 1)
        run_grade(tmp_path, files)
    rows = read_grades(tmp_path / "grades")
    assert summary(rows) == {"ann": ("graded", "8"), "bo": ("not graded yet", "")}
    assert run_grade(tmp_path, files)["bo"]["score"] == "8"
    assert len(runs) == 2


def test_a_higher_limit_regrades_those_who_met_the_old_one(tmp_path, blank, runs):
    slow = "from time import process_time as t\nend = t() + 0.5\nwhile t() < end: pass\nelse: "
    files = {"ann.ipynb": attempt(blank), "bo.ipynb": attempt(blank, total=slow + "total = 12")}
    assert summary(run_grade(tmp_path, files, "--timeout=0.3"))["bo"] == ("timed out", "6")
    assert summary(run_grade(tmp_path, files))["bo"] == ("graded", "8")
    assert len(runs) == 3


def test_nothing_is_graded_unless_the_solution_gets_full_marks(tmp_path, blank):
    (tmp_path / "assignments/source/hw1/numbers.txt").write_text("1")
    with pytest.raises(SystemExit, match="full marks: cell test_total failed"):
        run_grade(tmp_path, {"ann.ipynb": attempt(blank)})
    assert not (tmp_path / "grades").exists()


def test_downloaded_data_is_fetched_and_readable_in_the_sandbox(tmp_path, blank, monkeypatch):
    (tmp_path / "nyt_data.csv").write_text("12")
    monkeypatch.setattr("mlgrader.running.staging.fetch", lambda _: tmp_path / "nyt_data.csv")
    source = source_notebook()
    path = f"os.environ['MLCOURSE_DATA'] + '/{downloads.DOWNLOADS['nyt'].file}'"
    code = f"import os\ndef load_nyt(): return open({path}).read()\nassert load_nyt() == '12'"
    source.cells.append(cell("data", code, points=1))
    write_course(tmp_path, source)
    assert run_grade(tmp_path, {"ann.ipynb": attempt(blank)})["ann"]["data"] == "1"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("grades.csv", "mine", "would be overwritten"),
        ("grading.json", json.dumps({"format": 99}), "format 99"),
        (
            "grading.json",
            json.dumps({"format": 1, "assignment": "pca", "source": "", "points": {}}),
            "grades of 'pca'",
        ),
    ],
)
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, blank, name, content, message):
    (tmp_path / "grades").mkdir()
    (tmp_path / "grades" / name).write_text(content)
    with pytest.raises(SystemExit, match=message):
        run_grade(tmp_path, {"ann.ipynb": blank})
    assert [path.read_text() for path in (tmp_path / "grades").iterdir()] == [content]


def test_two_commands_cannot_share_a_folder(tmp_path, blank, runs):
    with locked(tmp_path / "grades"), pytest.raises(SystemExit, match="Stop it first"):
        run_grade(tmp_path, {"ann.ipynb": blank})


def test_a_photograph_that_comes_later_reaches_the_marker(tmp_path, blank, runs):
    files = {"ann/hw1.ipynb": attempt(blank, why="Bias."), "bo/hw1.ipynb": attempt(blank)}
    run_grade(tmp_path, files)
    give_mark(tmp_path, "ann", 2)
    rows = run_grade(tmp_path, {"ann/working.jpg": "picture", "bo/working.pdf": "pages"})
    assert summary(rows) == dict.fromkeys(["ann", "bo"], ("awaiting written marks", "8"))
    assert read_marks(read_folder(tmp_path / "grades"), "ann")["why"].score == 2
    assert ("working.jpg" in rows["ann"]["notes"], len(runs)) == (True, 2)


def test_a_question_that_is_rewritten_changes_no_answer(tmp_path, blank, runs):
    files = {"ann.ipynb": attempt(blank, why="Bias."), "bo.ipynb": attempt(blank)}
    run_grade(tmp_path, files)
    give_mark(tmp_path, "ann", 2)
    source = source_notebook()
    source.cells[position(source, "ask-why")].source = "Explain the denominator."
    write_course(tmp_path, source)
    rows = run_grade(tmp_path, files)
    assert summary(rows) == {"ann": ("graded", "10"), "bo": ("graded", "8")}
    assert "earlier question for why" in rows["ann"]["notes"]
    scripts = Scripts(read_folder(tmp_path / "grades"))
    for script in scripts.keys:
        assert "Why divide by" in pieces(scripts, f"answer/{script}/why")[0]


def test_those_who_lacked_a_library_are_run_again_once_it_is_there(
    tmp_path, blank, runs, monkeypatch
):
    files = {"ann.ipynb": attempt(blank, total="import adding\ntotal = adding.up(X)")}
    for _ in range(2):
        assert "adding could not be imported" in run_grade(tmp_path, files)["ann"]["notes"]
    (tmp_path / "adding.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    run_grade(tmp_path, files)
    assert len(runs) == 2


def test_a_module_that_was_forgotten_or_corrected_may_come_later(tmp_path, blank):
    notebook = attempt(blank, total="from mine import total")
    uploads = [
        ("9001_hw1.ipynb", notebook, "0"),
        ("9003_mine.py", "total = 11", "0"),
        ("9004_mine-1.py", "total = 12", "2"),
        ("9003_mine.py", "total = 11", "2"),
    ]
    for name, content, mark in uploads:
        assert run_grade(tmp_path, {f"ann_1_{name}": content})["ann_1"]["test_total"] == mark


def test_those_with_a_line_that_python_could_not_read_are_run_again_by_another(
    tmp_path, blank, runs, monkeypatch
):
    files = {"ann.ipynb": attempt(blank, total="total = 12 +* 1"), "bo.ipynb": attempt(blank)}
    for _ in range(2):
        assert "cannot read a line" in run_grade(tmp_path, files)["ann"]["notes"]
    monkeypatch.setattr(grading, "PYTHON", "Python 4.0")
    run_grade(tmp_path, files)
    assert len(runs) == 3
