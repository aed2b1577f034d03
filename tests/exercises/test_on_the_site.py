"""Every exercise, as the real site has it, gives the verdicts that CPython gives."""

import json

import pytest
from bs4 import BeautifulSoup
from in_page.exercises import answer
from playwright.sync_api import expect

from mlcourse.classroom import exercises
from scripts.contents import ROOT, pages
from tests.browser import DESKTOP, PHONE, visit
from tests.exercises.cases import EXERCISES, is_fitting
from tests.hands_on.hosting import hosted
from tests.hands_on.sample import code_in, run

PUBLISHED = [
    (n, found) for n in pages() for found in EXERCISES if found.notebook == ROOT / f"{n}.ipynb"
]
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@pytest.fixture(scope="module")
def gathered(browser, site):
    """A chapter's page that holds every chapter's exercises, so that Python starts only once."""
    names = list(dict.fromkeys(name for name, _ in PUBLISHED))
    chapters = [
        BeautifulSoup((site / f"{n}.html").read_text("utf-8"), "html.parser") for n in names
    ]
    roots = [
        root.extract() for chapter in chapters for root in chapter.select(".mlcourse-exercise")
    ]
    assert len(roots) == len(PUBLISHED)
    article = chapters[0].select_one(".bd-article > section")
    article.clear()
    article.extend(roots)

    def send(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "text/html")
        handler.end_headers()
        handler.wfile.write(chapters[0].encode())

    with hosted(site) as host:
        host.instead[f"{names[0]}.html"] = send
        url = f"{host.address}{names[0]}.html"
        with visit(browser, url, has_touch=True, reduced_motion="reduce") as opened:
            yield opened


def test_every_check_belongs_to_one_exercise():
    assert sorted(found.name for found in EXERCISES) == sorted(exercises.EXERCISES)


@pytest.mark.parametrize("n", range(len(PUBLISHED)), ids=[found.name for _, found in PUBLISHED])
def test_right_and_wrong_answers_on_a_desktop_and_a_phone(gathered, n):
    page, faults = gathered
    faults.clear()
    root, exercise = page.locator(".mlcourse-exercise").nth(n), PUBLISHED[n][1]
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
    root.get_by_role("button", name="Start again").click()
    assert faults == []
