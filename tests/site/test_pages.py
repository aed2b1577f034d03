"""Every page, opened from the disk in a browser with everything unfolded."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from scripts.chromium import settle, unfold
from scripts.contents import pages
from tests.browser import DESKTOP, PHONE, visit

BAD_MATHS = """() => [...document.querySelectorAll(".bd-article .math")]
    .filter(m => !m.querySelector("mjx-math") || m.querySelector("mjx-merror, [style*=': red']"))
    .map(m => m.textContent)"""
RAW_MARKUP = r"""() => [...document.querySelectorAll(".bd-article p")].map(p => {
        const copy = p.cloneNode(true);
        copy.querySelectorAll("code, .math").forEach(e => e.remove());
        return copy.textContent;
    }).filter(text => /:::|\$\$|\*\*|\\[a-z]{3}|\]\(/.test(text))"""
OVERFLOW = """() => Math.max(...[...document.querySelectorAll("html, .bd-article-container")]
    .map(box => box.scrollWidth - box.clientWidth))"""
# Each exercise's scripts have found it, and know where Python and the player are.
UNREADY = """folder => [...document.querySelectorAll(".mlcourse-exercise")]
    .filter(root => !(root.textContent.includes("make serve") && mlcoursePython.folder === folder
        && window.mlcourseStepper)).map(root => root.dataset.task)"""
AUDIT = Path(__file__).with_name("audit.js").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all pages, since a new one must compile MathJax again."""
    with visit(browser, "about:blank", reduced_motion="reduce") as opened:
        yield opened


def load(page, path):
    page.set_viewport_size(DESKTOP)
    page.emulate_media(color_scheme="light")
    page.goto(path.as_uri())
    page.evaluate(Axe().axe_script)
    settle(page)


@pytest.mark.parametrize("name", [*pages(), "search", "slides/index"])
def test_page(tab, site, name):
    """One visit serves every check: in the light on a desktop, then in the dark on a phone."""
    page, faults = tab
    faults.clear()
    load(page, site / f"{name}.html")
    assert page.locator(".bd-article details.solution[open]").count() == 0
    stops = page.locator("mjx-container[tabindex='0'], .equation a:not([tabindex='-1'])")
    assert stops.count() == 0, "formulas are Tab stops"
    assert page.evaluate(UNREADY, f"{site.as_uri()}/_static/python/") == []
    unfold(page)
    faults += [f"mathematics: {text}" for text in page.evaluate(BAD_MATHS)]
    faults += [f"raw markup: {text}" for text in page.evaluate(RAW_MARKUP)]
    faults += [f"light: {finding}" for finding in page.evaluate(AUDIT)]

    page.add_style_tag(content="* { transition: none !important }")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    page.wait_for_selector("html[data-theme=dark]")
    settle(page)
    faults += [f"dark: {finding}" for finding in page.evaluate(AUDIT)]
    if overflow := page.evaluate(OVERFLOW):
        faults.append(f"scrolls sideways by {overflow} px on a phone")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "fault",
    [
        "token.style.color = '#ccc'",
        "token.closest('pre').style.background = '#333'",
        "token.closest('.cell').style.opacity = 0.2",
    ],
)
def test_the_audit_finds_one_faint_word_among_many_like_it(tab, sample_site, fault):
    page, _ = tab
    load(page, sample_site / "book/task.html")
    assert page.evaluate(AUDIT) == []
    page.locator(".cell_input .nb:visible").last.evaluate(f"token => {fault}")
    assert {finding.partition(":")[0] for finding in page.evaluate(AUDIT)} == {"color-contrast"}
