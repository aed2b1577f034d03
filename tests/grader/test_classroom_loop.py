"""A class goes from an LMS's zip, through two markers and two rounds of late work, and back."""

import re
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import visit
from tests.grader.mock_marking import give, graded_class, marking, press, read_csv, run
from tests.sandboxing import needs_sandbox

CANVAS = """Student,ID,SIS Login ID,Section,Quiz (7),hw1 (8),Current Score
    Points Possible,,,,5.00,28.00,(read only)
"Lee, Ann",102,al2,A,4.00,,80.00
"Lee, Ann",101,al1,A,3.00,,60.00
"Oh, Cy",103,co,A,,,
"""
MOODLE = """\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade","Last modified (grade)"
"Participant 102","Ann Lee",Submitted,,28.00,-
"Participant 101","Ann Lee",Submitted,,28.00,-
"Participant 103","Cy Oh","No submission",,28.00,-
"""


class Course:
    """The instructor marks `why`, and Ana marks `working` in one browser, all term."""

    def __init__(self, root, sheet, browser):
        self.root, self.out, self.browser, self.uploads = root, root / "grades", browser, 9000
        self.is_canvas = sheet is CANVAS
        (root / "sheet.csv").write_text(sheet)

    def student(self, number):
        name = {True: ("leeann", "ohcy"), False: ("Ann Lee", "Cy Oh")}[self.is_canvas][
            number == 103
        ]
        return f"{name}_{number}"

    def file(self, number, name="hw1.ipynb"):
        self.uploads += 1
        middle = f"{self.uploads}_" if self.is_canvas else "assignsubmission_file/"
        return f"{self.student(number)}_{middle}{name}"

    def share(self, page):
        run("share", self.out, "ana", "--questions", "working")
        share = (self.out / "shares/hw1-ana.html").replace(self.root / "attachment.html")
        assert not re.search("leeann|Ann Lee|secret_test", share.read_text())
        page.goto("about:blank")
        page.goto(share.as_uri())
        press(page)

    def merge(self, page):
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save marks to send back").click()
        saved.value.save_as(self.root / "ana.json")
        return run("merge", self.out, self.root / "ana.json")

    def mark(self, *keys):
        """Press keys on the instructor's page, and return its last news."""
        with marking(self.out) as url, visit(self.browser, url) as (page, faults):
            press(page, *keys)
            assert not faults
            return page.inner_text("#news")

    def hand_back(self):
        """The marks and the feedback that the LMS would get, by ID."""
        run("return", self.out, "--sheet", self.root / "sheet.csv", "--scale")
        header, *rows = read_csv(self.out / "return/grades.csv")
        if self.is_canvas:
            assert header == ["Student", "ID", "SIS Login ID", "Section", "hw1 (8)"]
        pairs = ((row[1], row[4]) if self.is_canvas else (row[0][-3:], row[3]) for row in rows)
        with zipfile.ZipFile(self.out / "return/feedback.zip") as upload:
            texts = {name.split("_")[1]: upload.read(name).decode() for name in upload.namelist()}
        for text in texts.values():
            assert "secret" not in text
            if self.is_canvas:
                nbformat.validate(nbformat.reads(text, 4))
        return {number: mark for number, mark in pairs if number and mark}, texts


@needs_sandbox
@pytest.mark.parametrize("sheet", [CANVAS, MOODLE], ids=["canvas", "moodle"])
def test_a_class_goes_round_the_loop_three_times(tmp_path, browser, sheet, monkeypatch):
    monkeypatch.setattr("mlgrader.grading.check_solution", lambda *args: None)
    course = Course(tmp_path, sheet, browser)
    answers = {course.file(101): {"working": "See my page."}, course.file(102): {}}
    graded_class(tmp_path, answers, {course.file(101, "page.txt"): "Twelve over four."})
    with visit(browser, "about:blank") as (ana, faults):
        course.share(ana)
        for count in (1, 2):
            press(ana, *("a1" if "my page" in ana.inner_text("#answer") else "1"), "c")
            ana.keyboard.type("A slip in $x^2$.")
            press(ana, "Enter", "Enter")
            ana.reload()
            expect(ana.locator("#count")).to_have_text(f"{count} of 2 marked")
            press(ana)
        news = course.mark(*"m1.5", "Enter", *"1,5", "Enter")
        assert news == "Your share is marked. 2 more are with assistants."
        assert "2 taken" in course.merge(ana)
        marks, feedback = course.hand_back()
        assert marks == {"101": "25", "102": "21"}
        assert "12.5 out of 14, which is recorded as 25 out of 28" in feedback["101"]

        # A corrected page comes, and a late student, on whose work the instructor comments.
        corrected = {course.file(101, "page.txt"): "Twelve over three."}
        graded_class(tmp_path, {course.file(103): {"working": "Four."}}, corrected)
        assert course.hand_back()[0] == {"102": "21"}
        course.share(ana)
        give(course.out, course.student(103), "Sent by email.", working=None)
        for _ in range(2):
            if "my page" in ana.inner_text("#answer"):
                expect(ana.locator("#files pre").first).to_have_text("Twelve over three.")
            press(ana, "1", "2", "3", "Enter")
        assert course.merge(ana).count("conflict") == 1
        course.share(ana)
        expect(ana.locator("#comment")).to_have_value("Sent by email.")
        assert course.merge(ana).count("conflict") == 1
        press(ana, "3")
        assert "1 taken" in course.merge(ana)
        give(course.out, course.student(103), why=1)
        assert course.mark("k", "Enter").startswith("Everything is marked")
        assert not faults

    # An answer that Ana had marked changes, and comes to the instructor.
    graded_class(tmp_path, {course.file(102): {"working": "Twelve over three is four."}})
    assert course.mark("a", "Enter").startswith("Everything is marked")
    marks, feedback = course.hand_back()
    assert marks == {"101": "27", "102": "27", "103": "22"}
    assert "Sent by email." in feedback["103"] and "A slip" not in "".join(feedback.values())
