"""Every page, opened from the disk in a browser with everything unfolded."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from scripts.chromium import settle, unfold
from scripts.contents import pages
from tests.browser import PHONE, visit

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


def serious_findings(page):
    options = {"preload": False, "resultTypes": ["violations"]}  # preloading fails on file://
    return [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in Axe().run(page, options=options).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("name", [*pages(), "search", "slides/index"])
def test_page(browser, site, name):
    """One visit serves every check: in the light on a desktop, then in the dark on a phone."""
    url = (site / f"{name}.html").as_uri()
    with visit(browser, url, color_scheme="light", reduced_motion="reduce") as (page, faults):
        assert page.locator(".bd-article details.solution[open]").count() == 0
        assert page.locator("mjx-container[tabindex='0']").count() == 0, "formulas are Tab stops"
        unfold(page)
        faults += [f"mathematics: {text}" for text in page.evaluate(BAD_MATHS)]
        faults += [f"raw markup: {text}" for text in page.evaluate(RAW_MARKUP)]
        faults += [f"light: {finding}" for finding in serious_findings(page)]

        page.add_style_tag(content="* { transition: none !important }")
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(PHONE)
        page.wait_for_selector("html[data-theme=dark]")
        settle(page)
        faults += [f"dark: {finding}" for finding in serious_findings(page)]
        if overflow := page.evaluate(OVERFLOW):
            faults.append(f"scrolls sideways by {overflow} px on a phone")
    assert not faults, "\n".join(faults)
