"""Every exercise, on its own page of the real site, gives the verdicts that CPython gives."""

import json

import pytest
from playwright.sync_api import expect

from mlcourse.classroom import exercises
from mlcourse.classroom.exercises.page import answer
from scripts.contents import ROOT, pages
from tests.browser import DESKTOP, PHONE, visit
from tests.exercises.cases import EXERCISES, is_fitting
from tests.hands_on.hosting import hosted
from tests.hands_on.sample import code_in, run

PAGES = {
    name: found
    for name in pages()
    if (found := [each for each in EXERCISES if each.notebook == ROOT / f"{name}.ipynb"])
}
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@pytest.fixture(scope="module")
def tab(browser, site):
    """One tab for all chapters, so that Python is downloaded once, as it is for a reader."""
    with hosted(site) as host:
        front = f"{host.address}{pages()[0]}.html"
        with visit(browser, front, has_touch=True, reduced_motion="reduce") as (page, faults):
            yield page, faults, host.address


def test_every_check_belongs_to_one_exercise():
    assert sorted(found.name for found in EXERCISES) == sorted(exercises.EXERCISES)


@pytest.mark.parametrize("name", PAGES)
def test_right_and_wrong_answers_on_a_desktop_and_a_phone(tab, name):
    page, faults, address = tab
    faults.clear()
    page.goto(f"{address}{name}.html")
    roots = page.locator(".mlcourse-exercise").all()
    for root, exercise in zip(roots, PAGES[name], strict=True):
        assert code_in(root) == exercise.starter.rstrip()
        answers = exercise.answers()
        for i, (code, says) in enumerate(answers[:3] + answers[-2:]):
            if i in (0, 3):  # a phone has the starter, the solution and the first trial
                page.set_viewport_size(DESKTOP if i else PHONE)
            verdict, here = run(root, code), json.loads(answer(exercise.request(code)))
            assert is_fitting(verdict, says), f"{code}\n\n{verdict}"
            assert verdict[0] == here["verdict"][0]
            expect(root.locator(".mlcourse-stepper")).to_have_count(int(bool(here["picture"])))
            assert page.evaluate(OVERFLOW) <= 0
    assert faults == []
