"""A mark, its ticks and its comment belong to the work that was marked."""

import shutil

import pytest

from mlgrader.marking.previews import previews
from mlgrader.marking.summary import summary_page
from mlgrader.returning.feedback import feedback_notebook, feedback_page, sections
from mlgrader.returning.report import write_report
from mlgrader.store.marks import Mark, save_mark
from mlgrader.store.opening import read_folder
from mlgrader.store.paper import read_paper
from tests.grader.mock_class import read_grades, run_grade
from tests.grader.mock_marking import give, graded_class
from tests.sandboxing import needs_sandbox

pytestmark = needs_sandbox

ANN, BO = "lee_101_9001_hw1.ipynb", "wu_102_9002_hw1.ipynb"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    untouched = "def centre(values):\n    ...  # YOUR CODE HERE"
    answers = {ANN: {"working": ""}, BO: {"working": "", "centre": untouched, "total": "total = 1"}}
    files = {"lee_101_9003_page.txt": "first try"}
    return graded_class(tmp_path_factory.mktemp("course"), answers, files)


@pytest.fixture
def out(graded, tmp_path, monkeypatch):
    monkeypatch.setattr("mlgrader.grading.check_solution", lambda *args: None)
    return shutil.copytree(graded.parent, tmp_path / "course") / "grades"


def results(out, student, marks):
    folder = read_folder(out)
    found = sections(folder.record(student), marks, read_paper(folder), scheme=True)
    return {section.question.name: section for section in found}


def test_only_a_file_that_may_hold_a_new_answer_sends_the_marks_back(out):
    give(out, "lee_101", why=2, working=3, test_total=1)
    harmless = {
        "lee_101_9003_page.txt": "first try",
        "lee_101_9004_page-1.txt": "first try",
        "lee_101_9005_numbers.txt": "1\n2\n9\n",
    }
    assert run_grade(out.parent, harmless)["lee_101"]["status"] == "graded"
    row = run_grade(out.parent, {"lee_101_9006_page-2.txt": "corrected"})["lee_101"]
    assert (row["why"], row["working"], row["test_total"]) == ("", "", "1")
    give(out, "lee_101", why=2, working=4)
    run_grade(out.parent, {"lee_101_9000_draft.txt": "an old download, graded last"})
    first, line, *earlier = previews(folder := read_folder(out), folder.record("lee_101"))
    assert "corrected" in first and "sent earlier" in line and "an old download" in earlier[-2]


def test_feedback_drops_a_comment_on_work_that_has_changed(out):
    give(out, "wu_102", "Wrong sum. No marks.", test_total=None)
    give(out, "wu_102", "Still true.", why=1)
    write_report(read_folder(out))
    assert "Wrong sum" in (out / "feedback/wu_102.html").read_text()
    graded_class(out.parent, {"wu_102_9009_hw1.ipynb": {"working": ""}})
    feedback = (out / "feedback/wu_102.html").read_text()
    assert "Wrong sum" not in feedback and "Still true." in feedback
    assert read_grades(out)["wu_102"]["score"] == "9"


def test_the_summary_counts_no_comment_on_work_that_has_changed(out):
    for basis in (read_folder(out).record("wu_102").answers["test_total"]["basis"], "earlier"):
        save_mark(read_folder(out), "wu_102", "test_total", Mark(comment="Wrong sum.", basis=basis))
        assert ("Wrong sum." in summary_page(read_folder(out))) == (basis != "earlier")


@pytest.mark.parametrize(("score", "is_explained"), [(2, True), (1, False), (3, False)])
def test_ticks_are_shown_only_if_they_add_up_to_the_mark(graded, score, is_explained):
    basis = read_folder(graded).record("lee_101").answers["working"]["basis"]
    marks = {"working": Mark(score, ticks={"the sum": 1, "the mean": 1}, basis=basis)}
    assert bool(results(graded, "lee_101", marks)["working"].remarks) == is_explained


def test_feedback_tells_apart_a_photograph_a_blank_and_a_wrong_answer(graded):
    ann, bo = (results(graded, student, {}) for student in ("lee_101", "wu_102"))
    for write in (feedback_page, feedback_notebook):
        assert "See the files" in write("", [ann["working"]])
        assert "(no answer)" not in write("", [ann["working"]])
        assert "(no answer)" in write("", [bo["working"]])
    assert bo["test_centre"].remarks == ["No answer to this task was found in your notebook."]
    assert bo["test_total"].remarks[0].startswith("A test failed")
