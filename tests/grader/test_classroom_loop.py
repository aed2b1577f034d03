"""A class goes from an LMS's zip, through two markers, back to its two upload files."""

import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import visit
from tests.grader.mock_class import needs_sandbox
from tests.grader.mock_marking import graded_class, marking, press, read_csv, run

CANVAS_FILES = ["leeann_101_9001_hw1.ipynb", "leeann_LATE_102_9002_hw1-1.ipynb"]
CANVAS_SHEET = """Student,ID,SIS Login ID,Section,Quiz (7),hw1 (8),Current Score
    Points Possible,,,,5.00,14.00,(read only)
"Lee, Ann",102,al2,A,4.00,,80.00
"Lee, Ann",101,al1,A,3.00,,60.00
"Oh, Cy",103,co,A,,,
"""
MOODLE_FILES = [f"Ann Lee_{number}_assignsubmission_file/hw1.ipynb" for number in (101, 102)]
MOODLE_SHEET = """\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade","Last modified (grade)"
"Participant 102","Ann Lee",Submitted,,14.00,-
"Participant 101","Ann Lee",Submitted,,14.00,-
"Participant 103","Cy Oh","No submission",,14.00,-
"""


def assist(browser, share, returned):
    """Mark one answer, close the browser's window, come back to finish, and save the file."""
    with visit(browser, share.as_uri()) as (page, faults):
        press(page, *("a" if "Twelve" in page.inner_text("#answer") else "1"))
        context = page.context
        page.close()
        page = context.new_page()
        page.goto(share.as_uri())
        expect(page.locator("#count")).to_have_text("1 of 2 marked")
        press(page)
        press(page, *("a" if "Twelve" in page.inner_text("#answer") else "1"), "c")
        page.keyboard.type("See $x^2$.")
        press(page, "Enter", "ArrowLeft", "q", "Enter")
        expect(page.locator("#news")).to_contain_text("All marked")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save marks to send back").click()
        saved.value.save_as(returned)
        assert not faults


@needs_sandbox
@pytest.mark.parametrize(
    ("files", "sheet", "column"),
    [(CANVAS_FILES, CANVAS_SHEET, 5), (MOODLE_FILES, MOODLE_SHEET, 3)],
    ids=["canvas", "moodle"],
)
def test_a_class_goes_round_the_loop(tmp_path, browser, files, sheet, column):
    out = graded_class(tmp_path, {files[0]: {"working": "Twelve over three."}, files[1]: {}})
    run("share", out, "ana", "--questions", "working")
    share = (out / "shares/hw1-ana.html").rename(tmp_path / "attachment.html")
    assert not any(word in share.read_text() for word in ("leeann", "Ann Lee", "secret_test"))
    assist(browser, share, tmp_path / "ana.json")

    with marking(out) as url, visit(browser, url) as (page, faults):
        press(page, "m", "1", ".", "5", "Enter")
        press(page, "m", "1", ",", "5", "Enter")
        expect(page.locator("#news")).to_have_text(
            "Your share is marked. 2 more are with assistants."
        )
        assert not faults
    assert "2 taken" in run("merge", out, tmp_path / "ana.json")

    (tmp_path / "sheet.csv").write_text(sheet)
    printed = run("return", out, "--sheet", tmp_path / "sheet.csv")
    assert "2 of 3 rows" in printed and "(103)" in printed
    expected = read_csv(tmp_path / "sheet.csv")
    expected[-3][column], expected[-2][column] = "10.5", "13.5"
    if files is CANVAS_FILES:
        expected = [[*row[:4], row[column]] for row in expected[:-1]]
    assert read_csv(out / "return/grades.csv") == expected

    with zipfile.ZipFile(out / "return/feedback.zip") as upload:
        feedback = {name: upload.read(name).decode() for name in upload.namelist()}
    if files is CANVAS_FILES:
        assert list(feedback) == files
        nbformat.validate(nbformat.reads(feedback[files[0]], 4))
    else:
        assert list(feedback) == [name.replace(".ipynb", "-feedback.html") for name in files]
    for text, total in zip(feedback.values(), ("13.5", "10.5"), strict=True):
        assert f"{total} out of 14" in text and "See " in text and "secret" not in text
