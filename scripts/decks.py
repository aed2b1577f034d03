"""Go through a built deck in a browser, and say what the back row could not read."""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, ViewportSize

from scripts.chromium import settle

PROJECTOR = ViewportSize(width=1920, height=1080)
FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")

# Show a slide as it opens, or with everything revealed and its stepper at the last stop.
SHOW = """async ([slide, revealed]) => {
    const fragments = Reveal.getSlide(slide).querySelectorAll(".fragment").length;
    Reveal.slide(slide, 0, revealed ? fragments - 1 : -1);
    await Promise.all([...Reveal.getSlide(slide).querySelectorAll("img")].map(i => i.decode()));
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
}"""


def open_deck(page: Page, url: str) -> None:
    page.set_viewport_size(PROJECTOR)
    page.emulate_media(reduced_motion="reduce")
    page.goto(url)
    page.wait_for_selector(".reveal.ready, .scrolling", state="attached")
    page.add_style_tag(content=".fragment { transition: none !important }")
    settle(page)


def slide_faults(page: Page) -> Iterator[list[str]]:
    """Show each slide of an open deck in turn, and yield its faults while it is on show."""
    for i, slide in enumerate(page.locator(".slides > section").all()):
        faults = []
        for revealed in (False, True) if slide.locator(".mlcourse-stage").count() else (True,):
            page.evaluate(SHOW, [i, revealed])
            faults += page.evaluate(FAULTS)
        if not float(slide.locator(".notes").get_attribute("data-minutes") or 0):
            faults.append("has no notes with a time")
        headline = slide.locator("h1, h2").text_content()
        yield [f"slide {i + 1} ({headline}): {fault}" for fault in dict.fromkeys(faults)]


def minutes(page: Page) -> float:
    times = page.locator(".notes").evaluate_all("all => all.map(notes => notes.dataset.minutes)")
    return sum(map(float, times))


def print_handout(page: Page, deck: Path, target: Path) -> None:
    open_deck(page, deck.as_uri())
    # A link into the book would name a folder on this machine.
    links = page.locator("a[href]:not([href^=http])")
    links.evaluate_all("links => links.forEach(link => link.removeAttribute('href'))")
    page.pdf(path=target, prefer_css_page_size=True, print_background=True)
