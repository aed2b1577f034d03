"""Open the book's pages in Chromium, for the PDF and the browser tests."""

from playwright.sync_api import Page

from mlgrader.browser import CHROMIUM, MISSING, chromium

__all__ = ["CHROMIUM", "MISSING", "chromium", "settle", "unfold"]


def settle(page: Page) -> None:
    """Wait until the mathematics is typeset, the fonts are in and the page is laid out."""
    page.evaluate("""async () => {
        await window.MathJax?.startup?.promise;
        await window.mlcoursePractice?.ready;
        await document.fonts.ready;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }""")


def unfold(page: Page) -> None:
    """Open every solution, answer and hidden cell."""
    page.evaluate("""document.querySelectorAll("details:is(.solution, .sd-dropdown, .hide)")
        .forEach(details => details.open = true);
        document.querySelectorAll(".question-solution").forEach(box => box.hidden = false)""")
    settle(page)
