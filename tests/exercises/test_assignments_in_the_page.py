"""An assignment's tasks are checked on the site, and the download is graded like any other."""

import json
import re
import shutil
from importlib import import_module
from unittest.mock import Mock

import nbformat
import pytest
from course_site.python.editors import editor
from in_page.exercises import answer
from playwright.sync_api import expect

from mlcourse.classroom.verdicts import CHECKS
from mlgrader.cli import main
from scripts.contents import ROOT
from tests.browser import PHONE, visit
from tests.grader.mock_class import read_grades, write_zip
from tests.hands_on.hosting import hosted
from tests.hands_on.sample import code_in, run
from tests.sandboxing import needs_sandbox

NEEDED = [["nyt.components_needed", "needed"]]
CUMULATIVE = "def cumulative(v): return np.cumsum(v) / np.sum(v)"
USES_IT = "def needed(v, fraction): return 1 + np.sum(cumulative(v) < fraction)"


def source_cells(name):
    notebook = nbformat.read(ROOT / f"assignments/source/{name}/{name}.ipynb", 4)
    return {c.metadata.nbgrader.grade_id: c for c in notebook.cells if "nbgrader" in c.metadata}


def solve(page, name):
    """Type the model answer into each editor, see it pass, and return the checks that were run."""
    cells, checks = source_cells(name), []
    for root in page.locator(".mlcourse-exercise").all():
        task = json.loads(root.get_attribute("data-task"))
        verdict = run(root, cells[task["name"]].source)
        assert verdict.startswith("✓"), verdict
        checks += [check for check, _ in task["checks"]]
    return checks


def reply(code, checks=NEEDED, earlier=()):
    return json.loads(answer(json.dumps({"code": code, "checks": checks, "earlier": earlier})))


def test_earlier_answers_are_in_scope_but_silent():
    told = reply(USES_IT, earlier=[["Task 1", f"{CUMULATIVE}\nprint('noise')"]])
    assert (told["verdict"], told["printed"]) == ("✓ nyt.components_needed: passed.", "")
    assert "'cumulative' is not defined" in reply(USES_IT)["verdict"]


def test_an_earlier_answer_that_cannot_run_is_named_and_blocks_nothing():
    verdict = reply(USES_IT, earlier=[["Task 1", "def ("], ["Task 2", CUMULATIVE]])["verdict"]
    assert verdict.startswith("✓") and "Task 1 does not run" in verdict and "Task 2" not in verdict


def test_a_task_passes_only_if_all_its_checks_do():
    checks = [["pca.eigenvalues", "values"], ["pca.eigenvectors", "vectors"]]
    assert reply("values, vectors = [9, 6, 3], None", checks)["verdict"].splitlines() == [
        "✗ 1 of 2 passed.",
        "✓ pca.eigenvalues: passed.",
        "✗ pca.eigenvectors: not attempted.",
    ]


def test_a_digest_changes_with_the_task_and_with_nothing_else(tmp_path, monkeypatch):
    def digest(source, starter="..."):
        file = tmp_path / f"checks_{len(list(tmp_path.iterdir()))}.py"
        file.write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        markup = editor(Mock(), {}, starter, [import_module(file.stem).check]).astext()
        return re.search('data-task="(.*?)"', markup)[1]

    source = "N = 3\nOTHER = 4\nX = [N]\ndef table(): return X\ndef check(f): f(table())"
    assert digest(source) == digest(f"{source}  # a comment") == digest(source.replace("4", "5"))
    others = [digest(source.replace("3", "2")), digest(f"{source}, f()"), digest(source, "pass")]
    assert digest(source) not in others


@pytest.mark.parametrize("name", ["logistic", "clustering", "nyt"])
def test_every_check_that_needs_only_numpy_passes_in_the_page(browser, site, name):
    with hosted(site) as host:
        url = f"{host.address}book/assignments/{name}.html"
        with visit(browser, url, viewport=PHONE) as (page, faults):
            expected = {check for check in CHECKS if check.startswith(name)} - {"nyt.select"}
            assert set(solve(page, name)) == expected
            notice, article = page.locator(".assignment-notice"), page.locator(".bd-article")
            assert ("Task 1.1, " in notice.inner_text()) == (name == "nyt")
            expect(article).not_to_contain_text("waiting for a check")
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
            assert faults == []


def test_a_verdict_is_outdated_by_an_earlier_answer_but_not_by_a_later_one(browser, site):
    address = "book/assignments/logistic.html"
    with hosted(site) as host, visit(browser, host.address + address) as (page, faults):
        solve(page, "logistic")
        tasks, outdated = page.locator(".mlcourse-exercise"), page.locator(".exercise-edited")
        expect(outdated).to_have_count(0)
        right = code_in(second := tasks.nth(1))
        run(second, "pass")
        expect(outdated).to_have_count(tasks.count() - 2)
        page.reload()
        expect(outdated).to_have_count(tasks.count() - 2)
        expect(tasks.last).to_contain_class("exercise-edited")
        assert run(second, right).startswith("✓")
        expect(outdated).to_have_count(0)
        assert faults == []


@needs_sandbox
def test_an_assignment_done_in_the_page_is_graded_like_any_other(
    browser, site, tmp_path, monkeypatch
):
    def download(student):
        with page.expect_download() as saved:
            page.get_by_role("button", name="Download my notebook").click()
        return {f"{student}.ipynb": saved.value.path().read_bytes()}

    address = "book/assignments/pca.html"
    with hosted(site) as host, visit(browser, host.address + address) as (page, faults):
        assert set(solve(page, "pca")) == {check for check in CHECKS if check.startswith("pca")}
        page.reload()
        files = download("right")
        deflate = page.locator(".mlcourse-exercise", has_text="def deflate")
        slow = "def deflate(f, value, u): return lambda v: f(v) - value * np.outer(u, u) @ v"
        assert "p × p matrix" in run(deflate, slow)
        assert run(deflate, "def deflate(f, value, u): return f").startswith("✗")
        files |= download("slip")
        assert faults == []

    shutil.copytree(ROOT / "assignments/source/pca", tmp_path / "assignments/source/pca")
    monkeypatch.chdir(tmp_path)
    main(["grade", "pca", str(write_zip(tmp_path / "class.zip", files)), "--out", "grades"])
    grades = read_grades(tmp_path / "grades")
    tests = {n: c.metadata.nbgrader for n, c in source_cells("pca").items()}
    full = {n: test.points for n, test in tests.items() if test.grade and not test.solution}
    for student, marks in [("right", full), ("slip", full | {"deflate": 0})]:
        assert {test: float(grades[student][test]) for test in full} == marks
