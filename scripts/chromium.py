"""The machine's own Chromium, driven by Playwright, for the PDF and the browser tests."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
MISSING = f"there is no browser on PATH ({', '.join(NAMES)}). On Debian: apt install chromium"


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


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
        .forEach(details => details.open = true)""")
    settle(page)
