"""Folders of earlier formats open with every mark and comment.

Each zip holds a course and its folder, as the released code and its marking pages wrote them.
Version 0.1.0 wrote format1.zip. Version 0.2.0 wrote format2.zip, where Ana's marks have been merged
and Ben's have not. In format1-then-2.zip, 0.2.0 has graded into a folder of 0.1.0's.
"""

import shutil
import zipfile
from pathlib import Path

import pytest

from mlgrader.returning.report import write_report
from mlgrader.store.opening import read_folder
from mlgrader.store.paper import read_paper
from mlgrader.store.records import locked
from tests.browser import visit
from tests.grader.mock_class import read_grades, run_grade
from tests.grader.mock_marking import marking, press, read_csv, run
from tests.sandboxing import needs_sandbox

COMMENTS = {
    "format1": {
        "leeann_101": ["Say &lt;why&gt;: <math>", "Find the mean once."],
        "wubo_102": ["A slip."],
    },
    "format1-then-2": {
        "leeann_101": ["Say why."],
        "wubo_102": ["One out."],
        "ohcy_103": ["Come back to this."],
        "royeve_105": ["Too short."],
    },
    "format2": {
        "leeann_101": ["Good."],
        "wubo_102": ["Good.", "One out."],
        "ohcy_103": ["Good.", "Neat."],
    },
}


def unpack(name, root):
    with zipfile.ZipFile(Path(__file__).with_name(f"{name}.zip")) as course:
        course.extractall(root)
    return root / "grades"


def assert_comments(out, comments):
    for student, expected in comments.items():
        feedback = (out / f"feedback/{student}.html").read_text()
        assert [comment for comment in expected if comment not in feedback] == []


@pytest.mark.parametrize("name", COMMENTS)
def test_a_folder_is_converted_once_and_then_needs_no_old_file(tmp_path, name, capsys):
    before = read_grades(out := unpack(name, tmp_path))
    header = (out / "grading.json").read_bytes()
    read_folder(out)
    (out / "gradebook.db").unlink(missing_ok=True)
    shutil.rmtree(out / "autograded", ignore_errors=True)
    write_report(folder := read_folder(out))
    assert read_grades(out) == before
    assert_comments(out, COMMENTS[name])
    assert read_paper(folder)["why"].prompt == "Why divide by $n - 1$?"
    assert capsys.readouterr().err.count("Converted") == 1
    with zipfile.ZipFile(*out.glob("format-?.zip")) as backup:
        assert (
            backup.read("grading.json") == header and "records/wubo_102.json" in backup.namelist()
        )


@pytest.mark.parametrize("name", COMMENTS)
def test_a_conversion_that_is_cut_short_at_any_file_is_finished_later(tmp_path, name, monkeypatch):
    before, move, allowed = read_grades(out := unpack(name, tmp_path)), Path.replace, []

    def full_disk(draft, path):
        if not allowed:
            raise OSError("No space left on device")
        allowed.pop()
        return move(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full_disk)
        for files in range(40):
            allowed[:] = range(files)
            try:
                read_folder(out)
            except OSError:
                continue
            break
    assert 5 < files < 39
    write_report(read_folder(out))
    assert read_grades(out) == before
    assert_comments(out, COMMENTS[name])


def test_a_folder_is_not_converted_without_its_marks_or_while_in_use(tmp_path):
    out = unpack("format1", tmp_path)
    with locked(out), pytest.raises(SystemExit, match="Stop it first"):
        run("summary", out)
    (out / "gradebook.db").unlink()
    with pytest.raises(SystemExit, match=r"gradebook\.db is missing"):
        run("summary", out)
    assert '"format": 1' in (out / "grading.json").read_text() and not (out / "marks").exists()


@needs_sandbox
@pytest.mark.parametrize("name", COMMENTS)
def test_marks_and_comments_outlive_grading_again(tmp_path, name):
    before = read_grades(out := unpack(name, tmp_path))
    notebook = (out / "submitted/leeann_101/hw1/hw1.ipynb").read_bytes()
    assert run_grade(tmp_path, {"leeann_101_9001_hw1.ipynb": notebook}) == before
    assert_comments(out, COMMENTS[name])


def test_an_assistants_share_and_file_of_format_2_still_count(tmp_path):
    out = unpack("format2", tmp_path)
    assert "Nothing is left for cy" in run("share", out, "cy")
    assert "0 taken, 3 already here, 0 left out" in run("merge", out, tmp_path / "ana.json")
    assert "3 taken" in run("merge", out, tmp_path / "ben.json")
    assert [row["working"] for row in read_grades(out).values()] == ["3", "", "1"]
    assert_comments(out, {"leeann_101": ["The sum is missing."], "ohcy_103": ["Is this enough?"]})


def test_marking_that_began_in_format_1_can_be_finished_and_returned(tmp_path, browser):
    why = read_paper(read_folder(out := unpack("format1", tmp_path)))["why"]
    assert why.model == "The mean uses up one of the $n$ degrees of freedom."
    assert why.scheme == {"the mean is estimated.": 1, "dividing by $n$ is biased.": 1}
    with marking(out) as url, visit(browser, url) as (page, faults):
        press(page)
        assert "A second thought." in page.inner_text("#answer")
        press(page, "k")
        assert not faults
    assert_comments(out, {"ohcy_103": ["Go further."]})
    rows = "".join(f"Student,{number},A,\n" for number in (4, 101, 102, 103, 104, 105))
    (out / "sheet.csv").write_text(f"Student,ID,Section,hw1 (1)\n{rows}")
    run("return", out, "--sheet", out / "sheet.csv", "--out-of", 10)
    marks = {row[1]: row[3] for row in read_csv(out / "return/grades.csv")[1:]}
    assert marks == {"101": "9.5", "102": "7.5", "103": "9", "104": "10"}
