"""format1.zip holds a course, and a folder with marks and comments that version 0.1.0 wrote."""

import zipfile
from pathlib import Path

import pytest

from mlgrader.returning.report import write_report
from mlgrader.store.paper import read_paper
from mlgrader.store.records import read_folder
from tests.browser import visit
from tests.grader.mock_class import needs_sandbox, read_grades, run_grade
from tests.grader.mock_marking import marking, press, read_csv, run

COMMENTS = {
    "leeann_101": ["Say &lt;why&gt;: <math>", "Find the mean once."],
    "wubo_102": ["A slip."],
    "ohcy_103": ["Go further."],
}


@pytest.fixture
def out(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format1.zip")) as course:
        course.extractall(tmp_path)
    return tmp_path / "grades"


def assert_comments_are_kept(out):
    for student, comments in COMMENTS.items():
        feedback = (out / f"feedback/{student}.html").read_text()
        assert all(comment in feedback for comment in comments)


def test_every_mark_and_comment_is_read(out):
    before = read_grades(out)
    write_report(folder := read_folder(out))
    assert read_grades(out) == before
    assert_comments_are_kept(out)
    why = read_paper(folder)["why"]
    assert why.model == "The mean uses up one of the $n$ degrees of freedom."
    assert why.scheme == {"the mean is estimated.": 1, "dividing by $n$ is biased.": 1}
    assert why.prompt == "Why divide by $n - 1$?"


@needs_sandbox
def test_they_outlive_grading_again(out):
    before = read_grades(out)
    notebook = (out / "submitted/team_4/hw1/hw1.ipynb").read_bytes()
    after = run_grade(out.parent, {"team_4_104_9004_hw1.ipynb": notebook})
    assert after == before | {"team_4": before["team_4"] | {"lms_id": "104"}}
    assert_comments_are_kept(out)


def test_the_marking_can_be_finished_and_returned(out, browser):
    with marking(out) as url, visit(browser, url) as (page, faults):
        press(page)
        assert "A second thought." in page.inner_text("#answer")
        press(page, "a")
        assert not faults
    assert_comments_are_kept(out)
    rows = "".join(f"Student,{number},A,\n" for number in (4, 101, 102, 103, 104, 105))
    (out / "sheet.csv").write_text(f"Student,ID,Section,hw1 (1)\n{rows}")
    run("return", out, "--sheet", out / "sheet.csv")
    marks = [row[3] for row in read_csv(out / "return/grades.csv")[1:]]
    assert marks == ["", "9.5", "7.5", "10", "10", ""]
