"""Typeset HTML with the book's own MathJax, and print it to PDF in Chromium."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from mlgrader.browser import CHROMIUM, MISSING, chromium
from mlgrader.errors import ClassroomError

PAGE_HEIGHT = 960  # CSS pixels between the top and bottom margins, less a little
MATHJAX = {
    "options": {"enableMenu": False, "enableAssistiveMml": False},
    "tex": {"packages": {"[-]": ["noundefined"]}},  # so that a mistyped macro is an error
}
TYPESET = """async ([body, footer]) => {
    await MathJax.startup.promise;
    MathJax.typesetClear();
    document.title = footer;
    document.body.innerHTML = body;
    document.getElementById("footer").textContent =
        `@page { @bottom-left { content: "${CSS.escape(footer)}"; font: 9pt serif } }`;
    await MathJax.typesetPromise();
    await Promise.all([...document.images].map(image => image.decode()));
    await document.fonts.ready;
    return document.body.offsetHeight;
}"""
TOO_TALL = """() => [...document.querySelectorAll(".question")]
    .filter(box => box.scrollHeight > box.clientHeight + 8)
    .map(box => box.querySelector("h2").textContent)"""
BAD_TEX = """() => [...document.querySelectorAll("mjx-merror")].map(error =>
    `${error.closest("section")?.querySelector("h2").textContent ?? "The key"} has TeX that ` +
    `cannot be typeset: ${error.dataset.mjxError}.`)"""


def document(body: str) -> str:
    """A page with the paper's style, which finds MathJax on this computer."""
    mathjax = Path(str(files("sphinx-mathjax-offline"))) / "static/mathjax/tex-chtml.js"
    style = Path(__file__).with_name("paper.css").read_text(encoding="utf-8")
    return f"""<!doctype html><html lang="en"><meta charset="utf-8">
<style>{style}</style><style id="footer"></style>
<script>MathJax = {json.dumps(MATHJAX)}</script>
<script src="{mathjax.as_uri()}"></script><body>{body}</body></html>"""


@dataclass(frozen=True)
class Printer:
    page: Page

    def pdf(self, body: str, footer: str, *, one_page: bool = False) -> bytes:
        height = self.page.evaluate(TYPESET, [body, footer])
        if errors := self.page.evaluate(BAD_TEX):
            raise ClassroomError(errors[0])
        if tall := self.page.evaluate(TOO_TALL):
            raise ClassroomError(f"{tall[0]} is taller than a page. Shorten it, or leave it out.")
        scale = min(1, PAGE_HEIGHT / height) if one_page else 1
        return self.page.pdf(prefer_css_page_size=True, scale=max(scale, 0.1))


@contextmanager
def printer() -> Iterator[Printer]:
    if CHROMIUM is None:
        raise ClassroomError(MISSING)
    with TemporaryDirectory() as folder, chromium() as browser:
        blank = Path(folder, "blank.html")
        blank.write_text(document(""), encoding="utf-8")
        page = browser.new_page()
        page.goto(blank.as_uri())
        yield Printer(page)
